use mercer_core::faer::Mat;
use mercer_core::{Context, Fit, Result, Rows, Transform};
use mercer_dimred::{Pca, Standardize};
use mercer_document::{Axis, Field, Grid, Plot, Point, Series};
use mercer_linalg_utils::dense::stack;

use super::marks::{along, around, by_group};
use super::projection::component;
use super::scene::Scene;
use super::undrawable;
use crate::Question;

/// Where the rows, and any centres, go on the page.
pub(super) struct View {
    pub(super) plot: Plot,
    pub(super) points: Vec<Point>,
    pub(super) centers: Vec<Point>,
}

impl View {
    /// One feature is drawn as a strip for each group, two as they are, and more along their first
    /// principal components, after standardising if `standardize` says so.
    pub(super) fn new(
        scene: &Scene<'_>,
        (groups, names): (&[usize], &[String]),
        centers: &[Vec<f64>],
        standardize: bool,
    ) -> Result<Self> {
        let (x, width) = (scene.x(), scene.names.len());
        let rows = Mat::from_fn(x.len(), width, |i, j| x.value(i, j));
        let centers = Mat::from_fn(centers.len(), width, |i, j| centers[i][j]);
        let all = stack(&[rows.as_ref(), centers.as_ref()]);
        let (plot, mut points) = match &scene.names[..] {
            [name] => {
                let strips = groups.iter().enumerate().map(|(i, &group)| group as f64 + jitter(i));
                let heights = strips.chain((0..).map(f64::from));
                let plot = Plot::new(name.as_str(), Axis::names("", names));
                (plot, all.col(0).iter().copied().zip(heights).collect())
            }
            [first, second, rest @ ..] if rest.is_empty() || x.len() < 3 => {
                (Plot::new(first.as_str(), second.as_str()), plane(&all))
            }
            _ => principal_plane(x, &all, &scene.weights, standardize)?,
        };
        let centers = points.split_off(x.len());
        Ok(Self { plot, points, centers })
    }

    /// The plot with the rows on it, over whatever lies behind them.
    pub(super) fn with_rows(
        &self,
        behind: Vec<Series>,
        groups: &[usize],
        names: &[String],
    ) -> Plot {
        self.plot.clone().with_all(behind).with_all(by_group(&self.points, groups, names))
    }
}

/// The model's first column of answers around the rows, if they have two features.
pub(super) fn field(scene: &Scene<'_>, question: Question, margin: f64) -> Result<Option<Field>> {
    let x = scene.x();
    if x.width() != 2 {
        return Ok(None);
    }
    let [across, up] = [0, 1].map(|j| around((0..x.len()).map(|i| x.value(i, j)), margin));
    let grid = Grid::new(across, up);
    let nodes: Vec<f64> = grid.points().into_iter().flat_map(<[f64; 2]>::from).collect();
    let first = scene.columns_at(question, &nodes)?.into_iter().next();
    // A log density may be −∞ far from the rows.
    let finite = |values: Vec<f64>| values.into_iter().map(|value| value.clamp(-1e300, 1e300));
    first.map(|values| grid.field(finite(values)).map_err(undrawable)).transpose()
}

/// A tint for where each group is predicted, if the rows have one feature or two.
pub(super) fn regions(scene: &Scene<'_>, groups: usize) -> Result<Vec<Series>> {
    if let Some(field) = field(scene, Question::Prediction, 0.06)? {
        return Ok((0..groups).map(|group| Series::region(&field, group)).collect());
    }
    let x = scene.x();
    if x.width() > 2 {
        return Ok(Vec::new());
    }
    let places = along(around((0..x.len()).map(|i| x.value(i, 0)), 0.06));
    let predicted = scene.columns_at(Question::Prediction, &places)?.concat();
    let nodes: Vec<_> = places.into_iter().zip(predicted).collect();
    let stretch = |run: &[Point]| {
        let ends = [run[0].0, run[run.len() - 1].0];
        Series::band(ends.map(|x| (x, -1.0, groups as f64))).class(run[0].1 as usize)
    };
    Ok(nodes.chunk_by(|a, b| a.1 == b.1).map(stretch).collect())
}

/// The first two columns.
pub(crate) fn plane(x: &Mat<f64>) -> Vec<Point> {
    x.row_iter().map(|row| (row[0], row[1])).collect()
}

/// Spreads the points of a strip evenly, by multiples of the golden ratio.
pub(crate) fn jitter(row: usize) -> f64 {
    0.6 * (row as f64 * 0.618_033_988_749_895).fract() - 0.3
}

/// Projects `all` on the components of `x`.
fn principal_plane(
    x: Rows<'_>,
    all: &Mat<f64>,
    weights: &[f64],
    standardize: bool,
) -> Result<(Plot, Vec<Point>)> {
    let weights = super::marks::relative(weights);
    let context = Context::default().weights(&weights);
    let scaled = match standardize {
        true => Standardize.fit_with(x, &(), context)?.transform(all)?,
        false => all.clone(),
    };
    let pca = Pca::new(2).fit_with(scaled.subrows(0, x.len()).into(), &(), context)?;
    let shares = pca.explained_variance_ratio();
    Ok((Plot::new(component(0, &shares), component(1, &shares)), plane(&pca.transform(&scaled)?)))
}
