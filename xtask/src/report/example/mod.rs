//! A chapter to copy. Only the tests build it.

mod total;

use super::chapter::{Chapter, part};

pub(super) const CHAPTER: Chapter = Chapter {
    name: "example",
    title: "An example",
    summary: "What the front page says of it.",
    cover: "1-points",
    parts: &[part!("1", total)],
    helpers: &[],
};
