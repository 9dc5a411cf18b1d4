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

use std::path::Path;

use mercer_core::{Error, Result};

pub use self::header::Header;
pub use self::options::{DateOrder, Mark, Reading};
use self::source::{Kind, Source};
use crate::Table;
use crate::spelling::{self, quoted};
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
        // The model does not remember such a word, so a later file would pass it off as a value.
        if let Some(word) = reading.missing.iter().find(|word| spelling::number(word).is_some()) {
            let word = quoted(word);
            return Err(Error::Input(format!("--na takes words, and {word} is a number")));
        }
        let source = source::name(path);
        let contents =
            contents(path, reading).map_err(|fault| Error::Input(format!("{source}: {fault}")))?;
        let table = Self::new(source, contents)?;
        // A file beside the data is held to the data's number of rows instead.
        if reading.skip_last != Some(0) && reading.header != Header::Optional {
            footer::refuse(&table, reading.skip_last.unwrap_or(0))?;
        }
        Ok(table)
    }
}

fn contents(path: &Path, reading: &Reading) -> Result<Contents, Fault> {
    #[cfg(feature = "parquet")]
    if path.is_dir() {
        refuse_idle_flags(Kind::Parquet, reading)?;
        return parquet::read_folder(path, reading);
    }
    let source = Source::open(path)?;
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
