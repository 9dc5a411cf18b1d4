//! Text in any encoding, as batches of whole lines of UTF-8.

use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, Encoding};

use crate::message::quoted;
use crate::read::Fault;
use crate::read::limits::LONGEST_ROW;

/// Enough to share among threads, and little enough to stay in the cache.
const BATCH: u64 = 1 << 22;

/// How many bytes the encoding is told from, counted from the first that is not ASCII.
const EVIDENCE: usize = 1 << 16;

pub(super) struct Batches {
    stream: Box<dyn Read + Send>,
    /// None while the text has been ASCII.
    decoder: Option<Decoder>,
    /// The start of a line that the last batch did not finish.
    carried: Vec<u8>,
    decoded: Vec<u8>,
    ended: bool,
}

impl Batches {
    pub(super) fn new(stream: Box<dyn Read + Send>, encoding: Option<&str>) -> Result<Self, Fault> {
        let named = |name: &str| {
            let unknown = || format!("there is no encoding {}; try windows-1252", quoted(name));
            Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(unknown)
        };
        let decoder = encoding.map(named).transpose()?.map(Encoding::new_decoder);
        Ok(Self { stream, decoder, carried: Vec::new(), decoded: Vec::new(), ended: false })
    }

    /// Replaces `batch` by the next one, which ends in a line break. After the last it is empty.
    pub(super) fn next(&mut self, batch: &mut Vec<u8>) -> Result<(), Fault> {
        batch.clear();
        batch.append(&mut self.carried);
        while !self.ended {
            let start = batch.len();
            batch.reserve(BATCH as usize);
            self.ended = (self.stream.by_ref().take(BATCH).read_to_end(batch)? as u64) < BATCH;
            self.decode(batch, start)?;
            if self.ended && !batch.is_empty() {
                batch.push(b'\n');
            } else if let Some(end) = last_line_end(batch) {
                self.carried.extend(batch.drain(end..));
                break;
            } else if batch.len() > LONGEST_ROW {
                let megabytes = LONGEST_ROW / 1_000_000;
                return Err(format!("a line is longer than the limit of {megabytes} MB").into());
            }
        }
        Ok(())
    }

    fn decode(&mut self, batch: &mut Vec<u8>, start: usize) -> Result<(), Fault> {
        let raw = &batch[start..];
        if self.decoder.is_none() && !raw.is_ascii() {
            self.decoder = Some(detect(raw, self.ended).new_decoder());
        }
        let Some(decoder) = &mut self.decoder else { return Ok(()) };
        let room = decoder.max_utf8_buffer_length_without_replacement(raw.len());
        self.decoded.resize(room.ok_or("the text is too long")?, 0);
        let (result, _, len) =
            decoder.decode_to_utf8_without_replacement(raw, &mut self.decoded, self.ended);
        batch.truncate(start);
        batch.extend_from_slice(&self.decoded[..len]);
        if result == DecoderResult::InputEmpty {
            return Ok(());
        }
        let line = batch.rsplit(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or_default();
        let (line, name) = (quoted(&String::from_utf8_lossy(line)), decoder.encoding().name());
        Err(format!("the line that starts {line} is not {name} text; give its --encoding").into())
    }
}

/// The decoder lets a byte-order mark overrule this.
fn detect(raw: &[u8], ended: bool) -> &'static Encoding {
    let len = raw.len().min(Encoding::ascii_valid_up_to(raw) + EVIDENCE);
    let mut evidence = raw[..len].to_vec();
    for at in (0..len).filter(|&at| is_lone_symbol(raw, at)) {
        evidence[at] = b' ';
    }
    let utf8 = if evidence == raw[..len] { Utf8Detection::Allow } else { Utf8Detection::Deny };
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&evidence, ended && len == raw.len());
    detector.guess(None, utf8)
}

/// Whether a byte is the sign of a unit or a currency in Windows-1252, as in `µg` or `price £`. The
/// detector knows prose, and would take it for a Chinese or a Polish letter.
fn is_lone_symbol(raw: &[u8], at: usize) -> bool {
    let (before, after) = (raw[..at].last(), &raw[at + 1..]);
    let is_symbol = match raw[at] {
        // €, °, ±, ² and µ.
        0x80 | 0xb0 | 0xb1 | 0xb2 | 0xb5 => true,
        // £ and ³, unless they are the Ł and ł of a word.
        0xa3 => !after.first_chunk::<2>().is_some_and(|it| it.iter().all(u8::is_ascii_alphabetic)),
        0xb3 => before == Some(&b'm') && !after.first().is_some_and(u8::is_ascii_alphabetic),
        _ => false,
    };
    is_symbol && before.is_none_or(u8::is_ascii) && after.first().is_none_or(u8::is_ascii)
}

/// A carriage return at the very end may be half of a line break.
fn last_line_end(text: &[u8]) -> Option<usize> {
    memchr::memrchr2(b'\n', b'\r', text.strip_suffix(b"\r").unwrap_or(text)).map(|at| at + 1)
}
