//! Classical statistical estimators.
//!
//! ```
//! use mercer_estimators::prelude::*;
//!
//! let model = Gaussian::new().fit(&mat![[1.0], [2.0], [6.0]])?;
//! assert_eq!(model.mean(), [3.0]);
//! # Ok::<(), Error>(())
//! ```

mod gaussian;

pub use gaussian::{Divisor, Gaussian, GaussianModel};
pub use mercer_core::{Error, Result, faer};

/// The estimators, with the traits and the types that their signatures name.
pub mod prelude {
    pub use mercer_core::prelude::*;

    pub use crate::{Divisor, Gaussian, GaussianModel};
}
