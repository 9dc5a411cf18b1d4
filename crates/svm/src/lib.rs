#![doc = include_str!("../README.md")]

mod decomposition;
mod interior_point;
mod machine;
mod machines;
mod nu;
mod one_class;
mod precomputed;
mod primal;
mod problem;
mod settings;
mod solve;
mod source;
mod svc;
mod svr;
mod training;
mod vertex;

pub use exports::*;
pub use mercer_core::{Error, Result, faer};
pub use mercer_kernels::Expansion;

/// What both the root and the prelude offer.
mod exports {
    pub use crate::machine::{Machine, joint_support};
    pub use crate::one_class::{OneClass, OneClassModel};
    pub use crate::svc::{ClassWeights, Svc, SvcModel};
    pub use crate::svr::{Svr, SvrModel};
    pub use mercer_core::metrics;
    pub use mercer_kernels::Kernel;
}

/// The estimators, with the traits and the types that their signatures name.
pub mod prelude {
    pub use mercer_core::prelude::*;

    pub use crate::exports::*;
}
