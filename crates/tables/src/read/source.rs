//! The bytes of a file or of standard input, unpacked if need be.

use std::fs::File;
use std::io::{self, Cursor, Read, Take};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::{Fault, limits};

type Stream = Box<dyn Read + Send>;

pub(super) struct Source {
    pub(super) kind: Kind,
    pub(super) stream: Stream,
    /// Known for a plain file.
    pub(super) size: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    Npy,
    Parquet,
    Zip,
}

/// How other formats start, and what to do with them.
const UNREAD: [(&[u8], &str); 18] = [
    (b"\xd0\xcf\x11\xe0", "an .xls workbook, or one with a password; save it as a plain .xlsx"),
    (b"\x1f\x8b", "compressed twice; unpack it first"),
    (b"BZh91AY", "compressed with bzip2; unpack it first"),
    (b"\xfd7zXZ", "compressed with xz; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first"),
    (b"ARROW1\0", "an Arrow file; save it as Parquet"),
    (b"{\"", JSON),
    (b"{\n", JSON),
    (b"[{", JSON),
    (b"[\n", JSON),
    (b"<!doctype", MARKUP),
    (b"<html", MARKUP),
    (b"<table", MARKUP),
    (b"<?xml", MARKUP),
    (b"<stata_dta>", "a Stata file; export it as CSV"),
    (b"$FL2@", "an SPSS file; export it as CSV"),
    (b"SQLite format 3", "an SQLite database; export a table as CSV"),
    (b"X\n\0\0\0", "an R object; save it with write.csv"),
];
const JSON: &str = "JSON; save it as CSV";
const MARKUP: &str = "HTML or XML; open it in a spreadsheet, and save it as .xlsx or CSV";

pub(super) fn name(path: &Path) -> String {
    if is_standard_input(path) { "standard input".into() } else { path.display().to_string() }
}

fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

impl Source {
    pub(super) fn open(path: &Path) -> Result<Self, Fault> {
        if is_standard_input(path) {
            return Self::new(Box::new(io::stdin()), None);
        }
        let file = File::open(path)?;
        let size = Some(file.metadata()?).filter(|file| file.is_file()).map(|file| file.len());
        Self::new(Box::new(file), size)
    }

    pub(super) fn new(stream: Stream, mut size: Option<u64>) -> Result<Self, Fault> {
        let (mut start, mut stream) = peek(stream)?;
        if start.starts_with(b"\x1f\x8b") {
            let decoder = MultiGzDecoder::new(stream.take(u64::MAX));
            (start, stream) = peek(Box::new(Gzip { decoder, unpacked: 0 }))?;
            size = None;
        }
        let starts_with = |magic: &[u8]| {
            start.get(..magic.len()).is_some_and(|it| it.eq_ignore_ascii_case(magic))
        };
        if let Some((_, what)) = UNREAD.iter().find(|(magic, _)| starts_with(magic)) {
            return Err(format!("it is {what}").into());
        }
        let kind = match start[..] {
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Kind::Npy,
            // A page's header follows, or an empty table's; in text, PAR1 may be a column's name.
            [b'P', b'A', b'R', b'1', 0x15, ..] => Kind::Parquet,
            [b'P', b'K', 3, 4, ..] => Kind::Zip,
            _ => Kind::Text,
        };
        Ok(Self { kind, stream, size })
    }

    /// All of it, for a format that is not read from start to end.
    pub(super) fn into_bytes(mut self) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(self.size.unwrap_or(0).try_into()?)?;
        self.stream.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// The first bytes, and a stream that still has them.
fn peek(mut stream: Stream) -> io::Result<(Vec<u8>, Stream)> {
    let mut start = Vec::new();
    stream.by_ref().take(16).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(stream))))
}

/// Unpacks gzip, within the limit.
struct Gzip {
    decoder: MultiGzDecoder<Take<Stream>>,
    unpacked: u64,
}

impl Read for Gzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged =
            |error| io::Error::other(format!("its gzip is cut short or damaged: {error}"));
        let count = self.decoder.read(buffer).map_err(damaged)?;
        self.unpacked += count as u64;
        let packed = u64::MAX - self.decoder.get_ref().limit();
        match self.unpacked > limits::most_unpacked(packed) {
            true => Err(io::Error::other(limits::unpacks_too_far("unpack it first"))),
            false => Ok(count),
        }
    }
}
