//! The decision functions of a fitted model, evaluated together.

use faer::{Mat, MatRef};
use mercer_core::{Result, RowMajor, Rows, Transform, check};
use mercer_kernels::{FeatureMap, FeatureSpace, Kernel, KernelSums, Term};
use mercer_linalg_utils::parallel;
use mercer_linalg_utils::products::{add, project};

use crate::Machine;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Machines {
    pub(crate) space: FeatureSpace,
    pub(crate) each: Vec<Machine>,
    /// Each machine's intercept, with the kernel or the features taken from their origin.
    pub(crate) offsets: Vec<f64>,
    /// Every machine's support vectors, once each, in the order of the training rows. A linear
    /// kernel needs none.
    pub(crate) vectors: RowMajor,
    pub(crate) planes: Option<Planes>,
}

/// Each machine's `w` in explicit features. Unlike `Σ βᵢ k(xᵢ, x)`, it does not cancel on badly
/// scaled data.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Planes {
    pub(crate) origin: Vec<f64>,
    pub(crate) weights: RowMajor,
}

/// The training rows that support any of the machines, ascending.
pub(crate) fn joint_support(machines: &[Machine]) -> Vec<usize> {
    let mut rows: Vec<usize> =
        machines.iter().flat_map(|machine| machine.support.iter().copied()).collect();
    rows.sort_unstable();
    rows.dedup();
    rows
}

impl Machines {
    pub(crate) fn support_vectors(&self) -> Option<MatRef<'_, f64>> {
        (!matches!(self.space.kernel(), Kernel::Linear)).then(|| self.vectors.view())
    }

    /// The decision values, a column per machine.
    pub(crate) fn decisions(&self, x: Rows<'_>) -> Result<Mat<f64>> {
        check::memory("the decision values", x.len(), 2 * self.each.len())?;
        let mut values = RowMajor::zeros(x.len(), self.each.len());
        self.decide(x, values.values_mut(), |decisions, row| row.copy_from_slice(decisions))?;
        Ok(values.view().to_owned())
    }

    /// Hands `conclude` each row's decision values with that row's equal share of `items`.
    pub(crate) fn decide<T: Send>(
        &self,
        x: Rows<'_>,
        items: &mut [T],
        conclude: impl Fn(&[f64], &mut [T]) + Sync,
    ) -> Result<()> {
        self.space.check(x)?;
        check::intact(
            self.offsets.len() == self.each.len() && !self.each.is_empty(),
            "it has the wrong number of intercepts",
        )?;
        let conclude = |values: &mut [f64], items: &mut [T]| {
            add(values, &self.offsets);
            conclude(values, items);
        };
        match &self.planes {
            Some(planes) => self.through_features(planes, x, items, conclude),
            None => self.kernel_sums()?.update(x, items, conclude),
        }
    }

    fn kernel_sums(&self) -> Result<KernelSums<'_>> {
        let (rows, mut terms) = (joint_support(&self.each), Vec::new());
        check::intact(
            rows.len() == self.vectors.len(),
            "it has the wrong number of support vectors",
        )?;
        for (output, machine) in self.each.iter().enumerate() {
            check::intact(
                machine.support.len() == machine.coefficients.len(),
                "it has the wrong number of coefficients",
            )?;
            for (row, &weight) in machine.support.iter().zip(&machine.coefficients) {
                terms.push(Term { row: rows.partition_point(|other| other < row), output, weight });
            }
        }
        KernelSums::new(&self.space, self.vectors.rows(), self.each.len(), terms)
    }

    fn through_features<T: Send>(
        &self,
        Planes { origin, weights }: &Planes,
        x: Rows<'_>,
        items: &mut [T],
        conclude: impl Fn(&mut [f64], &mut [T]) + Sync,
    ) -> Result<()> {
        let (kernel, m) = (self.space.kernel(), origin.len());
        let fits =
            FeatureMap::dimension(kernel, x.width()) == Some(m as f64) && weights.width() == m;
        check::intact(
            fits && weights.len() == self.each.len(),
            "its weights do not match its kernel",
        )?;
        let map = (!matches!(kernel, Kernel::Linear))
            .then(|| FeatureMap::new(kernel, x.width()))
            .transpose()?;
        let share = (items.len() / x.len().max(1)).max(1);
        let chunk = parallel::chunk_for((m + 16) * (weights.len() + 32)).max(64) * share;
        let blocks = parallel::update_chunks(items, chunk, |start, items| {
            let block: Vec<usize> = (start / share..(start + items.len()) / share).collect();
            let features = map.as_ref().map(|map| map.transform(x.pick(&block))).transpose()?;
            let products = project(
                features.as_ref().map_or(x.pick(&block), Rows::from),
                origin,
                weights.view(),
            );
            let mut values = vec![0.0; weights.len()];
            items.chunks_exact_mut(share).enumerate().try_for_each(|(row, items)| {
                Rows::from(&products).read(row, &mut values);
                conclude(&mut values, items);
                check::no_overflow("the decision function", &values)
            })
        });
        blocks.into_iter().collect()
    }
}
