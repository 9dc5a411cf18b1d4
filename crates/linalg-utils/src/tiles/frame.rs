use mercer_core::Rows;

use crate::parallel;

/// The coordinates that rows are compared in: `(x − origin) * scale`.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// The point that becomes zero.
    pub origin: Vec<f64>,
    /// A power of two, so that scaling loses nothing.
    pub scale: f64,
}

impl Frame {
    /// The data's own coordinates.
    pub fn identity(width: usize) -> Self {
        Self::at(vec![0.0; width])
    }

    /// The data's own units, from another origin.
    pub fn at(origin: Vec<f64>) -> Self {
        Self { origin, scale: 1.0 }
    }

    /// A frame in the thick of some rows: at the median of a few of them, which outliers cannot move.
    pub fn amid(rows: Rows<'_>) -> Self {
        const SAMPLE: usize = 15;
        let count = rows.len().min(SAMPLE);
        let mut columns = vec![[0.0; SAMPLE]; rows.width()];
        for i in 0..count {
            rows.zip(i * rows.len() / count, &mut columns, |column, value| column[i] = value);
        }
        let median = |mut column: [f64; SAMPLE]| {
            *column[..count.max(1)].select_nth_unstable_by(count / 2, f64::total_cmp).1
        };
        Self::at(columns.into_iter().map(median).collect())
    }

    /// The same origin, scaled so that the rows' largest coordinate is about 1.
    pub(crate) fn scaled_to(self, rows: Rows<'_>) -> Self {
        let farthest = |range: std::ops::Range<usize>| {
            let mut reach = vec![0.0f64; self.width()];
            for i in range {
                rows.zip(i, reach.iter_mut().zip(&self.origin), |(reach, origin), value| {
                    let distance = (value - origin).abs();
                    *reach = if distance > *reach { distance } else { *reach };
                });
            }
            reach.into_iter().fold(0.0, f64::max)
        };
        let chunk = parallel::chunk_for(16 * self.width());
        let reach = parallel::reduce_chunks(rows.len(), chunk, farthest, f64::max);
        let scale = if reach.is_normal() { (-reach.log2().round()).exp2() } else { 1.0 };
        Self { scale, ..self }
    }

    /// The number of coordinates.
    pub fn width(&self) -> usize {
        self.origin.len()
    }
}
