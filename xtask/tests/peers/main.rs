//! Every estimator of the libraries, against other libraries' answers and on hostile data.

mod hostile;
mod problem;
mod reference;

mod prelude {
    pub(crate) use mercer_clustering::prelude::*;
    pub(crate) use mercer_dimred::prelude::*;
    pub(crate) use mercer_estimators::Result;
    pub(crate) use mercer_estimators::prelude::*;
    pub(crate) use mercer_kernels::prelude::*;
    pub(crate) use mercer_simulation::prelude::*;
    pub(crate) use mercer_svm::prelude::*;

    pub(crate) use crate::problem::{Problem, cells, column, difference, numbers};
}
