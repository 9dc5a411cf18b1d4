use std::cmp::Ordering;

use mercer_core::{Rows, Weights};

/// Rows in groups of equal values. Leave-one-out must not predict a row from its own copy.
pub(crate) struct Copies<'a> {
    rows: Rows<'a>,
    order: Vec<usize>,
}

impl<'a> Copies<'a> {
    pub(crate) fn of(rows: Rows<'a>) -> Self {
        let mut order = Vec::from_iter(0..rows.len());
        order.sort_by(|&a, &b| compare(rows, a, b));
        Self { rows, order }
    }

    pub(crate) fn groups(&self) -> impl Iterator<Item = &[usize]> {
        self.order.chunk_by(|&a, &b| compare(self.rows, a, b).is_eq())
    }

    /// A row for each group, and the group's weight. Rows whose targets differ are separate
    /// observations, so their group is taken apart.
    pub(crate) fn merged(&self, targets: Rows<'_>, weights: Weights<'_>) -> (Vec<usize>, Vec<f64>) {
        let parts = self.groups().flat_map(|group| {
            let agree = group.iter().all(|&row| compare(targets, row, group[0]).is_eq());
            group.chunks(if agree { group.len() } else { 1 })
        });
        parts.map(|part| (part[0], part.iter().map(|&row| weights.of(row)).sum::<f64>())).unzip()
    }
}

fn compare(rows: Rows<'_>, a: usize, b: usize) -> Ordering {
    let values = |row| (0..rows.width()).map(move |j| rows.value(row, j));
    values(a).partial_cmp(values(b)).unwrap_or(Ordering::Equal)
}
