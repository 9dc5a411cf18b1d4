//! The natural picture of a fitted model, for data of any width.
//!
//! One or two features are drawn as they are, with what the model says between the rows. Wider rows
//! are projected, and only the rows are drawn: a slice through the model would not describe them.

pub(crate) mod classes;
mod clusters;
mod density;
pub(crate) mod marks;
mod outliers;
pub(crate) mod projection;
pub(crate) mod scene;
pub(crate) mod values;
pub(crate) mod view;

use mercer_core::{Error, Result};
use mercer_document::{Figure, Svg};
use mercer_tables::Values;

use self::scene::Scene;
use crate::models::Portrait;
use crate::{Dataset, Pipeline, Question};

impl Pipeline {
    /// Draws the model among the rows of the data that it was fitted to. The seed picks which, if
    /// they are too many to draw.
    pub fn picture(&self, data: &Dataset<'_>, seed: u64) -> Result<Svg> {
        let scene = Scene::new(self, data, seed)?;
        scene.figure()?.title(scene.title()).svg().map_err(undrawable)
    }

    /// The same without a title.
    pub(crate) fn figure(&self, data: &Dataset<'_>, seed: u64) -> Result<Figure> {
        Scene::new(self, data, seed)?.figure()
    }
}

impl Scene<'_> {
    fn figure(&self) -> Result<Figure> {
        let plots = match self.answer(Question::Prediction).transpose() {
            Ok(None) => projection::draw(self)?,
            Ok(Some(Values::Classes(_, codes))) if self.portrait() == Portrait::Outliers => {
                outliers::draw(self, &codes)?
            }
            Ok(Some(Values::Classes(levels, codes))) => classes::draw(self, &levels, &codes)?,
            Ok(Some(Values::Clusters(labels))) => clusters::draw(self, &labels)?,
            Ok(Some(Values::Numbers(logs))) if self.data.targets.is_empty() => {
                density::draw(self, logs.col_as_slice(0))?
            }
            Ok(Some(Values::Numbers(values))) => values::draw(self, &values)?,
            Err(Error::Singular { .. }) => density::draw_flat(self)?,
            Err(error) => return Err(error),
        };
        Ok(Figure::panels(plots.len().min(2), plots))
    }
}

pub(crate) fn undrawable(error: mercer_document::Error) -> Error {
    Error::Input(error.to_string())
}
