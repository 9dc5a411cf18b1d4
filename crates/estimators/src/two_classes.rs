use mercer_core::{Classes, Result, Sample, check};

/// The labels of a sample that has one class or two.
pub(crate) struct TwoClasses<L> {
    pub(crate) names: Vec<L>,
    /// Whether each row has the later of two classes.
    pub(crate) later: Vec<bool>,
}

impl<L: PartialOrd + Clone> TwoClasses<L> {
    pub(crate) fn of(sample: &Sample<'_>, y: &[L]) -> Result<Self> {
        let Classes { names, codes } = Classes::of(&sample.keep("labels", y)?)?;
        let count = names.len();
        check::require(count <= 2, "the number of classes", count, "at most 2 for this model")?;
        Ok(Self { names, later: codes.into_iter().map(|code| code == 1).collect() })
    }
}

/// The later class where the score is positive, and the earlier elsewhere.
pub(crate) fn by_sign<L: Clone>(classes: &[L], scores: &[f64]) -> Result<Vec<L>> {
    check::intact((1..=2).contains(&classes.len()), "it needs one class or two")?;
    let class = |score: &f64| classes[if *score > 0.0 { classes.len() - 1 } else { 0 }].clone();
    Ok(scores.iter().map(class).collect())
}

/// The probability that has these log odds.
pub(crate) fn sigmoid(log_odds: f64) -> f64 {
    (1.0 + (-log_odds).exp()).recip()
}
