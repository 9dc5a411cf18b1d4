use faer::Mat;

use crate::{Context, Decisions, Fit, Predict, Probabilities, Result, Rows, Transform};

/// An estimator that can come first in a [`Pipeline`] whose targets are `Y`, used or not.
pub trait Stage<Y: ?Sized>: Chain {
    /// What fitting gives.
    type Model: Transform;

    /// Fits, as [`Fit::fit_with`] does.
    fn fit_stage(&self, x: Rows<'_>, y: &Y, context: Context<'_>) -> Result<Self::Model>;
}

/// Makes an estimator that needs no targets a [`Stage`] of any pipeline.
#[macro_export]
macro_rules! unsupervised_stage {
    ($estimator:ty) => {
        impl $crate::Chain for $estimator {}

        impl<Y: ?Sized> $crate::Stage<Y> for $estimator {
            type Model = <Self as $crate::Fit>::Model;

            fn fit_stage(
                &self,
                x: $crate::Rows<'_>,
                _: &Y,
                context: $crate::Context<'_>,
            ) -> $crate::Result<Self::Model> {
                $crate::Fit::fit_with(self, x, &(), context)
            }
        }
    };
}

/// Builds pipelines: `Standardize.then(Pca::new(2)).then(Logistic::new())`.
pub trait Chain: Sized {
    /// This transform, and then an estimator fitted to what it gives.
    fn then<Next>(self, last: Next) -> Pipeline<Self, Next> {
        Pipeline { first: self, last }
    }
}

/// A transform and what follows it: two estimators, or after fitting, their two models.
///
/// Both are fitted to the same rows and weights, so rows that are held out take no part in either.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pipeline<First, Last> {
    /// The transform, which may be a pipeline itself.
    pub first: First,
    /// What it feeds.
    pub last: Last,
}

impl<First, Last> Pipeline<First, Last> {
    fn fit_both<Y: ?Sized, Model>(
        &self,
        (x, y, context): (Rows<'_>, &Y, Context<'_>),
        fit_last: impl FnOnce(&Last, Rows<'_>, &Y, Context<'_>) -> Result<Model>,
    ) -> Result<Pipeline<First::Model, Model>>
    where
        First: Stage<Y>,
    {
        let first = self.first.fit_stage(x, y, context)?;
        let last = fit_last(&self.last, (&first.transform(x)?).into(), y, context)?;
        Ok(Pipeline { first, last })
    }
}

impl<Y: ?Sized, First: Stage<Y>, Last: Fit<Y>> Fit<Y> for Pipeline<First, Last> {
    type Model = Pipeline<First::Model, Last::Model>;

    fn fit_with(&self, x: Rows<'_>, y: &Y, context: Context<'_>) -> Result<Self::Model> {
        self.fit_both((x, y, context), Last::fit_with)
    }
}

impl<First, Last: Chain> Chain for Pipeline<First, Last> {}

impl<Y: ?Sized, First: Stage<Y>, Last: Stage<Y>> Stage<Y> for Pipeline<First, Last> {
    type Model = Pipeline<First::Model, Last::Model>;

    fn fit_stage(&self, x: Rows<'_>, y: &Y, context: Context<'_>) -> Result<Self::Model> {
        self.fit_both((x, y, context), Last::fit_stage)
    }
}

impl<First: Transform, Last: Predict> Predict for Pipeline<First, Last> {
    type Output = Last::Output;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<Last::Output>> {
        self.last.predict(&self.first.transform(x)?)
    }
}

impl<First: Transform, Last: Probabilities> Probabilities for Pipeline<First, Last> {
    fn classes(&self) -> &[Last::Output] {
        self.last.classes()
    }

    fn probabilities<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        self.last.probabilities(&self.first.transform(x)?)
    }
}

impl<First: Transform, Last: Decisions> Decisions for Pipeline<First, Last> {
    fn pairwise_decisions<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        self.last.pairwise_decisions(&self.first.transform(x)?)
    }
}

impl<First: Transform, Last: Transform> Transform for Pipeline<First, Last> {
    fn transform<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        self.last.transform(&self.first.transform(x)?)
    }
}
