//! A reader for each file format, and the steps that they share.

mod dates;
mod footer;
mod grid;
mod header;
mod layout;
mod limits;
mod notation;
mod npy;
mod options;
#[cfg(feature = "parquet")]
mod parquet;
mod source;
mod text;
#[cfg(feature = "xlsx")]
mod xlsx;

use std::io::Read;
use std::path::Path;

use mercer_core::{Error, Result};

pub use self::header::Header;
pub use self::options::{DateOrder, Mark, Reading};
use self::source::{Kind, Source};
use crate::Table;
use crate::message::quoted;
use crate::spelling;
use crate::table::Contents;

/// A reader's fault, before the file's name is put in front of it.
type Fault = Box<dyn std::error::Error + Send + Sync>;

impl Table {
    /// Reads a file, whose contents tell its format. The path `-` is standard input.
    pub fn read(path: &Path, header: Header) -> Result<Self> {
        Self::read_as(path, &Reading { header, ..Reading::default() })
    }

    /// The same, with answers to what the contents leave open.
    pub fn read_as(path: &Path, reading: &Reading) -> Result<Self> {
        Self::load(source::name(path), reading, || {
            #[cfg(feature = "parquet")]
            if path.is_dir() {
                refuse_idle_flags(Kind::Parquet, reading)?;
                return parquet::read_folder(path, reading);
            }
            contents(Source::open(path)?, reading)
        })
    }

    /// Reads a file's bytes from elsewhere, such as memory. Errors call it by `name`.
    pub fn read_from(
        name: &str,
        bytes: impl Read + Send + 'static,
        reading: &Reading,
    ) -> Result<Self> {
        Self::load(name.into(), reading, || contents(Source::new(Box::new(bytes), None)?, reading))
    }

    fn load(
        source: String,
        reading: &Reading,
        read: impl FnOnce() -> Result<Contents, Fault>,
    ) -> Result<Self> {
        // The model does not remember such a word, so a later file would pass it off as a value.
        if let Some(word) = reading.missing.iter().find(|word| spelling::number(word).is_some()) {
            let word = quoted(word);
            return Err(Error::Input(format!("--na takes words, and {word} is a number")));
        }
        let contents = read().map_err(|fault| Error::Input(format!("{source}: {fault}")))?;
        let table = Self::new(source, contents)?;
        // A file beside the data is held to the data's number of rows instead.
        if reading.skip_last != Some(0) && reading.header != Header::Optional {
            footer::refuse(&table, reading.skip_last.unwrap_or(0))?;
        }
        Ok(table)
    }
}

fn contents(source: Source, reading: &Reading) -> Result<Contents, Fault> {
    refuse_idle_flags(source.kind, reading)?;
    match source.kind {
        Kind::Text => text::read(source, reading),
        Kind::Npy => npy::read(source, reading),
        #[cfg(feature = "parquet")]
        Kind::Parquet => parquet::read(source, reading),
        #[cfg(feature = "xlsx")]
        Kind::Zip => xlsx::read(source, reading),
        #[cfg(not(all(feature = "parquet", feature = "xlsx")))]
        _ => Err("this program was built without a reader for it; save it as CSV".into()),
    }
}

fn refuse_idle_flags(kind: Kind, reading: &Reading) -> Result<(), Fault> {
    let (text, workbook) = (kind == Kind::Text, kind == Kind::Zip);
    let flags = [
        (reading.separator.is_some() && !text, "--separator is for text files"),
        (reading.encoding.is_some() && !text, "--encoding is for text files"),
        (reading.sheet.is_some() && !workbook, "--sheet is for workbooks"),
        (reading.skip > 0 && !text && !workbook, "--skip is for text files and workbooks"),
        (
            reading.skip_last.is_some() && !text && !workbook,
            "--skip-last is for text files and workbooks",
        ),
    ];
    match flags.into_iter().find(|&(idle, _)| idle) {
        Some((_, purpose)) => Err(format!("{purpose}, which this is not").into()),
        None => Ok(()),
    }
}
