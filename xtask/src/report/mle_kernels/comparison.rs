use mercer_kernels::Kernel;

use super::kernel_machine::polynomial;
use super::machines::{Machine, ZERO, kernel, phi, read, window};
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (x, classes) = read(inputs)?;
    let linear = Machine::hard(Kernel::linear(), &phi(&x), &classes)?;
    let quadratic = Machine::hard(kernel(), &x, &classes)?;
    sheet.show("separable", [linear.is_some(), quadratic.is_some()]);
    let (Some(linear), Some(quadratic)) = (linear, quadratic) else { return Ok(()) };

    // w₁(2x₂² − 4x₁ + 1) + w₂(x₁² − 2x₂ − 3) + b, multiplied out.
    let (w, b) = (linear.w(), linear.b);
    let of_linear = [w[0] - 3.0 * w[1] + b, -4.0 * w[0], -2.0 * w[1], w[1], 2.0 * w[0], 0.0];
    let weights = of_linear.iter().zip(quadratic.monomials()).map(|(c, (_, factor))| c / factor);
    let norm = weights.skip(1).fold(0.0, f64::hypot);
    sheet.solved("margins", [linear.margin, quadratic.margin, 1.0 / norm]);
    let polynomials = [of_linear, polynomial(&quadratic)];
    sheet.show("polynomials", polynomials);
    sheet.show("conics", polynomials.map(conic));
    sheet.show("on_margin", [linear.on_margin(), quadratic.on_margin()]);
    sheet.show("errors", [linear.errors(), quadratic.errors()]);
    sheet.show("n", classes.len());

    let shrunk = Machine::fit(Kernel::linear(), f64::INFINITY, &(phi(&x) * 0.1), &classes)?;
    sheet.show("shrunk_margin", shrunk.margin);
    let by_linear = missed(Kernel::linear(), &phi(&x), &classes, linear.on_margin())?;
    let by_quadratic = missed(kernel(), &x, &classes, quadratic.on_margin())?;
    sheet.exact("missed_when_left_out", [by_linear, by_quadratic]);

    let (grid, plane) = (window(&x), |title| Plot::plane("x₁", "x₂").title(title));
    let plots = [
        linear.plot(plane("(c) the chosen features"), &x, &grid, phi)?,
        quadratic.plot(plane("(d) the kernel"), &x, &grid, Mat::clone)?,
    ];
    sheet.figure("two-boundaries", Figure::panels(2, plots));
    Ok(())
}

/// The kind of curve on which a quadratic is zero, from its discriminant.
fn conic([_, a, b, aa, bb, ab]: [f64; 6]) -> &'static str {
    let size = aa.abs() + bb.abs() + ab.abs();
    match (ab * ab - 4.0 * aa * bb) / (size * size) {
        _ if size < 1e-6 * (a.abs() + b.abs()) => "a line",
        ..-1e-6 => "an ellipse",
        1e-6.. => "a hyperbola",
        _ => "a parabola",
    }
}

/// How many rows a machine fitted to all the others gets wrong. Only rows on the margin can be.
fn missed(kernel: Kernel, x: &Mat<f64>, classes: &[usize], on_margin: Vec<usize>) -> Result<usize> {
    let is_missed = |row: usize| {
        let others: Vec<usize> = (0..classes.len()).filter(|&i| i != row).collect();
        let rest = Mat::from_fn(others.len(), 2, |i, j| x[(others[i], j)]);
        let labels: Vec<usize> = others.iter().map(|&i| classes[i]).collect();
        if !labels.contains(&classes[row]) {
            return Ok(true);
        }
        let f = Machine::fit(kernel.clone(), f64::INFINITY, &rest, &labels)?.f(x)?[row];
        Ok([-f, f][classes[row]] < ZERO)
    };
    on_margin.into_iter().map(|number| is_missed(number - 1).map(usize::from)).sum()
}
