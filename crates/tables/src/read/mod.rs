//! A reader for each file format.

mod csv;
mod header;
mod npy;

use std::path::Path;

use mercer_core::{Error, Result};

pub use self::header::Header;
use crate::{Format, Table};

/// A reader's fault, before the file's name is put in front of it.
type Fault = Box<dyn std::error::Error>;

impl Table {
    /// Reads a `.npy` file, or CSV under any other extension.
    pub fn read(path: &Path, header: Header) -> Result<Self> {
        let source = path.display().to_string();
        let contents = match Format::of(path) {
            Some(Format::Npy) => npy::read(path),
            // What is wrong with the contents says more than the extension does.
            Some(Format::Csv) | None => csv::read(path, header),
        };
        let contents = contents.map_err(|fault| Error::Input(format!("{source}: {fault}")))?;
        Self::new(source, contents)
    }
}
