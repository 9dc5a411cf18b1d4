use mercer_clustering::prelude::*;
use mercer_estimators::Ols;
use mercer_linalg_utils::dense::column;

use crate::report::prelude::*;

/// There are 2ᴺ⁻¹ ways to split N points in two.
const MOST_TO_SEARCH: usize = 12;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let file = inputs.fixture("crossing-lines.csv")?;
    let (x, y) = (file.matrix(&["x"])?, file.numbers("y")?);
    let n = y.len();
    if n < 4 || x.col(0).min() == x.col(0).max() {
        return Err(file.fault("two lines need four points, and two different values of x"));
    }
    let model = KLines::new(2).fit(&x, &y).map_err(|error| file.fault(error))?;
    let (best, error) = (lines(&model), model.ending().objective);
    sheet.exact("two_lines_optimum", [best.concat(), vec![error]].concat());
    sheet.show("points", rows(&faer::concat![[x, column(&y)]]));

    let error_of = |labels: &[usize], line: usize| -> Result<f64> {
        let members = Vec::from_iter((0..n).filter(|&i| labels[i] == line));
        if members.is_empty() {
            return Ok(0.0);
        }
        let own_x = Mat::from_fn(members.len(), 1, |i, _| x[(members[i], 0)]);
        let own_y = Vec::from_iter(members.iter().map(|&i| y[i]));
        let fitted = Ols::new().fit(&own_x, &own_y)?.predict(&own_x)?;
        Ok((column(&fitted) - column(&own_y)).squared_norm_l2())
    };
    let run_from = |labels: &[usize]| KLines::new(2).init_labels(labels).fit(&x, &y);
    sheet.show("one_line", error_of(&vec![0; n], 0)?);
    sheet.show("from_empty", run_from(&vec![0; n])?.ending().objective);

    let (mut splits, mut ends, mut worst) = (Vec::new(), Vec::new(), model.clone());
    for split in 0..if n <= MOST_TO_SEARCH { 1 << (n - 1) } else { 0 } {
        let labels = Vec::from_iter((0..n).map(|i| (split >> i) & 1));
        splits.push(error_of(&labels, 0)? + error_of(&labels, 1)?);
        let run = run_from(&labels)?;
        ends.push(run.ending().objective);
        if run.ending().objective > worst.ending().objective * (1.0 + 1e-9) {
            worst = run;
        }
    }
    splits.sort_by(f64::total_cmp);
    sheet.show("splits", splits);
    sheet.show("ends", ends);
    let slack = 1e-9 * error + 1e-20 * column(&y).squared_norm_l2();
    sheet.show("slack", slack);

    let mut plots =
        vec![picture(&x, &y, &best, &model.assign(&x, &y)?, 3.6).title("The best of the restarts")];
    if worst.ending().objective > error + slack {
        let plot = picture(&x, &y, &lines(&worst), &worst.assign(&x, &y)?, 3.6);
        plots.push(plot.title("The worst local minimum"));
    }
    sheet.figure("crossing-lines", Figure::panels(plots.len(), plots));
    Ok(())
}

/// The intercept and the slope of each line.
fn lines(model: &KLinesModel) -> Vec<Vec<f64>> {
    (0..2).map(|k| vec![model.intercepts()[k], model.coefficients()[(k, 0)]]).collect()
}

/// Two lines, their points, and the residuals between them.
pub(super) fn picture(
    x: &Mat<f64>,
    y: &[f64],
    lines: &[Vec<f64>],
    labels: &[usize],
    radius: f64,
) -> Plot {
    let data = faer::concat![[x, column(y)]];
    let on_line = |k: usize, x: f64| (x, lines[k][0] + lines[k][1] * x);
    let residual = |(point, &k): ((f64, f64), &usize)| {
        Series::line([point, on_line(k, point.0)]).color(Color::Grey).thin()
    };
    let ends = [x.col(0).min(), x.col(0).max()].map(Option::unwrap_or_default);
    let [low, high] = [data.col(1).min(), data.col(1).max()].map(Option::unwrap_or_default);
    // A steep line may leave the frame, so that it does not squash the points.
    let (room, mut up) = (0.08 * (high - low), Axis::linear("y"));
    if room > 1e-9 * high.abs() {
        up = up.limits(low - room..high + room);
    }
    let dots = by_class(&data, labels, &["line 1", "line 2"]);
    Plot::new("x", up)
        .with_all(points(&data).into_iter().zip(labels).map(residual))
        .with_all([0, 1].map(|k| Series::line(ends.map(|x| on_line(k, x))).class(k)))
        .with_all(dots.into_iter().map(|dots| dots.radius(radius)))
}
