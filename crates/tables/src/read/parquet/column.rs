use jiff::Timestamp;
use jiff::tz::Offset;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::file::reader::RowGroupReader;
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use crate::cells::Cells;
use crate::read::Fault;
use crate::spelling::NOT_A_VALUE;

const NANOSECONDS_A_DAY: i128 = 86_400_000_000_000;

/// One column of a group of rows.
pub(super) struct Chunk {
    reader: ColumnReader,
    column: ColumnDescPtr,
    meaning: Meaning,
}

/// What a column's stored values stand for.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Plain,
    Unsigned,
    Half,
    Uuid,
    /// An integer with this many decimals.
    Decimal(i32),
    /// A count since 1970, in units of this many nanoseconds.
    Instant(i128),
    /// A count since midnight, likewise.
    Time(i128),
}

impl Meaning {
    fn of(column: &ColumnDescriptor) -> Self {
        use ConvertedType::*;
        match (column.converted_type(), column.logical_type_ref()) {
            (UINT_32 | UINT_64, _) => Self::Unsigned,
            (DECIMAL, _) => Self::Decimal(column.type_scale()),
            (DATE, _) => Self::Instant(NANOSECONDS_A_DAY),
            (TIMESTAMP_MILLIS, _) => Self::Instant(1_000_000),
            (TIMESTAMP_MICROS, _) => Self::Instant(1_000),
            (TIME_MILLIS, _) => Self::Time(1_000_000),
            (TIME_MICROS, _) => Self::Time(1_000),
            (_, Some(LogicalType::Timestamp(time))) => Self::Instant(nanoseconds(&time.unit)),
            (_, Some(LogicalType::Time(time))) => Self::Time(nanoseconds(&time.unit)),
            (_, Some(LogicalType::Float16)) => Self::Half,
            (_, Some(LogicalType::Uuid)) => Self::Uuid,
            _ => Self::Plain,
        }
    }

    fn integer(self, value: i128, cells: &mut Cells) {
        match self {
            Self::Decimal(scale) => {
                cells.push_number(format!("{value}e-{scale}").parse().unwrap_or(f64::NAN));
            }
            Self::Instant(unit) => cells.push(&instant(value * unit)),
            Self::Time(unit) => cells.push_number((value * unit) as f64 / NANOSECONDS_A_DAY as f64),
            _ => cells.push_integer(value),
        }
    }

    fn bytes(self, bytes: &[u8], cells: &mut Cells) {
        match (self, bytes) {
            (Self::Half, &[low, high]) => {
                cells.push_number(half::f16::from_le_bytes([low, high]).into());
            }
            (Self::Decimal(_), [first, rest @ ..]) if rest.len() < 16 => {
                let append = |value: i128, &byte: &u8| value << 8 | i128::from(byte);
                self.integer(rest.iter().fold(first.cast_signed().into(), append), cells);
            }
            (Self::Uuid, _) if let Ok(bytes) = bytes.try_into() => {
                let digits = format!("{:032x}", u128::from_be_bytes(bytes));
                cells.push(&[0..8, 8..12, 12..16, 16..20, 20..32].map(|at| &digits[at]).join("-"));
            }
            (Self::Plain, _) => cells.push(str::from_utf8(bytes).unwrap_or(NOT_A_VALUE)),
            _ => cells.push(NOT_A_VALUE),
        }
    }
}

fn nanoseconds(unit: &TimeUnit) -> i128 {
    match unit {
        TimeUnit::MILLIS => 1_000_000,
        TimeUnit::MICROS => 1_000,
        TimeUnit::NANOS => 1,
    }
}

/// As a text file would spell it, so that both give the same dates and classes.
fn instant(nanoseconds: i128) -> String {
    let range = Timestamp::MIN.as_nanosecond()..=Timestamp::MAX.as_nanosecond();
    let time = range.contains(&nanoseconds).then(|| Timestamp::from_nanosecond(nanoseconds));
    match time.and_then(Result::ok).map(|time| Offset::UTC.to_datetime(time)) {
        Some(time) if nanoseconds % NANOSECONDS_A_DAY == 0 => time.date().to_string(),
        Some(time) => format!("{} {}", time.date(), time.time()),
        None => NOT_A_VALUE.into(),
    }
}

impl Chunk {
    pub(super) fn open(group: &dyn RowGroupReader, index: usize) -> Result<Self, Fault> {
        let column = group.metadata().column(index).column_descr_ptr();
        Ok(Self { reader: group.get_column_reader(index)?, meaning: Meaning::of(&column), column })
    }

    /// The next `len` cells.
    pub(super) fn read(&mut self, len: usize) -> Result<Cells, Fault> {
        use ColumnReader::*;
        let (meaning, present) = (self.meaning, self.column.max_def_level());
        let unsigned = meaning == Meaning::Unsigned;
        if self.column.max_rep_level() > 0 {
            let mut lists = Cells::default();
            (0..len).for_each(|_| lists.push(NOT_A_VALUE));
            return Ok(lists);
        }
        match &mut self.reader {
            BoolColumnReader(reader) => cells(reader, len, present, |&truth, cells| {
                cells.push(if truth { "true" } else { "false" });
            }),
            Int32ColumnReader(reader) => cells(reader, len, present, |&value, cells| {
                let value = if unsigned { value.cast_unsigned().into() } else { value.into() };
                meaning.integer(value, cells);
            }),
            Int64ColumnReader(reader) => cells(reader, len, present, |&value, cells| {
                let value = if unsigned { value.cast_unsigned().into() } else { value.into() };
                meaning.integer(value, cells);
            }),
            Int96ColumnReader(reader) => cells(reader, len, present, |time, cells| {
                Meaning::Instant(1_000).integer(time.to_micros().into(), cells);
            }),
            FloatColumnReader(reader) => {
                cells(reader, len, present, |&value, cells| cells.push_number(value.into()))
            }
            DoubleColumnReader(reader) => {
                cells(reader, len, present, |&value, cells| cells.push_number(value))
            }
            ByteArrayColumnReader(reader) => {
                cells(reader, len, present, |bytes, cells| meaning.bytes(bytes.data(), cells))
            }
            FixedLenByteArrayColumnReader(reader) => {
                cells(reader, len, present, |bytes, cells| meaning.bytes(bytes.data(), cells))
            }
        }
    }
}

/// A row has a value if its level of definition is `present`, and is null if that is lower.
fn cells<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    len: usize,
    present: i16,
    push: impl Fn(&T::T, &mut Cells),
) -> Result<Cells, Fault> {
    let (mut levels, mut values, mut cells) = (Vec::new(), Vec::new(), Cells::default());
    if reader.read_records(len, Some(&mut levels), None, &mut values)?.0 < len {
        return Err("a column has fewer rows than the file claims".into());
    }
    levels.resize(len, present);
    let mut values = values.iter();
    for level in levels {
        match (level == present).then(|| values.next()).flatten() {
            Some(value) => push(value, &mut cells),
            None => cells.push(""),
        }
    }
    Ok(cells)
}
