//! Excel workbooks. A cell gives the value that was saved with it, not the digits on display.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::grid::Grid;
use super::layout::{self, Record};
use super::source::Source;
use super::{Fault, Reading, limits};
use crate::spelling::{self, UNCALCULATED, listed, quoted};
use crate::table::{Contents, Form};

struct Workbook<'a> {
    sheets: Xlsx<Cursor<&'a [u8]>>,
    /// Whether it leaves its formulas to be calculated on opening, and may have 0 for their values.
    is_uncalculated: bool,
}

/// A row's number from 1, and the column and text of each cell that is not empty.
type Row = (usize, Vec<(usize, String)>);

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
    rows.retain(|&(number, _)| number > reading.skip);

    let columns = || rows.iter().flat_map(|(_, cells)| cells).map(|&(column, _)| column);
    let span = columns().min().zip(columns().max());
    let (left, right) = span.ok_or_else(|| format!("sheet {} is empty", quoted(&name)))?;
    let mut grid = Grid::new(right - left + 1);
    grid.reserve(rows.len())?;
    let record = |(line, filled): &Row| {
        let mut cells = vec![String::new(); right - left + 1];
        filled.iter().for_each(|(column, text)| cells[column - left].clone_from(text));
        Record { line: *line, cells }
    };
    let sample: Vec<_> = rows.iter().take(layout::SAMPLE).map(record).collect();
    let layout = layout::find(&sample, reading.header, Form::Sheet)?;
    for Record { line, cells } in rows[layout.skipped..].iter().map(record) {
        cells.iter().for_each(|cell| grid.cells.push(cell));
        grid.lines.push(line);
    }
    Ok(grid.finish(layout.names, Form::Sheet, reading))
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
        return found.cloned().ok_or_else(|| spelling::absent("sheet", wanted, &names).into());
    }
    let (mut filled, mut numeric) = (Vec::new(), Vec::new());
    let mut sheets = workbook.sheets.sheets_metadata().to_vec();
    sheets.retain(|sheet| {
        (sheet.typ, sheet.visible) == (SheetType::WorkSheet, SheetVisible::Visible)
    });
    for sheet in sheets {
        let rows = rows(workbook, &sheet.name, layout::SAMPLE)?;
        if rows.iter().flat_map(|(_, cells)| cells).any(|(_, text)| spelling::is_figure(text)) {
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
        let text = match cell.value {
            DataRef::Empty if cell.formula.is_some() => UNCALCULATED.into(),
            DataRef::Float(0.0) if cell.formula.is_some() && workbook.is_uncalculated => {
                UNCALCULATED.into()
            }
            value => text(value),
        };
        let (number, column) = (cell.pos.0 as usize + 1, cell.pos.1 as usize);
        let (text, len) = (spelling::tidy(&text), rows.len());
        match rows.last_mut() {
            _ if text.is_empty() => {}
            Some((last, cells)) if *last == number => cells.push((column, text.into())),
            _ if len == most => break,
            _ => rows.push((number, vec![(column, text.into())])),
        }
    }
    Ok(rows)
}

fn text(value: DataRef<'_>) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => if truth { "TRUE" } else { "FALSE" }.into(),
        DataRef::SharedString(text) => text.into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
        DataRef::DateTime(time) => date(&time),
        DataRef::Error(error) => error.to_string(),
    }
}

fn date(time: &ExcelDateTime) -> String {
    // A duration or a time of day is a number of days.
    if time.is_duration() || time.as_f64() < 1.0 {
        return time.as_f64().to_string();
    }
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => date,
        (.., 0) => format!("{date} {hour:02}:{minute:02}:{second:02}"),
        _ => format!("{date} {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}
