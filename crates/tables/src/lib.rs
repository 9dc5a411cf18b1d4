//! Files to and from matrices.
//!
//! [`Table::read`] parses a CSV or `.npy` file and interprets nothing. An [`Encoding`], learnt from
//! some of its rows, turns chosen columns of that table or a later one into an [`Array`] of numbers.
//! A [`Sheet`] takes results back out. Nothing is guessed: a file that could mean two things gets an
//! error with its line, its column and the `mercer` flag that settles it.

mod array;
mod column;
mod encoding;
mod format;
mod levels;
mod nature;
mod read;
mod selection;
mod side;
mod spelling;
mod table;
mod write;

pub use array::Array;
pub use column::Column;
pub use encoding::{Coding, Encoding, Missing};
pub use format::Format;
pub use levels::Levels;
pub use nature::Nature;
pub use read::Header;
pub use selection::Selection;
pub use table::Table;
pub use write::{Sheet, Values};
