#![doc = include_str!("../README.md")]

mod error;
mod figure;
pub mod markdown;
pub mod notation;
mod page;
pub mod template;

pub use error::{Error, Result};
pub use figure::{Axis, Color, Field, Figure, Grid, Marker, Plot, Point, Series, Svg};
pub use page::Page;
