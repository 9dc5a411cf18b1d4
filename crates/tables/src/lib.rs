//! Files to and from matrices.
//!
//! [`Table::read`] parses delimited or LIBSVM text and `.npy` files, gzipped or not, and with the
//! features `xlsx` and `parquet` those formats too. An [`Encoding`], learnt from
//! some of its rows, turns chosen columns of that table or a later one into an [`Array`] of numbers.
//! A [`Sheet`] takes results back out. Nothing is guessed: a file that could mean two things gets an
//! error with its line, its column and the `mercer` flag that settles it.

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
