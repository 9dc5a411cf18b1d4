//! The machines against their optimality conditions, a general QP solver, and awkward data.

mod behaviour;
mod conditioning;
mod optimality;
mod reference;
