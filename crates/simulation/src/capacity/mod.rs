//! Which labellings a class of classifiers can give, and what that says of its VC dimension.
//!
//! Everything here takes a [`Labeller`]: a function that says whether it can reproduce a labelling.
//!
//! | learner | reproduces a labelling if |
//! |---|---|
//! | [`hyperplanes`] | it is linearly separable, which is decided exactly |
//! | [`hyperplanes_after`] | it is so after a feature map |
//! | [`fitting`] | an estimator trained on it predicts it without an error |
//! | any closure | it says so |
//!
//! ```
//! use mercer_simulation::capacity::*;
//!
//! assert!(shatters(hyperplanes, &regular_polygon(3)?)?);
//! let square = Labellings::of(hyperplanes, &regular_polygon(4)?)?;
//! assert_eq!(square.count(), 14);
//! assert!(square.missed().eq([[true, false, true, false], [false, true, false, true]]));
//! # Ok::<(), mercer_simulation::Error>(())
//! ```

mod dimension;
mod labeller;
mod labellings;
mod polygon;

pub use dimension::{Round, VcEstimate, VcSearch};
pub use labeller::{Labeller, fitting, hyperplanes, hyperplanes_after};
pub use labellings::{Labellings, shatters};
pub use mercer_linalg_utils::{AffineMap, Separator};
pub use polygon::regular_polygon;
