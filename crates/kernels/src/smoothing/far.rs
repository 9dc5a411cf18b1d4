//! Weights for a query that is far from every row.
//!
//! Its squared distances are huge and nearly equal, and their rounding hides the differences, which
//! alone decide the weights. So they are taken from the nearest row's, in a form that cannot cancel.

use mercer_core::RowMajor;

/// Up to this exponent, plain distances leave a weight about ten correct digits.
pub(super) const FAR: f64 = 1e6;

/// A query, and the nearest of some rows.
pub(super) struct Anchor<'a> {
    query: &'a [f64],
    nearest: &'a [f64],
    pub(super) row: usize,
}

impl<'a> Anchor<'a> {
    /// `None` if there are no candidates.
    pub(super) fn among(
        rows: &'a RowMajor,
        candidates: impl Iterator<Item = usize>,
        query: &'a [f64],
    ) -> Option<Self> {
        let anchors = candidates.map(|row| Self { query, nearest: rows.row(row), row });
        anchors.reduce(|best, next| if best.excess(next.nearest) < 0.0 { next } else { best })
    }

    /// How much greater a row's squared distance is than the nearest one's.
    pub(super) fn excess(&self, row: &[f64]) -> f64 {
        let columns = row.iter().zip(self.nearest).zip(self.query);
        columns
            .map(|((row, nearest), query)| (nearest - row) * ((query - row) + (query - nearest)))
            .sum()
    }

    /// The nearest row less the query.
    pub(super) fn offset(&self) -> Vec<f64> {
        self.nearest.iter().zip(self.query).map(|(nearest, query)| nearest - query).collect()
    }
}
