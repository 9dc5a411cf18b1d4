//! Figures as SVG, and pages as one offline HTML file.
//!
//! A [`Figure`] is a grid of [`Plot`]s, each with two [`Axis`] values and any number of [`Series`].
//! A [`Page`] is Markdown with LaTeX formulas and those figures. Every title, label and name is
//! plain text; text that goes into Markdown passes through [`markdown::escape`] first.
//!
//! ```
//! use mercer_document::{Figure, Page, Plot, Series};
//!
//! let squares = (0..10).map(f64::from).map(|x| (x, x * x));
//! let plot = Plot::new("x", "y").with(Series::line(squares).label("y = x²"));
//! let html = Page::new("Squares")
//!     .figure("squares.svg", Figure::from(plot).svg()?)
//!     .section("squares", "# Squares\n\n$y = x^2$\n\n![A parabola](squares.svg)")
//!     .html()?;
//! assert!(html.contains("<math") && html.contains("<svg"));
//! # Ok::<(), mercer_document::Error>(())
//! ```

mod error;
mod figure;
pub mod markdown;
pub mod notation;
mod page;
pub mod template;

pub use error::{Error, Result};
pub use figure::{Axis, Color, Field, Figure, Grid, Marker, Plot, Point, Series, Svg};
pub use page::Page;
