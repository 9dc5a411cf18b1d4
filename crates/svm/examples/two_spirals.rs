//! Two spirals, which no line can part but an RBF kernel can. It draws the boundary as text.

use mercer_svm::prelude::*;

fn main() -> Result<(), Error> {
    let x = Mat::from_fn(200, 2, |row, column| {
        let (radius, side) = (0.1 + row as f64 / 220.0, [1.0, -1.0][row % 2]);
        let (sin, cos) = (9.0 * radius).sin_cos();
        side * radius * [cos, sin][column]
    });
    let y = ['#', '.'].repeat(100);

    let line = Svc::new(Kernel::linear()).fit(&x, &y)?;
    let curve = Svc::new(Kernel::rbf(10.0)).c(100.0).fit(&x, &y)?;
    for (name, model) in [("linear", &line), ("RBF", &curve)] {
        let accuracy = metrics::accuracy(&y, &model.predict(&x)?)?;
        let support = model.machines()[0].support().len();
        println!("{name}: training accuracy {accuracy:.2}, {support} support vectors");
    }

    for step in 0..=20 {
        let height = 1.0 - f64::from(step) / 10.0;
        let across = Mat::from_fn(51, 2, |row, column| [row as f64 / 25.0 - 1.0, height][column]);
        println!("{}", String::from_iter(curve.predict(&across)?));
    }
    Ok(())
}
