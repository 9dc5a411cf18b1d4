use std::io::{self, BufWriter, Write};

use npyz::{AutoSerialize, DType, WriteOptions, WriterBuilder};

use super::{Sheet, Values};
use crate::spelling;

pub(super) fn write(sheet: &Sheet<'_>, out: impl Write) -> io::Result<()> {
    // An integer cannot be empty, so integers with gaps are written as floats, with NaN.
    let complete = sheet.rows.len() == sheet.len;
    match &sheet.values {
        Values::Numbers(numbers)
            if sheet.single_precision && numbers.norm_max() <= f32::MAX.into() =>
        {
            array(sheet, out, f32::default_dtype(), f32::NAN, |i, column| {
                numbers[(i, column)] as f32
            })
        }
        Values::Numbers(numbers) => floats(sheet, out, |i, column| numbers[(i, column)]),
        Values::Clusters(clusters) if complete => integers(sheet, out, |i| clusters[i] as i64),
        Values::Clusters(clusters) => floats(sheet, out, |i, _| clusters[i] as f64),
        Values::Classes(levels, codes) => {
            let (names, code) = (levels.names(), |i: usize| codes[i] as usize);
            let whole = |name: &String| i64::try_from(spelling::integer(name)?).ok();
            let exact = |name: &String| {
                let number = spelling::number(name)?;
                spelling::integer(name)
                    .is_none_or(|whole| whole == number as i128)
                    .then_some(number)
            };
            if complete && let Some(classes) = names.iter().map(whole).collect::<Option<Vec<_>>>() {
                integers(sheet, out, |i| classes[code(i)])
            } else if let Some(classes) = names.iter().map(exact).collect::<Option<Vec<_>>>() {
                floats(sheet, out, |i, _| classes[code(i)])
            } else {
                let longest = names.iter().map(|name| name.chars().count()).fold(1, usize::max);
                let kind = format!("<U{longest}").parse().map_err(io::Error::other)?;
                array(sheet, out, DType::Plain(kind), "", |i, _| names[code(i)].as_str())
            }
        }
    }
}

fn floats(
    sheet: &Sheet<'_>,
    out: impl Write,
    value: impl Fn(usize, usize) -> f64,
) -> io::Result<()> {
    array(sheet, out, f64::default_dtype(), f64::NAN, value)
}

fn integers(sheet: &Sheet<'_>, out: impl Write, value: impl Fn(usize) -> i64) -> io::Result<()> {
    array(sheet, out, i64::default_dtype(), 0, |i, _| value(i))
}

fn array<T: npyz::Serialize + Copy>(
    sheet: &Sheet<'_>,
    out: impl Write,
    dtype: DType,
    empty: T,
    value: impl Fn(usize, usize) -> T,
) -> io::Result<()> {
    let width = sheet.names.len();
    let shape = [sheet.len as u64, width as u64];
    let shape = if width == 1 { &shape[..1] } else { &shape };
    // Values go out one at a time, which is quick only into a writer whose type is known.
    let out = BufWriter::with_capacity(1 << 16, out);
    let mut writer = WriteOptions::new().dtype(dtype).shape(shape).writer(out).begin_nd()?;
    for answer in sheet.answers() {
        writer.extend((0..width).map(|column| answer.map_or(empty, |i| value(i, column))))?;
    }
    writer.finish()
}
