//! A checksum of what some JSON says rather than of its bytes, so that it survives a change of
//! spacing, line endings, field order or the spelling of a number. `docs/model-files.md` defines it.

use std::fmt;

use crc32fast::Hasher;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

/// Deserialising any value to this reads it without holding it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Checksum(u32);

impl fmt::Display for Checksum {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:08x}", self.0)
    }
}

impl<'de> Deserialize<'de> for Checksum {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(Summing(Hasher::new()))
    }
}

struct Summing(Hasher);

impl Summing {
    fn finish<E>(mut self, bytes: &[u8], tag: u8) -> Result<Checksum, E> {
        self.0.update(bytes);
        self.0.update(&[tag]);
        Ok(Checksum(self.0.finalize()))
    }
}

impl<'de> Visitor<'de> for Summing {
    type Value = Checksum;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Checksum, E> {
        self.finish(&[], b'z')
    }

    fn visit_bool<E>(self, value: bool) -> Result<Checksum, E> {
        self.finish(&[], if value { b't' } else { b'f' })
    }

    fn visit_f64<E>(self, value: f64) -> Result<Checksum, E> {
        // Adding 0 turns −0 into 0, as some JSON tools do.
        self.finish(&(value + 0.0).to_le_bytes(), b'n')
    }

    fn visit_u64<E: serde::de::Error>(self, value: u64) -> Result<Checksum, E> {
        self.visit_f64(value as f64)
    }

    fn visit_i64<E: serde::de::Error>(self, value: i64) -> Result<Checksum, E> {
        self.visit_f64(value as f64)
    }

    fn visit_str<E>(self, text: &str) -> Result<Checksum, E> {
        self.finish(text.as_bytes(), b's')
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Checksum, A::Error> {
        while let Some(Checksum(item)) = items.next_element()? {
            self.0.update(&item.to_le_bytes());
        }
        self.finish(&[], b'l')
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Checksum, A::Error> {
        let fields = std::iter::from_fn(|| map.next_entry::<Checksum, Checksum>().transpose());
        let mut fields = fields.collect::<Result<Vec<_>, _>>()?;
        fields.sort();
        let sums = fields.iter().flat_map(|(name, value)| [name.0, value.0]);
        self.finish(&sums.flat_map(u32::to_le_bytes).collect::<Vec<_>>(), b'o')
    }
}
