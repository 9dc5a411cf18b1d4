//! Model files: a pipeline as JSON, under a format name and a version.

use std::io::{self, Write};
use std::path::Path;

use mercer_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::Pipeline;

const FORMAT: &str = "mercer-model";

/// Raise this when the meaning or the fields of a saved model change, and go on reading the old.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct File<P> {
    format: String,
    version: u64,
    pipeline: P,
}

/// The fields that every version has.
#[derive(Deserialize)]
struct Stamp {
    format: String,
    version: u64,
}

impl Pipeline {
    /// Writes a model file.
    pub fn save(&self, mut out: impl Write) -> io::Result<()> {
        let file = File { format: FORMAT.into(), version: VERSION, pipeline: self };
        serde_json::to_writer(&mut out, &file)?;
        writeln!(out)
    }

    /// Reads a model file.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|error| Error::Input(error.to_string()));
        let pipeline = bytes.and_then(|bytes| Self::parse(&bytes));
        pipeline.map_err(|error| Error::Input(format!("{}: {error}", path.display())))
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let damaged = |error: serde_json::Error| Error::Damaged(error.to_string());
        let foreign =
            || Error::Input("this is not a model file; `mercer fit --save` makes one".into());
        let names_format = || bytes.windows(FORMAT.len()).any(|part| part == FORMAT.as_bytes());
        // The version comes first, because a later one may lay the rest out differently.
        match serde_json::from_slice::<Stamp>(bytes) {
            Err(error) if names_format() => Err(damaged(error)),
            Ok(Stamp { format, version }) if format == FORMAT => match version {
                VERSION => {
                    let file: File<Self> = serde_json::from_slice(bytes).map_err(damaged)?;
                    file.pipeline.check().map(|()| file.pipeline)
                }
                0 => Err(Error::Damaged("there is no format version 0".into())),
                _ => Err(Error::Input(format!(
                    "a newer Mercer saved this model, in format version {version}; this one reads up \
                     to version {VERSION}, so upgrade it"
                ))),
            },
            _ => Err(foreign()),
        }
    }
}
