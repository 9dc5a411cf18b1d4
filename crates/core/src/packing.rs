//! How a matrix's values are serialised. In text, many of them become one base64 string of their
//! little-endian bytes, which is half as long as their digits and far quicker to write and read.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Up to this many values stay a list that people can read.
const MOST_LISTED: usize = 4096;

/// The values converted at a time. As a multiple of 3, it takes a whole number of characters.
const BLOCK: usize = 3 * 256;
const BLOCK_BYTES: usize = BLOCK * size_of::<f64>();

pub(crate) fn serialize<S: Serializer>(values: &[f64], out: S) -> Result<S::Ok, S::Error> {
    match values.len() > MOST_LISTED && out.is_human_readable() {
        true => out.collect_str(&Packed(values)),
        false => values.serialize(out),
    }
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<f64>, D::Error> {
    match source.is_human_readable() {
        true => source.deserialize_any(ListedOrPacked),
        false => Vec::deserialize(source),
    }
}

struct Packed<'a>(&'a [f64]);

impl fmt::Display for Packed<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chunks(BLOCK).try_for_each(|block| {
            let bytes = Vec::from_iter(block.iter().map(|value| value.to_le_bytes()));
            formatter.write_str(&STANDARD.encode(bytes.as_flattened()))
        })
    }
}

struct ListedOrPacked;

impl<'de> Visitor<'de> for ListedOrPacked {
    type Value = Vec<f64>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of numbers, or their bytes in base64")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Vec<f64>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Vec<f64>, E> {
        let mut values = Vec::with_capacity(text.len() / 4 * 3 / size_of::<f64>());
        for block in text.as_bytes().chunks(BLOCK_BYTES / 3 * 4) {
            let bytes = STANDARD
                .decode(block)
                .map_err(|_| E::custom("the numbers are not valid base64"))?;
            let (whole, []) = bytes.as_chunks() else {
                return Err(E::custom("the last number is cut short"));
            };
            values.extend(whole.iter().map(|&bytes| f64::from_le_bytes(bytes)));
        }
        // A list in JSON cannot hold any other, and the models rely on that.
        match crate::check::all_within(&values, f64::MAX) {
            true => Ok(values),
            false => Err(E::custom("a number is not finite")),
        }
    }
}
