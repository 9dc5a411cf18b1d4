//! An estimator of your own: the classifier that predicts the class whose mean is nearest.

use mercer_core::metrics::accuracy;
use mercer_core::prelude::*;
use mercer_core::{Classes, Result, Sample, check, members};

struct NearestMean;

struct NearestMeanModel<L> {
    classes: Vec<L>,
    /// A row for each class.
    means: Mat<f64>,
}

impl<L: PartialOrd + Clone> Fit<[L]> for NearestMean {
    type Model = NearestMeanModel<L>;

    fn fit_with(&self, x: Rows<'_>, y: &[L], context: Context<'_>) -> Result<Self::Model> {
        // This checks the values and the weights, and leaves out rows of weight 0.
        let sample = Sample::new(x, context)?;
        let (rows, weights) = (sample.rows(), sample.weights());
        let Classes { names, codes } = Classes::to_tell_apart(&sample.keep("labels", y)?)?;
        let members = members(&codes, names.len());
        let means = Mat::from_fn(names.len(), rows.width(), |class, j| {
            let sum: f64 = members[class].iter().map(|&i| weights.of(i) * rows.value(i, j)).sum();
            sum / members[class].iter().map(|&i| weights.of(i)).sum::<f64>()
        });
        Ok(NearestMeanModel { classes: names, means })
    }
}

impl<L: Clone> Predict for NearestMeanModel<L> {
    type Output = L;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<L>> {
        let x = x.into();
        check::queries(x, self.means.ncols())?;
        let nearest = |i| {
            let distance = |class| -> f64 {
                (0..x.width()).map(|j| (x.value(i, j) - self.means[(class, j)]).powi(2)).sum()
            };
            let nearer = |a, b| if distance(b) < distance(a) { b } else { a };
            self.classes[(1..self.classes.len()).fold(0, nearer)].clone()
        };
        Ok((0..x.len()).map(nearest).collect())
    }
}

fn main() -> Result<()> {
    let x = mat![[1.0, 1.0], [2.0, 1.0], [5.0, 4.0], [6.0, 5.0], [2.5, 2.0]];
    let y = ["moss", "moss", "reed", "reed", "reed"];

    // `fit` and `fit_weighted` come with `Fit`.
    let model = NearestMean.fit(&x, &y)?;
    println!("accuracy: {}", accuracy(&y, &model.predict(&x)?)?);
    let model = NearestMean.fit_weighted(&x, &y, &[1.0, 1.0, 1.0, 1.0, 10.0])?;
    println!("with the last row counted ten times: {}", accuracy(&y, &model.predict(&x)?)?);

    if let Err(error) = model.predict(&mat![[1.0, f64::NAN]]) {
        println!("bad input is refused: {error}");
    }
    Ok(())
}
