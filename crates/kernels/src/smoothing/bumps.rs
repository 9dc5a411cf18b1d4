use mercer_core::{Result, RowMajor, Rows, check};
use mercer_linalg_utils::spatial_order;

use super::moments::{Local, Order};
use super::sums::Summation;

/// Weighted rows in k-d order, each with some values.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Bumps {
    pub(super) rows: RowMajor,
    /// Each row's weight as a share of the total, and then its values.
    pub(super) loads: RowMajor,
}

impl Bumps {
    /// `load` writes a row's weight and its `values` values.
    pub(super) fn new(rows: Rows<'_>, values: usize, load: impl Fn(usize, &mut [f64])) -> Self {
        let (order, mut loads) = (spatial_order(rows), RowMajor::zeros(rows.len(), 1 + values));
        order.iter().zip(loads.iter_mut()).for_each(|(&row, slot)| load(row, slot));
        let total: f64 = loads.iter().map(|load| load[0]).sum();
        loads.iter_mut().for_each(|load| load[0] = (load[0] / total).max(1e-200));
        Self { rows: RowMajor::copy_of(rows.pick(&order)), loads }
    }

    pub(super) fn check(&self, queries: Rows<'_>, bandwidth: f64) -> Result<()> {
        let sound = !self.rows.is_empty()
            && self.loads.len() == self.rows.len()
            && self.loads.iter().all(|load| load[0] > 0.0);
        check::intact(sound, "its rows and their weights do not match")?;
        super::bandwidth::check(bandwidth)?;
        check::queries(queries, self.rows.width())
    }

    /// Hands `conclude` each checked query's number and sums, with its equal share of `items`.
    pub(super) fn sum<T: Send>(
        &self,
        bandwidth: f64,
        order: Order,
        queries: Rows<'_>,
        items: &mut [T],
        conclude: impl Fn(usize, Local<'_>, &mut [T]) + Sync,
    ) {
        let sequence = spatial_order(queries);
        let mut shares: Vec<_> =
            items.chunks_mut((items.len() / queries.len().max(1)).max(1)).map(Some).collect();
        let mut sorted: Vec<&mut [T]> =
            sequence.iter().filter_map(|&query| shares[query].take()).collect();
        Summation::new(self, bandwidth, order).run(
            queries.pick(&sequence),
            None,
            &mut sorted,
            |position, local, items| {
                conclude(sequence[position], local, items);
            },
        );
    }

    /// The same for some of the rows themselves, ascending, each without its own bump.
    pub(super) fn sum_others(
        &self,
        bandwidth: f64,
        order: Order,
        rows: &[usize],
        score: impl Fn(usize, Local<'_>) -> f64 + Sync,
    ) -> Vec<f64> {
        let mut scores = vec![0.0; rows.len()];
        Summation::new(self, bandwidth, order).run(
            self.rows.rows().pick(rows),
            Some(rows),
            &mut scores,
            |position, local, slot| {
                *slot = score(rows[position], local);
            },
        );
        scores
    }
}
