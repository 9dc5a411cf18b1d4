//! Prediction from the `k` nearest training rows.

use faer::Mat;
use mercer_core::{
    Classes, Context, Error, Fit, Predict, Probabilities, Real, Result, RowMajor, Rows, Sample,
    check,
};
use mercer_linalg_utils::NeighborSearch;

/// The nearest-neighbour rule: predicts the commonest class among the `k` nearest rows, by
/// Euclidean distance.
///
/// The search is exact. Of rows equally far, the earlier is the nearer; of classes with equal
/// votes, the first in sorted order wins. A row counts as often as its weight says, towards `k`
/// too, and the last one only as far as is needed.
///
/// # Cost
///
/// The model holds a copy of the rows. A prediction takes `O(nd)`, or far less in few dimensions,
/// where it uses a k-d tree.
///
/// # Errors
///
/// [`Error::Parameter`] if `k` is 0, or above the rows' number or total weight.
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
///
/// let model = KnnClassifier::new(3).fit(&mat![[0.0], [1.0], [2.0], [9.0]], &['a', 'b', 'b', 'a'])?;
/// assert_eq!(model.predict(&mat![[0.0]])?, ['b']);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct KnnClassifier {
    k: usize,
}

/// Nearest-neighbour regression: predicts the mean target of the `k` nearest rows.
///
/// They are found and weighted as by [`KnnClassifier`].
///
/// # Cost
///
/// That of [`KnnClassifier`].
///
/// # Errors
///
/// [`Error::Parameter`] if `k` is 0, or above the rows' number or total weight.
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
///
/// let model = KnnRegressor::new(2).fit(&mat![[0.0], [1.0], [9.0]], &[2.0, 4.0, 50.0])?;
/// assert_eq!(model.predict(&mat![[0.0]])?, [3.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct KnnRegressor {
    k: usize,
}

impl KnnClassifier {
    /// With this many neighbours.
    pub fn new(k: usize) -> Self {
        Self { k }
    }
}

impl KnnRegressor {
    /// With this many neighbours.
    pub fn new(k: usize) -> Self {
        Self { k }
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Neighborhoods {
    k: usize,
    search: NeighborSearch,
    weights: Option<Vec<f64>>,
}

impl Neighborhoods {
    fn new(sample: &Sample<'_>, k: usize) -> Result<Self> {
        check::at_least("k", k, 1)?;
        let total =
            sample.weights().0.map_or(sample.rows().len() as f64, |weights| weights.iter().sum());
        check::require(
            k as f64 <= total,
            "k",
            k,
            format_args!("at most the rows' number or total weight, {total}"),
        )?;
        Ok(Self {
            k,
            search: NeighborSearch::new(sample.rows()),
            weights: sample.weights().0.map(<[f64]>::to_vec),
        })
    }

    /// Hands `count` each query's neighbours, as rows and numbers of copies that add up to `k`.
    fn each<T: Send>(
        &self,
        x: Rows<'_>,
        labels: usize,
        items: &mut [T],
        count: impl Fn(&mut dyn Iterator<Item = (usize, f64)>, &mut [T]) + Sync,
    ) -> Result<()> {
        let (points, k) = (self.search.points(), self.k as f64);
        let sized = labels == points.len()
            && self.weights.as_ref().is_none_or(|weights| weights.len() == labels);
        check::intact(
            sized && labels > 0 && self.k > 0,
            "its rows, targets and weights do not match",
        )?;
        check::queries(x, points.width())?;
        self.search.update(x, self.most_rows_needed(), items, |neighbors, items| {
            let mut left = k;
            let mut counted = neighbors.iter().map_while(|neighbor| {
                let copies =
                    self.weights.as_ref().map_or(1.0, |weights| weights[neighbor.row]).min(left);
                left -= copies;
                (copies > 0.0).then_some((neighbor.row, copies))
            });
            count(&mut counted, items);
        });
        Ok(())
    }

    /// How many of the lightest rows it takes to weigh `k`.
    fn most_rows_needed(&self) -> usize {
        let Some(mut weights) = self.weights.clone() else { return self.k };
        weights.sort_unstable_by(f64::total_cmp);
        let sums = weights.iter().scan(0.0, |sum, weight| {
            *sum += weight;
            Some(*sum)
        });
        1 + sums.take_while(|&sum| sum < self.k as f64).count()
    }
}

impl<L: PartialOrd + Clone> Fit<[L]> for KnnClassifier {
    type Model = KnnClassifierModel<L>;

    fn fit_with(&self, x: Rows<'_>, y: &[L], context: Context<'_>) -> Result<Self::Model> {
        let sample = Sample::new(x, context)?;
        let Classes { names, codes } = Classes::of(&sample.keep("labels", y)?)?;
        Ok(KnnClassifierModel {
            classes: names,
            codes,
            neighborhoods: Neighborhoods::new(&sample, self.k)?,
        })
    }
}

/// The training rows and their classes. A class's probability is its share of the votes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KnnClassifierModel<L> {
    classes: Vec<L>,
    codes: Vec<u32>,
    neighborhoods: Neighborhoods,
}

impl<L> KnnClassifierModel<L> {
    fn codes(&self) -> Result<&[u32]> {
        let named = self.codes.iter().all(|&code| (code as usize) < self.classes.len());
        named
            .then_some(&self.codes[..])
            .ok_or_else(|| Error::Damaged("one of its rows has no class".into()))
    }
}

impl<L: Clone> Predict for KnnClassifierModel<L> {
    type Output = L;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<L>> {
        let winners = elect(&self.neighborhoods, self.codes()?, x.into())?;
        Ok(winners.into_iter().map(|class| self.classes[class as usize].clone()).collect())
    }
}

fn elect(neighborhoods: &Neighborhoods, codes: &[u32], x: Rows<'_>) -> Result<Vec<u32>> {
    let mut winners = vec![0; x.len()];
    neighborhoods.each(x, codes.len(), &mut winners, |neighbors, winner| {
        let mut votes: Vec<(u32, f64)> =
            neighbors.map(|(row, copies)| (codes[row], copies)).collect();
        votes.sort_by_key(|vote| vote.0);
        let totals = votes
            .chunk_by(|a, b| a.0 == b.0)
            .map(|class| (class[0].0, class.iter().map(|vote| vote.1).sum::<f64>()));
        winner[0] = totals
            .reduce(|best, other| if other.1 > best.1 { other } else { best })
            .map_or(0, |best| best.0);
    })?;
    Ok(winners)
}

impl<L: Clone> Probabilities for KnnClassifierModel<L> {
    fn classes(&self) -> &[L] {
        &self.classes
    }

    fn probabilities<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        let (x, codes) = (x.into(), self.codes()?);
        check::memory("the probabilities", x.len(), 2 * self.classes.len())?;
        let (mut votes, k) =
            (RowMajor::zeros(x.len(), self.classes.len()), self.neighborhoods.k as f64);
        self.neighborhoods.each(x, codes.len(), votes.values_mut(), |neighbors, votes| {
            neighbors.for_each(|(row, copies)| votes[codes[row] as usize] += copies);
            votes.iter_mut().for_each(|votes| *votes /= k);
        })?;
        Ok(votes.view().to_owned())
    }
}

impl<T: Real> Fit<[T]> for KnnRegressor {
    type Model = KnnRegressorModel;

    fn fit_with(&self, x: Rows<'_>, y: &[T], context: Context<'_>) -> Result<KnnRegressorModel> {
        let sample = Sample::new(x, context)?;
        Ok(KnnRegressorModel {
            targets: sample.targets(y)?,
            neighborhoods: Neighborhoods::new(&sample, self.k)?,
        })
    }
}

/// The training rows and their targets.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KnnRegressorModel {
    targets: Vec<f64>,
    neighborhoods: Neighborhoods,
}

impl Predict for KnnRegressorModel {
    type Output = f64;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        let x = x.into();
        let mut means = vec![0.0; x.len()];
        self.neighborhoods.each(x, self.targets.len(), &mut means, |neighbors, mean| {
            mean[0] = neighbors.map(|(row, copies)| copies * self.targets[row]).sum::<f64>()
                / self.neighborhoods.k as f64;
        })?;
        Ok(means)
    }
}
