use std::io::{self, Write};

use super::{Sheet, Values};
use crate::spelling;

pub(super) fn write(sheet: &Sheet<'_>, out: impl Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let kept_names = sheet.kept.iter().map(|column| match column.name() {
        name if sheet.names.iter().any(|answer| answer == name) => format!("input_{name}"),
        name => inert(name),
    });
    let header = kept_names.chain(sheet.names.iter().map(|name| inert(name)));
    writer.write_record(header).map_err(io_error)?;
    let classes = match &sheet.values {
        Values::Classes(levels, _) => Vec::from_iter(levels.names().iter().map(|name| inert(name))),
        _ => Vec::new(),
    };
    let mut digits = ryu::Buffer::new();
    for (row, answer) in sheet.answers().enumerate() {
        for column in &sheet.kept {
            writer.write_field(inert(&column.text(row))).map_err(io_error)?;
        }
        for column in 0..sheet.names.len() {
            let cell = match (answer, &sheet.values) {
                (None, _) => "",
                (Some(i), Values::Numbers(numbers)) => digits.format(numbers[(i, column)]),
                (Some(i), Values::Clusters(clusters)) => &clusters[i].to_string(),
                (Some(i), Values::Classes(_, codes)) => &classes[codes[i] as usize],
            };
            writer.write_field(cell).map_err(io_error)?;
        }
        writer.write_record(None::<&str>).map_err(io_error)?;
    }
    writer.flush()
}

/// Text that a spreadsheet will show and not run.
fn inert(text: &str) -> String {
    let runs = text.starts_with(['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠'])
        && !spelling::is_figure(text);
    if runs { format!("'{text}") } else { text.into() }
}

/// Keeps the error's kind, by which callers know a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
