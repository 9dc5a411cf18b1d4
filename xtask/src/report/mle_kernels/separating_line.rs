use mercer_kernels::Kernel;

use super::machines::{Machine, phi, phi_with, read};
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (x, classes) = read(inputs)?;
    let features = phi(&x);
    let line_through = |rows: &Mat<f64>| Machine::hard(Kernel::linear(), rows, &classes);
    sheet.exact("transformed_points", rows(&features));
    sheet.show("points", rows(&x));
    sheet.show("classes", &classes);
    sheet.show("separable_as_given", line_through(&x)?.is_some());
    sheet.show("separable_with_plus", line_through(&phi_with(&x, 4.0))?.is_some());

    let machine = line_through(&features)?;
    sheet.show("separable", machine.is_some());
    let Some(machine) = machine else { return Ok(()) };
    let w = machine.w();
    sheet.solved("w_b_margin", [w[0], w[1], machine.b, machine.margin]);

    // Each class's α, scaled to add up to 1, picks the point of its hull nearest to the other's.
    let half = machine.alphas.iter().sum::<f64>() / 2.0;
    let weights = Mat::from_fn(2, classes.len(), |class, i| {
        if classes[i] == class { machine.alphas[i] / half } else { 0.0 }
    });
    let nearest = &weights * &features;
    sheet.show("hull_weights", rows(&weights));
    sheet.show(
        "names",
        (1..=classes.len()).map(|i| format!(r"\phi(x_{{{i}}})")).collect::<Vec<_>>(),
    );
    sheet.show("nearest", rows(&nearest));
    sheet.show("hull_distance", (nearest.row(1) - nearest.row(0)).norm_l2());

    let grid = grid_around(&features, [0.14; 4]);
    let plot = machine.plot(Plot::plane("φ₁", "φ₂"), &features, &grid, Mat::clone)?;
    let gap = Series::line(points(&nearest)).color(Color::Green);
    sheet.figure("separating-line", plot.with(gap));
    Ok(())
}
