//! Figures: a grid of plots above one shared legend.

mod axis;
mod canvas;
mod field;
mod legend;
mod plot;
mod scale;
mod series;
mod simplify;
mod theme;

pub use axis::Axis;
pub use canvas::Svg;
use canvas::{Align, Canvas, Rect};
pub use field::{Field, Grid};
use legend::Legend;
pub use plot::Plot;
pub use series::Series;
pub use theme::{Color, Marker};

use crate::{Error, Result};

/// A position, as `(x, y)`.
pub type Point = (f64, f64);

/// One or more plots. The legend sits below them all, where it can cover no data.
#[derive(Clone, Debug)]
pub struct Figure {
    columns: usize,
    plots: Vec<Plot>,
    title: Option<String>,
}

impl Figure {
    /// Plots in rows of `columns`. Series that share a label share an entry in the legend.
    pub fn panels(columns: usize, plots: impl IntoIterator<Item = Plot>) -> Self {
        Self { columns, plots: plots.into_iter().collect(), title: None }
    }

    /// Sets a line above all the plots, for a figure that has no caption.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// Draws the figure.
    pub fn svg(&self) -> Result<Svg> {
        if self.plots.is_empty() || !(1..=theme::MOST_COLUMNS).contains(&self.columns) {
            let most = theme::MOST_COLUMNS;
            return Err(Error::drawing(format!("it needs a plot, and 1 to {most} columns")));
        }
        let width = if self.columns == 1 { theme::SINGLE_WIDTH } else { theme::FULL_WIDTH };
        let cell_width = width / self.columns as f64;
        let mut canvas = Canvas::default();
        let mut top = 0.0;
        if let Some(title) = &self.title {
            let title = theme::fitted(title, theme::TITLE_SIZE, width);
            canvas.text(&title, (width / 2.0, 16.0), theme::TITLE_SIZE, Align::Middle)?;
            top = 24.0;
        }
        for row in self.plots.chunks(self.columns) {
            let mut bottom = top;
            for (column, plot) in row.iter().enumerate() {
                let corner = (column as f64 * cell_width, top);
                bottom = plot.draw(&mut canvas, corner, cell_width)?.max(bottom);
            }
            top = bottom;
        }
        let legend = Legend::of(self.plots.iter().flat_map(Plot::series));
        let height = legend.draw(&mut canvas, top, width)?;
        Ok(canvas.finish(width, height))
    }
}

impl From<Plot> for Figure {
    fn from(plot: Plot) -> Self {
        Self::panels(1, [plot])
    }
}
