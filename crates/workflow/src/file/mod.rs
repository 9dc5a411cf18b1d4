//! Model files: a pipeline as JSON, under a format name, a version and a checksum.

mod checksum;

use std::io::{self, Write};
use std::path::Path;

use mercer_core::{Error, Result, check};
use serde::Deserialize;

use self::checksum::Checksum;
use crate::Pipeline;

const FORMAT: &str = "mercer-model";

/// Raise this when the meaning or the fields of a saved model change, and go on reading the old.
const VERSION: u64 = 1;

/// What editors on Windows put in front of UTF-8.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The fields that every version has, and those that this one needs before it trusts the rest.
#[derive(Deserialize)]
struct Stamp {
    format: String,
    version: u64,
    checksum: Option<serde_json::Value>,
    pipeline: Option<Checksum>,
}

#[derive(Deserialize)]
struct Contents {
    pipeline: Pipeline,
}

impl Pipeline {
    /// Writes a model file.
    pub fn save(&self, mut out: impl Write) -> io::Result<()> {
        let pipeline = serde_json::to_string(self)?;
        let checksum: Checksum = serde_json::from_str(&pipeline)?;
        writeln!(
            out,
            r#"{{"format":"{FORMAT}","version":{VERSION},"checksum":"{checksum}","pipeline":{pipeline}}}"#
        )
    }

    /// Reads a model file.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|error| Error::Input(error.to_string()));
        let pipeline = bytes.and_then(|bytes| Self::parse(&bytes));
        pipeline.map_err(|error| Error::Input(format!("{}: {error}", path.display())))
    }

    /// Reads the bytes of a model file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
        Stamp::of(bytes)?.check()?;
        let Contents { pipeline } = serde_json::from_slice(bytes).map_err(|error| {
            Error::Input(format!(
                "this Mercer does not understand the model; if a newer one saved it, upgrade: {error}"
            ))
        })?;
        pipeline.check().map(|()| pipeline)
    }
}

impl Stamp {
    fn of(bytes: &[u8]) -> Result<Self> {
        let names_format = || bytes.windows(FORMAT.len()).any(|part| part == FORMAT.as_bytes());
        match serde_json::from_slice::<Self>(bytes) {
            Ok(stamp) if stamp.format == FORMAT => Ok(stamp),
            Err(error) if names_format() => Err(Error::Damaged(error.to_string())),
            _ => {
                Err(Error::Input("this is not a model file; `mercer fit --save` makes one".into()))
            }
        }
    }

    fn check(&self) -> Result<()> {
        let version = self.version;
        check::intact(version > 0, "there is no format version 0")?;
        if version > VERSION {
            return Err(Error::Input(format!(
                "a newer Mercer saved this model, in format version {version}; this one reads up to \
                 version {VERSION}, so upgrade it"
            )));
        }
        let sums = self.checksum.as_ref().zip(self.pipeline);
        check::intact(
            sums.is_some_and(|(saved, found)| *saved == found.to_string()),
            "it does not match its checksum, so it has changed since it was saved",
        )
    }
}
