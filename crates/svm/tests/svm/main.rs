//! The machines against their optimality conditions, a general QP solver, and awkward data.

mod behaviour;
mod conditioning;
mod many_rows;
mod nu;
mod optimality;
mod precomputed;
mod reference;
