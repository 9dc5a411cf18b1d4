use std::cmp::Ordering;

use mercer_core::Rows;

/// Rows in groups of equal values. Leave-one-out must not predict a row from its own copy.
pub(super) struct Copies<'a> {
    rows: Rows<'a>,
    order: Vec<usize>,
}

impl<'a> Copies<'a> {
    pub(super) fn of(rows: Rows<'a>) -> Self {
        let mut order = Vec::from_iter(0..rows.len());
        order.sort_by(|&a, &b| compare(rows, a, b));
        Self { rows, order }
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = &[usize]> {
        self.order.chunk_by(|&a, &b| compare(self.rows, a, b).is_eq())
    }

    /// The same, with a group whose targets differ taken apart: its rows are separate observations.
    pub(super) fn groups_with_one_target(
        &self,
        targets: Rows<'_>,
    ) -> impl Iterator<Item = &[usize]> {
        self.groups().flat_map(move |group| {
            let agree = group.iter().all(|&row| compare(targets, row, group[0]).is_eq());
            group.chunks(if agree { group.len() } else { 1 })
        })
    }
}

fn compare(rows: Rows<'_>, a: usize, b: usize) -> Ordering {
    let values = |row| (0..rows.width()).map(move |j| rows.value(row, j));
    values(a).partial_cmp(values(b)).unwrap_or(Ordering::Equal)
}
