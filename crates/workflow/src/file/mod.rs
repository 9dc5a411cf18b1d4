//! Model and summary files: JSON, under a format name, a version and a checksum.

mod checksum;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use mercer_core::{Error, Result, check};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use self::checksum::Checksum;
use crate::{Piece, Pipeline};

/// A kind of file.
struct Format {
    name: &'static str,
    /// Raise this when the meaning or the fields of what is saved change, and go on reading the old.
    version: u64,
    /// The field that holds the contents.
    field: &'static str,
    noun: &'static str,
    /// Where to get such a file.
    advice: &'static str,
}

const MODEL: Format = Format {
    name: "mercer-model",
    version: 2,
    field: "pipeline",
    noun: "model",
    advice: "`mercer fit --save` makes one",
};

const SUMMARY: Format = Format {
    name: "mercer-summary",
    version: 2,
    field: "piece",
    noun: "summary",
    advice: "`mercer fit` takes one data file, or any number of files from `mercer summarize`",
};

/// What editors on Windows put in front of UTF-8.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The fields that every version has, and those that this one needs before it trusts the rest.
#[derive(Deserialize)]
struct Stamp {
    format: String,
    version: u64,
    checksum: Option<serde_json::Value>,
    #[serde(alias = "piece")]
    pipeline: Option<Checksum>,
}

#[derive(Deserialize)]
struct Contents<T> {
    #[serde(alias = "piece")]
    pipeline: T,
}

impl Pipeline {
    /// Writes a model file.
    pub fn save(&self, out: impl Write) -> io::Result<()> {
        MODEL.write(self, out)
    }

    /// Reads a model file.
    pub fn load(path: &Path) -> Result<Self> {
        load(path, Self::parse)
    }

    /// Reads the bytes of a model file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let pipeline: Self = MODEL.parse(bytes)?;
        pipeline.check().map(|()| pipeline)
    }
}

impl Piece {
    /// Writes a summary file.
    pub fn save(&self, out: impl Write) -> io::Result<()> {
        SUMMARY.write(self, out)
    }

    /// Reads a summary file.
    pub fn load(path: &Path) -> Result<Self> {
        load(path, Self::parse)
    }

    /// Reads the bytes of a summary file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let piece = SUMMARY.parse(bytes).and_then(|piece: Self| piece.check().map(|()| piece));
        piece.map_err(|error| match error {
            Error::Damaged(fault) => Error::DamagedSummary(fault),
            _ => error,
        })
    }

    /// Whether a file claims to be a summary. A pipe does not, since looking would use it up.
    pub fn is_at(path: &Path) -> bool {
        let claims = || -> io::Result<bool> {
            let mut start = Vec::new();
            File::open(path)?.take(64).read_to_end(&mut start)?;
            Ok(unmarked(&start).trim_ascii_start().starts_with(b"{")
                && SUMMARY.is_named_in(&fs::read(path)?))
        };
        path.is_file() && claims().unwrap_or(false)
    }
}

fn load<T>(path: &Path, parse: fn(&[u8]) -> Result<T>) -> Result<T> {
    let bytes = fs::read(path).map_err(|error| Error::Input(error.to_string()));
    let contents = bytes.and_then(|bytes| parse(&bytes));
    contents.map_err(|error| Error::Input(format!("{}: {error}", path.display())))
}

fn unmarked(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes)
}

impl Format {
    fn write(&self, contents: &impl Serialize, mut out: impl Write) -> io::Result<()> {
        let (Self { name, version, field, .. }, contents) =
            (self, serde_json::to_string(contents)?);
        let checksum: Checksum = serde_json::from_str(&contents)?;
        writeln!(
            out,
            r#"{{"format":"{name}","version":{version},"checksum":"{checksum}","{field}":{contents}}}"#
        )
    }

    fn parse<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T> {
        let (bytes, Self { noun, advice, .. }) = (unmarked(bytes), self);
        match serde_json::from_slice::<Stamp>(bytes) {
            Ok(stamp) if stamp.format == self.name => self.check(&stamp)?,
            Err(error) if self.is_named_in(bytes) => return Err(Error::Damaged(error.to_string())),
            _ => return Err(Error::Input(format!("this is not a {noun} file; {advice}"))),
        }
        serde_json::from_slice(bytes).map(|Contents { pipeline }| pipeline).map_err(|error| {
            Error::Input(format!(
                "this Mercer does not understand the {noun}; if a newer one saved it, upgrade: {error}"
            ))
        })
    }

    fn is_named_in(&self, bytes: &[u8]) -> bool {
        bytes.windows(self.name.len()).any(|part| part == self.name.as_bytes())
    }

    fn check(&self, stamp: &Stamp) -> Result<()> {
        let (version, Self { version: latest, noun, .. }) = (stamp.version, self);
        check::intact(version > 0, "there is no format version 0")?;
        if version > *latest {
            return Err(Error::Input(format!(
                "a newer Mercer saved this {noun}, in format version {version}; this one reads up to \
                 version {latest}, so upgrade it"
            )));
        }
        let sums = stamp.checksum.as_ref().zip(stamp.pipeline);
        check::intact(
            sums.is_some_and(|(saved, found)| *saved == found.to_string()),
            "it does not match its checksum, so it has changed since it was saved",
        )
    }
}
