//! Excel workbooks. A cell gives the value that was saved with it, not the digits on display.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Dimensions, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::grid::Grid;
use super::layout::{self, Record};
use super::source::Source;
use super::{Fault, Reading, limits};
use crate::message::{absent, listed, quoted};
use crate::spelling::{self, UNCALCULATED};
use crate::table::{Contents, Form};

struct Workbook<'a> {
    sheets: Xlsx<Cursor<&'a [u8]>>,
    /// Whether it leaves its formulas to be calculated on opening, and may have 0 for their values.
    is_uncalculated: bool,
}

/// A row's number from 1, and the column and value of each cell that is not empty.
type Row = (usize, Vec<(usize, Value)>);

/// A number is kept apart from text, whose decimal mark may be in doubt.
#[derive(Clone)]
enum Value {
    Number(f64),
    Text(String),
}

impl Value {
    fn spelling(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.clone(),
        }
    }
}

pub(super) fn read(source: Source, reading: &Reading) -> Result<Contents, Fault> {
    let bytes = source.into_bytes()?;
    let mut archive = ZipArchive::new(Cursor::new(&bytes[..])).map_err(unreadable)?;
    check_archive(&mut archive, bytes.len())?;
    let mut workbook = Workbook {
        sheets: Xlsx::new(Cursor::new(&bytes[..])).map_err(unreadable)?,
        is_uncalculated: archive.by_name("xl/workbook.xml").is_ok_and(|part| {
            io::read_to_string(part).is_ok_and(|xml| xml.contains("fullCalcOnLoad=\"1\""))
        }),
    };
    let name = choose_sheet(&mut workbook, reading.sheet.as_deref())?;
    let mut rows = rows(&mut workbook, &name, usize::MAX)?;
    let merged = workbook.sheets.merge_cells_by_sheet_name(&name).map_err(unreadable)?;
    merged.iter().for_each(|region| fill_down(&mut rows, region));
    rows.retain(|&(number, _)| number > reading.skip);

    let columns = || rows.iter().flat_map(|(_, cells)| cells).map(|&(column, _)| column);
    let span = columns().min().zip(columns().max());
    let (left, right) = span.ok_or_else(|| format!("sheet {} is empty", quoted(&name)))?;
    let mut grid = Grid::new(right - left + 1);
    grid.reserve(rows.len())?;
    let spread = |(_, filled): &Row| {
        let mut cells = vec![Value::Text(String::new()); right - left + 1];
        filled.iter().for_each(|(column, value)| cells[column - left] = value.clone());
        cells
    };
    let record = |row: &Row| Record {
        line: row.0,
        cells: spread(row).iter().map(Value::spelling).collect(),
    };
    let sample: Vec<_> = rows.iter().take(layout::SAMPLE).map(record).collect();
    let layout = layout::find(&sample, reading.header, Form::Sheet)?;
    for row in &rows[layout.skipped..] {
        for value in spread(row) {
            match value {
                Value::Number(number) => grid.cells.push_number(number),
                Value::Text(text) => grid.cells.push(&text),
            }
        }
        grid.lines.push(row.0);
    }
    Ok(grid.finish(layout.names, Form::Sheet, reading))
}

/// A merged cell is stored in its top row alone, but holds for each row that it spans.
fn fill_down(rows: &mut [Row], region: &Dimensions) {
    let (top, left) = (region.start.0 as usize + 1, region.start.1 as usize);
    let Ok(first) = rows.binary_search_by_key(&top, |&(number, _)| number) else { return };
    let Some(cell) = rows[first].1.iter().find(|cell| cell.0 == left).cloned() else { return };
    let below = rows[first + 1..].iter_mut().take_while(|row| row.0 <= region.end.0 as usize + 1);
    below.for_each(|(_, cells)| cells.push(cell.clone()));
}

fn unreadable(error: impl std::fmt::Display) -> String {
    format!("it is not a readable .xlsx workbook: {error}")
}

/// Unpacks the archive into nothing, since the sizes that it declares may be false.
fn check_archive(archive: &mut ZipArchive<Cursor<&[u8]>>, size: usize) -> Result<(), Fault> {
    if archive.index_for_name("[Content_Types].xml").is_none() {
        return Err("it is a zip archive but not .xlsx; unpack it, or save it as .xlsx".into());
    }
    let mut room = limits::most_unpacked(size as u64);
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(unreadable)?;
        room = room.checked_sub(size).ok_or_else(|| limits::unpacks_too_far("save it as CSV"))?;
    }
    Ok(())
}

/// The sheet of this name, or else the only visible one that has numbers, or that has any cells.
fn choose_sheet(workbook: &mut Workbook<'_>, wanted: Option<&str>) -> Result<String, Fault> {
    let names = workbook.sheets.sheet_names();
    if let Some(wanted) = wanted {
        let found = names.iter().find(|name| name.to_lowercase() == wanted.to_lowercase());
        return found.cloned().ok_or_else(|| absent("sheet", wanted, &names).into());
    }
    let (mut filled, mut numeric) = (Vec::new(), Vec::new());
    let mut sheets = workbook.sheets.sheets_metadata().to_vec();
    sheets.retain(|sheet| {
        (sheet.typ, sheet.visible) == (SheetType::WorkSheet, SheetVisible::Visible)
    });
    for sheet in sheets {
        let rows = rows(workbook, &sheet.name, layout::SAMPLE)?;
        let mut cells = rows.iter().flat_map(|(_, cells)| cells);
        if cells.any(|(_, value)| spelling::is_figure(&value.spelling())) {
            numeric.push(sheet.name.clone());
        }
        if !rows.is_empty() {
            filled.push(sheet.name);
        }
    }
    match (&filled[..], &numeric[..]) {
        ([], _) => Err("the workbook is empty".into()),
        ([name], _) | (_, [name]) => Ok(name.clone()),
        _ => Err(format!("it has the sheets {}; choose one with --sheet", listed(&filled)).into()),
    }
}

/// The first `most` rows that are not blank.
fn rows(workbook: &mut Workbook<'_>, name: &str, most: usize) -> Result<Vec<Row>, Fault> {
    let mut reader = workbook.sheets.worksheet_cells_reader(name).map_err(unreadable)?;
    let mut rows: Vec<Row> = Vec::new();
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(unreadable)? {
        let value = match cell.value {
            DataRef::Empty if cell.formula.is_some() => Value::Text(UNCALCULATED.into()),
            DataRef::Float(0.0) if cell.formula.is_some() && workbook.is_uncalculated => {
                Value::Text(UNCALCULATED.into())
            }
            saved => value(saved),
        };
        let (number, column, len) = (cell.pos.0 as usize + 1, cell.pos.1 as usize, rows.len());
        match rows.last_mut() {
            _ if matches!(&value, Value::Text(text) if text.is_empty()) => {}
            Some((last, cells)) if *last == number => cells.push((column, value)),
            _ if len == most => break,
            _ => rows.push((number, vec![(column, value)])),
        }
    }
    Ok(rows)
}

fn value(saved: DataRef<'_>) -> Value {
    let text = |text: &str| Value::Text(spelling::tidy(text).into());
    match saved {
        DataRef::Empty => text(""),
        DataRef::Int(number) => text(&number.to_string()),
        DataRef::Float(number) => Value::Number(number),
        DataRef::Bool(truth) => text(if truth { "TRUE" } else { "FALSE" }),
        DataRef::SharedString(word) => text(word),
        DataRef::String(word) | DataRef::DateTimeIso(word) | DataRef::DurationIso(word) => {
            text(&word)
        }
        // A duration or a time of day is a number of days.
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            Value::Number(time.as_f64())
        }
        DataRef::DateTime(time) => text(&date(&time)),
        DataRef::Error(error) => text(&error.to_string()),
    }
}

fn date(time: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => date,
        (.., 0) => format!("{date} {hour:02}:{minute:02}:{second:02}"),
        _ => format!("{date} {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}
