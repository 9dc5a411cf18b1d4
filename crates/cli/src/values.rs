//! The values of model flags that are more than a number.

use clap::ValueEnum;
use mercer_clustering::{Covariance, Metric};
use mercer_dimred::Pca;
use mercer_estimators::{Calibration, Shrinkage};
use mercer_kernels::Bandwidth;
use mercer_workflow::models::{ClassPriors, ClassWeighting};

type Parsed<T> = Result<T, &'static str>;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum MetricFlag {
    SquaredEuclidean,
    Euclidean,
    Manhattan,
    Precomputed,
}

impl From<MetricFlag> for Metric {
    fn from(flag: MetricFlag) -> Self {
        match flag {
            MetricFlag::SquaredEuclidean => Self::SquaredEuclidean,
            MetricFlag::Euclidean => Self::Euclidean,
            MetricFlag::Manhattan => Self::Manhattan,
            MetricFlag::Precomputed => Self::Precomputed,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum CalibrationFlag {
    Sigmoid,
    Isotonic,
}

impl From<CalibrationFlag> for Calibration {
    fn from(flag: CalibrationFlag) -> Self {
        match flag {
            CalibrationFlag::Sigmoid => Self::Sigmoid,
            CalibrationFlag::Isotonic => Self::Isotonic,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum CovarianceFlag {
    Full,
    Shared,
    Diagonal,
    Spherical,
}

impl From<CovarianceFlag> for Covariance {
    fn from(flag: CovarianceFlag) -> Self {
        match flag {
            CovarianceFlag::Full => Self::Full,
            CovarianceFlag::Shared => Self::Shared,
            CovarianceFlag::Diagonal => Self::Diagonal,
            CovarianceFlag::Spherical => Self::Spherical,
        }
    }
}

pub(crate) fn pca_keeping(text: &str) -> Parsed<Pca> {
    match (text.parse(), text.parse()) {
        (Ok(count), _) => Ok(Pca::new(count)),
        (_, Ok(share)) if 0.0 < share && share < 1.0 => Ok(Pca::explaining(share)),
        _ => Err("expected a count such as 2, or a share between 0 and 1 such as 0.95"),
    }
}

pub(crate) fn shrinkage(text: &str) -> Parsed<Shrinkage> {
    match text {
        "auto" => Ok(Shrinkage::LedoitWolf),
        _ => text.parse().map(Shrinkage::Fixed).or(Err("expected a share from 0 to 1, or `auto`")),
    }
}

pub(crate) fn bandwidth(text: &str) -> Parsed<Bandwidth> {
    match text {
        "rule" => Ok(Bandwidth::Rule),
        "loo" => Ok(Bandwidth::LeaveOneOut),
        _ => text.parse().map(Bandwidth::Fixed).or(Err("expected a number, `rule` or `loo`")),
    }
}

/// For finding modes, the rule is the one for the density's gradient.
pub(crate) fn mode_bandwidth(text: &str) -> Parsed<Bandwidth> {
    if text == "rule" { Ok(Bandwidth::GradientRule) } else { bandwidth(text) }
}

pub(crate) fn priors(text: &str) -> Parsed<ClassPriors> {
    match text {
        "shares" => Ok(ClassPriors::Shares),
        "equal" => Ok(ClassPriors::Equal),
        _ => by_class(text)
            .map(ClassPriors::Named)
            .ok_or("expected `shares`, `equal` or CLASS=P,CLASS=P"),
    }
}

pub(crate) fn class_weighting(text: &str) -> Parsed<ClassWeighting> {
    match text {
        "balanced" => Ok(ClassWeighting::Balanced),
        _ => by_class(text)
            .map(ClassWeighting::Named)
            .ok_or("expected `balanced` or CLASS=WEIGHT,CLASS=WEIGHT"),
    }
}

fn by_class(text: &str) -> Option<Vec<(String, f64)>> {
    let pair = |pair: &str| {
        let (class, number) = pair.rsplit_once('=')?;
        Some((class.trim().into(), number.trim().parse().ok()?))
    };
    text.split(',').map(pair).collect()
}
