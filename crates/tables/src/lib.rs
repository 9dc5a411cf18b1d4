#![doc = include_str!("../README.md")]

mod array;
mod cells;
mod column;
mod encoding;
mod levels;
mod locate;
mod message;
mod nature;
mod read;
mod selection;
mod side;
mod spelling;
mod stray;
mod style;
mod table;
mod write;

pub use array::Array;
pub use column::Column;
pub use encoding::{Coding, Encoded, Encoding, Missing};
pub use levels::{Levels, MOST_LEVELS};
pub use nature::Nature;
pub use read::{DateOrder, Header, Mark, Reading};
pub use selection::Selection;
pub use table::Table;
pub use write::{Format, Sheet, Values};
