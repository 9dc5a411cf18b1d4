use super::machines::{Machine, kernel, read};
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (x, classes) = read(inputs)?;
    let machine = Machine::hard(kernel(), &x, &classes)?;
    sheet.show("separable", machine.is_some());
    let Some(machine) = machine else { return Ok(()) };
    sheet.solved("decision_polynomial", polynomial(&machine));
    sheet.solved("decision_values", &machine.values);
    sheet.exact("on_margin", machine.on_margin());
    sheet.exact("training_errors", machine.errors());
    if let [a1, a2, a3, a4, a5, a6, a7] = machine.alphas[..] {
        let sum = machine.alphas.iter().sum();
        sheet.solved("alpha_invariants", [a1, a2 + a3, a4, a5 + a6, a7, sum]);
    }
    sheet.show("alphas", &machine.alphas);
    sheet.show("support", machine.support_of(&machine.alphas));
    sheet.show("y", &machine.y);

    let directions = machine.free_directions()?;
    sheet.show("freedom", directions.len());
    if let [direction] = &directions[..] {
        sheet.show("family", family(&machine, direction));
    }
    Ok(())
}

/// The coefficients in f of 1, x₁, x₂, x₁², x₂² and x₁x₂.
pub(super) fn polynomial(machine: &Machine) -> [f64; 6] {
    let w = machine.w();
    let mut coefficients = machine.monomials().map(|(feature, factor)| w[feature] * factor);
    coefficients[0] += machine.b;
    coefficients
}

/// The segment α + t·direction on which no multiplier is negative, and a check of its two ends.
fn family(machine: &Machine, direction: &[f64]) -> serde_json::Value {
    let largest = |a: f64, &b: &f64| if b.abs() > a.abs() + 1e-9 { b } else { a };
    let unit = direction.iter().fold(0.0, largest);
    let direction: Vec<f64> = direction.iter().map(|step| step / unit).collect();
    let terms = || machine.alphas.iter().zip(&direction);
    let end = |sign: f64| {
        let shrinking = terms().filter(|(_, step)| sign * *step < -1e-9);
        let t = sign * shrinking.map(|(alpha, step)| alpha / step.abs()).fold(f64::MAX, f64::min);
        let alphas: Vec<f64> = terms().map(|(alpha, step)| alpha + t * step).collect();
        let changes =
            machine.w_of(&alphas).into_iter().zip(machine.w()).map(|(a, b)| (a - b).abs());
        json!({ "t": t, "support": machine.support_of(&alphas), "change": changes.fold(0.0, f64::max) })
    };
    json!({ "direction": direction, "ends": [end(-1.0), end(1.0)] })
}
