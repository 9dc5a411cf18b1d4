use mercer_kernels::Kernel;

use super::machines::{Machine, phi, read};
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (x, classes) = read(inputs)?;
    let machine = Machine::hard(Kernel::linear(), &phi(&x), &classes)?;
    sheet.show("separable", machine.is_some());
    let Some(machine) = machine else { return Ok(()) };
    sheet.solved("alphas", &machine.alphas);
    sheet.exact("support_vectors", machine.support_of(&machine.alphas));
    sheet.exact("training_errors", machine.errors());
    sheet.show("on_margin", machine.on_margin());
    sheet.show("freedom", machine.free_directions()?.len());
    sheet.show("features", rows(&machine.features));
    sheet.show("values", &machine.values);
    sheet.show("w", machine.w());
    sheet.show("balance", machine.alphas.iter().zip(&machine.y).map(|(a, y)| a * y).sum::<f64>());
    sheet.show("y", &machine.y);
    Ok(())
}
