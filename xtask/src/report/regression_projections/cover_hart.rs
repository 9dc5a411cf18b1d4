use crate::report::prelude::*;

pub(super) const CLASSES: [usize; 3] = [2, 3, 10];
pub(super) const BAYES_ERROR: f64 = 0.1;
const DRAWS: usize = 10_000;

pub(super) fn upper_bound(classes: usize, bayes: f64) -> f64 {
    bayes * (2.0 - bayes / guessing(classes))
}

/// The error of a blind guess, `(M − 1)/M`.
pub(super) fn guessing(classes: usize) -> f64 {
    1.0 - 1.0 / classes as f64
}

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    sheet.exact("upper_bound", CLASSES.map(|classes| upper_bound(classes, BAYES_ERROR)));
    let mut table = Vec::new();
    for classes in CLASSES {
        // Powers of uniform weights give class probabilities from nearly equal to nearly certain.
        let errors = inputs.experiment(classes, DRAWS).run(|rng| {
            let power = rng.random_range(0.0..12.0);
            let eta = faer::Col::from_fn(classes, |_| rng.random::<f64>().powf(power));
            let eta = &eta / eta.sum();
            Ok((1.0 - eta.norm_max(), 1.0 - eta.squared_norm_l2()))
        })?;
        let outside =
            |(r, e): &&(f64, f64)| *e < r - 1e-12 || *e > upper_bound(classes, *r) + 1e-12;
        table.push(json!({
            "classes": classes,
            "outside": errors.iter().filter(outside).count(),
            "worst": errors.iter().map(|(r, _)| *r).fold(0.0, f64::max),
            "guessing": guessing(classes),
        }));
    }
    sheet.show("table", table);
    sheet.show("draws", DRAWS);
    sheet.show("bayes", BAYES_ERROR);
    Ok(())
}
