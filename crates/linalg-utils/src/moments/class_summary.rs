use mercer_core::{Classes, Context, Error, Result, Rows, Sample, Weights, check, members};

use super::DataSummary;
use super::grouped::over_groups;

/// All that discriminant analysis needs of labelled rows: a [`DataSummary`] of each class.
///
/// A piece may lack some classes, or have only one. Classes are matched by their labels.
///
/// ```
/// use mercer_linalg_utils::{ClassSummary, faer::mat};
///
/// let first = ClassSummary::of(&mat![[1.0], [2.0]], &["reed", "reed"], Default::default())?;
/// let second = ClassSummary::of(&mat![[6.0]], &["moss"], Default::default())?;
/// assert_eq!(first.merge(second)?.classes(), ["moss", "reed"]);
/// # Ok::<(), mercer_linalg_utils::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Unchecked<L>"))]
#[cfg_attr(
    feature = "serde",
    serde(bound(deserialize = "L: PartialOrd + serde::Deserialize<'de>"))
)]
pub struct ClassSummary<L> {
    classes: Vec<L>,
    each: Vec<DataSummary>,
}

impl<L: PartialOrd + Clone> ClassSummary<L> {
    /// Summarises labelled rows, with the context's weights.
    pub fn of<'a>(x: impl Into<Rows<'a>>, y: &[L], context: Context<'a>) -> Result<Self> {
        let sample = Sample::new(x.into(), context)?;
        let Classes { names, codes } = Classes::of(&sample.keep("labels", y)?)?;
        let each = over_groups(
            &sample,
            &members(&codes, names.len()),
            &Vec::from_iter(0..names.len()),
            |_, rows, weights: Weights<'_>| vec![DataSummary::of_checked(&[rows], weights)],
            |mut earlier, later| {
                earlier.extend(later);
                earlier
            },
        );
        Ok(Self { classes: names, each: each.into_iter().collect::<Result<_>>()? })
    }

    /// From summaries without targets, each of one class. Those with the same label are merged.
    pub fn from_classes(parts: impl IntoIterator<Item = (L, DataSummary)>) -> Result<Self> {
        let (labels, parts): (Vec<L>, Vec<DataSummary>) = parts.into_iter().unzip();
        let ours = parts.first().ok_or(Error::Empty("classes"))?.width();
        let Classes { names, codes } = Classes::of(&labels)?;
        let mut each: Vec<Option<DataSummary>> = vec![None; names.len()];
        for (code, part) in codes.into_iter().zip(parts) {
            check::length("targets in a class's summary", 0, part.targets())?;
            if part.width() != ours {
                return Err(Error::Unmergeable { what: "columns", ours, theirs: part.width() });
            }
            let slot = &mut each[code as usize];
            *slot = Some(match slot.take() {
                Some(earlier) => earlier.merge(part)?,
                None => part,
            });
        }
        Ok(Self { classes: names, each: each.into_iter().flatten().collect() })
    }

    /// The summary of both sets of rows together.
    pub fn merge(self, other: Self) -> Result<Self> {
        let parts = |summary: Self| summary.classes.into_iter().zip(summary.each);
        Self::from_classes(parts(self).chain(parts(other)))
    }
}

impl<L> ClassSummary<L> {
    /// The classes that have any weight, sorted.
    pub fn classes(&self) -> &[L] {
        &self.classes
    }

    /// Each class's summary.
    pub fn each(&self) -> &[DataSummary] {
        &self.each
    }

    /// The summary of all the rows, without their labels.
    pub fn total(&self) -> Result<DataSummary> {
        self.each[1..].iter().cloned().try_fold(self.each[0].clone(), DataSummary::merge)
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked<L> {
    classes: Vec<L>,
    each: Vec<DataSummary>,
}

#[cfg(feature = "serde")]
impl<L: PartialOrd> TryFrom<Unchecked<L>> for ClassSummary<L> {
    type Error = Error;

    fn try_from(Unchecked { classes, each }: Unchecked<L>) -> Result<Self> {
        let listed = !each.is_empty() && classes.len() == each.len();
        let ascending = classes.is_sorted_by(|a, b| a < b);
        check::intact_summary(listed && ascending, "its list of classes is wrong")?;
        let alike = each.iter().all(|it| it.width() == each[0].width() && it.targets() == 0);
        check::intact_summary(alike, "its classes differ in their columns")?;
        Ok(Self { classes, each })
    }
}
