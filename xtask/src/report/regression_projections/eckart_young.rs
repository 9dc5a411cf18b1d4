use mercer_dimred::prelude::*;
use mercer_linalg_utils::dense::{column, qr_basis, right_singular};

use super::cloud::Cloud;
use super::geometry::{angle, shifted, sweep};
use crate::report::prelude::*;

const SHAPE: (usize, usize) = (20, 5);
const RIVALS: usize = 1000;
const MOVE: f64 = 10.0;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let cloud = Cloud::read(inputs)?;
    let best = best_rank_approximation(&cloud.centered, 1)?;
    sheet.exact("singular_values", &best.singular_values);
    sheet.show("pca_gap", (reconstruction(&cloud.centered, 1)? - &best.matrix).norm_max());
    sheet.show("error", (&cloud.centered - &best.matrix).norm_l2());
    sheet.show("uncentered_error", best_rank_approximation(&cloud.x, 1)?.error);
    let moved = shifted(&cloud.x, &[-MOVE, 0.0]);
    sheet.show(
        "moved",
        [
            MOVE,
            best_rank_approximation(&moved, 1)?.error,
            (&moved - reconstruction(&moved, 1)?).norm_l2(),
        ],
    );
    let uncentered = right_singular(cloud.x.as_ref())?.vectors;
    let angles = [angle(&cloud.components()[0]), angle(uncentered.col_as_slice(0))];
    sheet.show("angles", angles);

    let errors = sweep(|q| error_within(&cloud.centered, column(q)));
    let plot = Plot::new("angle of the line, in degrees", "error ‖X − Y‖").with_all([
        Series::horizontal(best.error).dashed().label("second singular value"),
        Series::line(errors).label("projection on the line"),
        Series::markers([(angles[0], best.error)]).class(1).radius(4.0).label("PCA"),
    ]);
    sheet.figure("every-line", plot);

    let (n, d) = SHAPE;
    let x = Normal::STANDARD.sample(n, d, &mut stream(inputs.seed(), 0))?;
    let pca = Pca::all().fit(&x)?;
    let (x, mut table) = (shifted(&x, pca.mean()), Vec::new());
    for rank in 1..d {
        // The rivals' row spaces lie near the best one, where a flaw would show.
        let rivals = inputs.experiment(rank, RIVALS).run(|rng| {
            let noise = Normal::new(0.0, rng.random_range(0.1..1.0)).sample(d, rank, rng)?;
            let basis = qr_basis(pca.components().subrows(0, rank).transpose() + noise);
            Ok(error_within(&x, basis.as_ref()))
        })?;
        let theorem = best_rank_approximation(&x, rank)?.error;
        table.push(json!({
            "theorem": theorem,
            "pca": (&x - reconstruction(&x, rank)?).norm_l2(),
            "rivals": rivals,
        }));
    }
    sheet.show("table", table);
    sheet.show("shape", SHAPE);
    Ok(())
}

fn reconstruction(x: &Mat<f64>, rank: usize) -> Result<Mat<f64>> {
    let model = Pca::new(rank).fit(x)?;
    Ok(model.inverse_transform(&model.transform(x)?)?)
}

/// The least error of any matrix whose rows lie in the span of these orthonormal columns.
fn error_within(x: &Mat<f64>, basis: MatRef<'_, f64>) -> f64 {
    (x - x * basis * basis.transpose()).norm_l2()
}
