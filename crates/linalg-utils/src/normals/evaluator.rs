use std::ops::Range;

use mercer_core::Rows;

use super::Normals;
use crate::products::dot;
use crate::simd::{LANES, Lanes, Simd, Vector, WithSimd, dispatch};
use crate::tiles::{Frame, Panel, References, TILE_REFERENCES};

/// Whitens a panel for every normal at once, and takes off the whitened means.
pub(super) struct Evaluator<'a> {
    normals: &'a Normals,
    directions: References<f64>,
    levels: Vec<f64>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(normals: &'a Normals) -> Self {
        let Normals { means, whitening, diagonal, .. } = normals;
        let origin =
            if *diagonal { Frame::identity(means.width()) } else { Frame::amid(means.rows()) }
                .origin;
        let offset =
            |mean: &[f64]| mean.iter().zip(&origin).map(|(mean, origin)| mean - origin).collect();
        let (offsets, rank): (Vec<Vec<f64>>, _) =
            (means.iter().map(offset).collect(), whitening.len() / means.len());
        let levels = whitening
            .iter()
            .enumerate()
            .map(|(i, direction)| dot(direction, &offsets[i / rank]))
            .collect();
        Self { normals, directions: References::directions(whitening.rows(), origin), levels }
    }

    pub(super) fn rows_per_task(&self) -> usize {
        self.directions.queries_per_task()
    }

    pub(super) fn each_panel(
        &self,
        x: Rows<'_>,
        range: Range<usize>,
        mut visit: impl FnMut(Range<usize>, &mut [Lanes<f64>]),
    ) {
        let Normals { means, peaks, diagonal, whitening } = self.normals;
        let (mut panel, mut logs, rank) = (
            Panel::new(&self.directions),
            vec![Lanes::default(); peaks.len()],
            whitening.len() / peaks.len(),
        );
        for start in range.clone().step_by(LANES) {
            panel.load(x, start..range.end);
            for (c, log) in logs.iter_mut().enumerate() {
                *log = Lanes([peaks[c]; LANES]);
                if *diagonal {
                    subtract_squares(log, panel.columns(), means.row(c), Some(whitening.row(c)));
                    continue;
                }
                for first in (c * rank..(c + 1) * rank).step_by(TILE_REFERENCES) {
                    let tile = panel.tile(first..((c + 1) * rank).min(first + TILE_REFERENCES)).1;
                    subtract_squares(log, tile, &self.levels[first..], None);
                }
            }
            visit(start..range.end.min(start + LANES), &mut logs);
        }
    }
}

/// Subtracts `½ Σⱼ (scaleⱼ (valueⱼ − levelⱼ))²`.
fn subtract_squares(
    log: &mut Lanes<f64>,
    values: &[Lanes<f64>],
    levels: &[f64],
    scales: Option<&[f64]>,
) {
    dispatch(Squares { log, values, levels, scales });
}

struct Squares<'a> {
    log: &'a mut Lanes<f64>,
    values: &'a [Lanes<f64>],
    levels: &'a [f64],
    scales: Option<&'a [f64]>,
}

impl WithSimd for Squares<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        for lane in (0..LANES).step_by(Vector::<f64, S>::WIDTH) {
            let mut sum = Vector::splat(simd, 0.0);
            for (j, (values, &level)) in self.values.iter().zip(self.levels).enumerate() {
                let mut z = Vector::load(simd, &values[lane..]) - Vector::splat(simd, level);
                if let Some(scales) = self.scales {
                    z = z * Vector::splat(simd, scales[j]);
                }
                sum = z.mul_add(z, sum);
            }
            sum.mul_add(Vector::splat(simd, -0.5), Vector::load(simd, &self.log[lane..]))
                .store(&mut self.log[lane..]);
        }
    }
}
