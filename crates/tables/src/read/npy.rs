use std::io::{BufRead, BufReader, Cursor, Read, Take};

use bytemuck::Pod;
use mercer_core::{Real, check};
use mercer_linalg_utils::pages::zeros;
use npyz::{AutoSerialize, DType, Deserialize, NpyFile, NpyHeader, Order, TypeChar};

use super::grid::Grid;
use super::source::Source;
use super::{Fault, Reading, limits};
use crate::array::{Array, Numbers, Shape};
use crate::cells::{Cells, is_exact};
use crate::table::{Contents, Form};

/// The rest of a file, which knows how long it is.
type Rest = Take<BufReader<Box<dyn Read + Send>>>;

pub(super) fn read(source: Source, reading: &Reading) -> Result<Contents, Fault> {
    let (header, reader, shape) = open(source)?;
    let DType::Plain(kind) = header.dtype() else {
        return Err("arrays of records are not supported; save a plain array".into());
    };
    // The usual arrays are already laid out as they will be in memory.
    if header.dtype() == f64::default_dtype() {
        return Ok(plain(Numbers::F64(verbatim(reader, shape)?), shape));
    } else if header.dtype() == f32::default_dtype() {
        return Ok(plain(Numbers::F32(verbatim(reader, shape)?), shape));
    }
    let file = NpyFile::with_header(header, reader);
    let numbers = match (kind.type_char(), kind.size_field()) {
        (TypeChar::Float, 2) => Numbers::F32(values(file, half::f16::to_f32)?),
        (TypeChar::Float, 4) => Numbers::F32(values::<f32, _>(file, |value| value)?),
        (TypeChar::Float, 8) => Numbers::F64(values::<f64, _>(file, |value| value)?),
        (TypeChar::Bool, _) => Numbers::F64(values::<bool, _>(file, f64::from)?),
        (TypeChar::Int, 1) => Numbers::F64(values::<i8, _>(file, f64::from)?),
        (TypeChar::Int, 2) => Numbers::F64(values::<i16, _>(file, f64::from)?),
        (TypeChar::Int, 4) => Numbers::F64(values::<i32, _>(file, f64::from)?),
        (TypeChar::Uint, 1) => Numbers::F64(values::<u8, _>(file, f64::from)?),
        (TypeChar::Uint, 2) => Numbers::F64(values::<u16, _>(file, f64::from)?),
        (TypeChar::Uint, 4) => Numbers::F64(values::<u32, _>(file, f64::from)?),
        (TypeChar::Int, 8) => return Ok(long_integers(file.into_vec::<i64>()?, shape, reading)),
        (TypeChar::Uint, 8) => return Ok(long_integers(file.into_vec::<u64>()?, shape, reading)),
        (TypeChar::UnicodeStr | TypeChar::ByteStr, _) => {
            let words = file.into_vec::<String>()?;
            return Ok(spelt(shape, reading, |at, cells| cells.push(&words[at])));
        }
        (TypeChar::Float, _) => {
            return Err(
                "long doubles differ between machines; convert it with .astype(float)".into()
            );
        }
        _ => return Err(format!("its type, {kind}, is not a real number or text").into()),
    };
    Ok(plain(numbers, shape))
}

/// Reads the header, and holds it to the size of the file.
fn open(source: Source) -> Result<(NpyHeader, Rest, Shape), Fault> {
    let (file_size, stream): (u64, Box<dyn Read + Send>) = match source.size {
        Some(size) => (size, source.stream),
        None => {
            source.into_bytes().map(|all| (all.len() as u64, Box::new(Cursor::new(all)) as _))?
        }
    };
    let mut reader = BufReader::with_capacity(1 << 16, stream).take(file_size);
    if let [0x93, _, _, _, _, _, 2 | 3, _, a, b, c, d, ..] = *reader.fill_buf()?
        && u64::from(u32::from_le_bytes([a, b, c, d])) > file_size
    {
        return Err("its header claims to be longer than the file".into());
    }
    let header = NpyHeader::from_reader(&mut reader)
        .map_err(|error| format!("this is not a readable .npy file: {error}"))?;
    if header.uses_pickled_array() {
        return Err(
            "it holds Python objects; convert it with .astype(float) or .astype(str)".into()
        );
    }
    let (len, width) = match *header.shape() {
        [len] => (len, 1),
        [len, width] => (len, width),
        ref other => return Err(format!("it has {} dimensions, not 1 or 2", other.len()).into()),
    };
    let item_size = header.dtype().num_bytes().unwrap_or_default() as u64;
    let found = reader.limit();
    if len.checked_mul(width).and_then(|count| count.checked_mul(item_size)) != Some(found) {
        return Err(format!(
            "its header promises {len} × {width} values of {item_size} bytes, but {found} bytes \
             follow; the file is cut short or damaged"
        )
        .into());
    }
    // No data backs these sizes up.
    if found == 0 && (len > 0 || !(1..1 << 16).contains(&width)) {
        return Err("the array is empty".into());
    }
    let (len, width) = (usize::try_from(len)?, usize::try_from(width)?);
    limits::check_width(width)?;
    check::memory("the array", len, width)?;
    let shape = Shape { len, width, column_major: width > 1 && header.order() == Order::Fortran };
    Ok((header, reader, shape))
}

fn verbatim<T: Pod + Real>(mut reader: impl Read, shape: Shape) -> Result<Vec<T>, Fault> {
    let mut values = zeros::<T>(shape.len * shape.width);
    reader.read_exact(bytemuck::cast_slice_mut(&mut values))?;
    Ok(values)
}

fn values<T: Deserialize, U>(
    file: NpyFile<Rest>,
    convert: impl Fn(T) -> U,
) -> Result<Vec<U>, Fault> {
    let mut values = Vec::with_capacity(file.len() as usize);
    for value in file.data::<T>()? {
        values.push(convert(value?));
    }
    Ok(values)
}

fn long_integers<T: Copy + Into<i128>>(
    integers: Vec<T>,
    shape: Shape,
    reading: &Reading,
) -> Contents {
    if !integers.iter().all(|&value| is_exact(value.into())) {
        return spelt(shape, reading, |at, cells| cells.push_integer(integers[at].into()));
    }
    let numbers = integers.into_iter().map(|value| value.into() as i64 as f64);
    plain(Numbers::F64(numbers.collect()), shape)
}

fn plain(numbers: Numbers, shape: Shape) -> Contents {
    Contents {
        header: None,
        numbers: Array { numbers, shape },
        text: None,
        words: vec![0; shape.width],
        dates: vec![false; shape.width],
        codes: vec![None; shape.width],
        lines: Vec::new(),
        form: Form::Array,
    }
}

/// An array whose cells keep their spellings. `push` is given the offset of each in the file.
fn spelt(shape: Shape, reading: &Reading, push: impl Fn(usize, &mut Cells)) -> Contents {
    let mut grid = Grid::new(shape.width);
    for row in 0..shape.len {
        (0..shape.width).for_each(|column| push(shape.offset(row, column), &mut grid.cells));
    }
    grid.finish(None, Form::Array, reading)
}
