//! How a model is fitted.

use mercer_core::{Error, Fit, Result};
use mercer_tables::Coding;

use crate::models::Model;
use crate::{Merged, Training};

type FitRows = dyn Fn(&Training<'_>) -> Result<Model> + Sync;
type FitMerged = dyn Fn(&Merged) -> Result<Model> + Sync;

/// A model with its settings, ready to be fitted to a table. [`Estimator::parse`] makes one.
pub struct Estimator {
    fit: Box<FitRows>,
    fit_merged: Option<Box<FitMerged>>,
    pub(super) classifies: bool,
    /// Whether the table has a feature for each of its rows, so that a fit to some of the rows takes
    /// only their features.
    pub(crate) is_pairwise: bool,
    pub(crate) coding: Coding,
}

impl Estimator {
    /// Whether its target is a class.
    pub fn classifies(&self) -> bool {
        self.classifies
    }

    pub(crate) fn new(fit: impl Fn(&Training<'_>) -> Result<Model> + Sync + 'static) -> Self {
        Self {
            fit: Box::new(fit),
            fit_merged: None,
            classifies: false,
            is_pairwise: false,
            coding: Coding::Full,
        }
    }

    /// A library's estimator that takes no target.
    pub(crate) fn unsupervised<E>(parameters: E, model: fn(E::Model) -> Model) -> Self
    where
        E: Fit + Sync + 'static,
    {
        Self::new(move |training| training.fit_unsupervised(&parameters).map(model))
    }

    /// One whose target is a single number.
    pub(crate) fn regression<E>(parameters: E, model: fn(E::Model) -> Model) -> Self
    where
        E: Fit<[f64]> + Sync + 'static,
    {
        Self::new(move |training| training.fit(&parameters, &training.values()?[..]).map(model))
    }

    /// Sets how to encode categories. A model that takes a reference level is one that no change of
    /// units affects, so its features are never scaled.
    pub(crate) fn coded(self, coding: Coding) -> Self {
        Self { coding, ..self }
    }

    /// Sets how to fit to the summary of data in pieces.
    pub(crate) fn or_merged(self, fit: impl Fn(&Merged) -> Result<Model> + Sync + 'static) -> Self {
        Self { fit_merged: Some(Box::new(fit)), ..self }
    }

    pub(crate) fn fit(&self, training: &Training<'_>) -> Result<Model> {
        if self.is_pairwise {
            training.require_own_numbers("--kernel precomputed takes the kernel's values")?;
        }
        (self.fit)(training)
    }

    pub(crate) fn fit_merged(&self, merged: &Merged) -> Result<Model> {
        let refusal = "this model needs the rows themselves; summaries serve ols, ridge, lasso, pca, lda, \
                       qda, centroid and naive-bayes";
        self.fit_merged.as_ref().ok_or_else(|| Error::Input(refusal.into()))?(merged)
    }
}
