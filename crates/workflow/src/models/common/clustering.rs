//! The flags that all searches for k clusters have.

use clap::Args;
use mercer_core::{Error, Result};

#[derive(Args)]
pub(crate) struct ClusterFlags {
    /// The number of clusters
    #[arg(short, long, required = true)]
    k: Option<usize>,
    /// Keep the best of this many runs [default: 10; klines 30; mixture 5]
    #[arg(long, value_name = "N")]
    pub(crate) restarts: Option<usize>,
    /// Stop after this many iterations, converged or not
    #[arg(long, value_name = "N")]
    pub(crate) max_iter: Option<usize>,
}

impl ClusterFlags {
    /// Only `cv --grid` gets this far without one.
    pub(crate) fn k(&self) -> Result<usize> {
        self.k.ok_or_else(|| Error::Input("this model needs --k, or --grid k=A,B,C".into()))
    }
}
