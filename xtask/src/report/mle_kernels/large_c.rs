use mercer_kernels::Kernel;

use super::machines::{Machine, phi, read};
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (x, classes) = read(inputs)?;
    let features = phi(&x);
    let hard = Machine::hard(Kernel::linear(), &features, &classes)?;
    sheet.show("separable", hard.is_some());
    let Some(hard) = hard else { return Ok(()) };
    let threshold = hard.largest_alpha();
    sheet.solved("least_sufficient_c", threshold);

    let mut table = Vec::new();
    for c in [0.1, 0.5, 0.9, 1.1, 10.0, 1e6].map(|multiple| multiple * threshold) {
        let soft = Machine::fit(Kernel::linear(), c, &features, &classes)?;
        let slack = |(y, f): (&f64, &f64)| (1.0 - y * f).max(0.0);
        table.push(json!({
            "c": c, "w": soft.w(), "b": soft.b, "largest_alpha": soft.largest_alpha(),
            "slack": soft.y.iter().zip(&soft.values).map(slack).sum::<f64>(), "errors": soft.errors(),
        }));
    }
    sheet.show("table", table);
    Ok(())
}
