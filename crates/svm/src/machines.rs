//! The decision functions of a fitted model, evaluated together.

use faer::{Mat, MatRef};
use mercer_core::{Result, RowMajor, Rows, Transform, check};
use mercer_kernels::{Expansion, FeatureMap, FeatureSpace, Kernel, KernelSums, Term};
use mercer_linalg_utils::parallel;
use mercer_linalg_utils::products::add;
use mercer_linalg_utils::tiles::References;

use crate::{Machine, joint_support, precomputed};

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Machines {
    pub(crate) space: FeatureSpace,
    pub(crate) each: Vec<Machine>,
    /// Each machine's intercept, with the kernel or the features taken from their origin.
    pub(crate) offsets: Vec<f64>,
    /// Every machine's support vectors, once each, in the order of the training rows. A linear or
    /// precomputed kernel needs none, and nor do landmarks.
    pub(crate) vectors: RowMajor,
    pub(crate) planes: Option<Planes>,
    /// Each machine's `w·φ(x)` as a sum over the landmarks.
    pub(crate) landmarks: Option<Expansion>,
    pub(crate) nu: Option<f64>,
}

/// Each machine's `w` in explicit features. Unlike `Σ βᵢ k(xᵢ, x)`, it does not cancel on badly
/// scaled data.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Planes {
    pub(crate) origin: Vec<f64>,
    pub(crate) weights: RowMajor,
}

/// Loads the machines of a model that has one.
#[cfg(feature = "serde")]
pub(crate) fn single<'de, D: serde::Deserializer<'de>>(source: D) -> Result<Machines, D::Error> {
    let machines: Machines = serde::Deserialize::deserialize(source)?;
    check::length("machines", 1, machines.each.len()).map_err(serde::de::Error::custom)?;
    Ok(machines)
}

/// What every model tells of its `machines`.
macro_rules! kernel_getters {
    () => {
        /// The kernel, with the `gamma` that was used.
        pub fn kernel(&self) -> &mercer_kernels::Kernel {
            self.machines.space.kernel()
        }

        /// The rows that support any machine, in training order. A model does not keep them if it
        /// has landmarks, or a linear or precomputed kernel.
        pub fn support_vectors(&self) -> Option<faer::MatRef<'_, f64>> {
            self.machines.support_vectors()
        }

        /// The landmarks, if it has any, with each machine's `f(x) − b` as a sum over them.
        pub fn landmarks(&self) -> Option<&mercer_kernels::Expansion> {
            self.machines.landmarks.as_ref()
        }
    };
}
pub(crate) use kernel_getters;

impl Machines {
    pub(crate) fn support_vectors(&self) -> Option<MatRef<'_, f64>> {
        let needless = matches!(self.space.kernel(), Kernel::Linear | Kernel::Precomputed);
        (!needless && self.landmarks.is_none()).then(|| self.vectors.view())
    }

    /// The decision values, a column per machine.
    pub(crate) fn decisions(&self, x: Rows<'_>) -> Result<Mat<f64>> {
        check::memory("the decision values", x.len(), 2 * self.each.len())?;
        let mut values = RowMajor::zeros(x.len(), self.each.len());
        self.decide(x, values.values_mut(), |decisions, row| row.copy_from_slice(decisions))?;
        Ok(values.view().to_owned())
    }

    /// The one machine's decision values.
    pub(crate) fn values(&self, x: Rows<'_>) -> Result<Vec<f64>> {
        let mut values = vec![0.0; x.len()];
        self.decide(x, &mut values, |decisions, value| value.copy_from_slice(decisions))?;
        Ok(values)
    }

    /// Hands `conclude` each row's decision values with that row's equal share of `items`.
    pub(crate) fn decide<T: Send>(
        &self,
        x: Rows<'_>,
        items: &mut [T],
        conclude: impl Fn(&[f64], &mut [T]) + Sync,
    ) -> Result<()> {
        let given = matches!(self.space.kernel(), Kernel::Precomputed);
        match given {
            true => check::rows("the precomputed kernel", x, self.space.origin().len())?,
            false => self.space.check(x)?,
        }
        check::intact(
            self.offsets.len() == self.each.len() && !self.each.is_empty(),
            "it has the wrong number of intercepts",
        )?;
        let conclude = |values: &mut [f64], items: &mut [T]| {
            add(values, &self.offsets);
            conclude(values, items);
        };
        match (&self.planes, &self.landmarks) {
            _ if given => precomputed::decide(&self.each, x, items, conclude),
            (Some(planes), _) => self.through_features(planes, x, items, conclude),
            (_, Some(expansion)) => {
                let shape = (expansion.levels().len(), expansion.rows().ncols());
                let fits = shape == (self.each.len(), x.width());
                check::intact(fits, "its landmarks do not match its machines")?;
                expansion.sums()?.update(x, items, conclude)
            }
            (None, None) => self.kernel_sums()?.update(x, items, conclude),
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
        let directions = References::directions(weights.rows(), origin.clone());
        let blocks = parallel::update_chunks(items, chunk, |start, items| {
            let block: Vec<usize> = (start / share..(start + items.len()) / share).collect();
            let features = map.as_ref().map(|map| map.transform(x.pick(&block))).transpose()?;
            let products =
                directions.measures(features.as_ref().map_or(x.pick(&block), Rows::from));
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
