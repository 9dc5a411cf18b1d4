use mercer_clustering::KMeans;

use crate::report::prelude::*;

/// One iteration: an assignment, then the means of its clusters and the objective about them.
pub(super) struct Iteration {
    pub labels: Vec<usize>,
    pub centers: Mat<f64>,
    pub objective: f64,
}

/// The iterations of k-means, up to the last that moves a point.
pub(super) struct Run(pub Vec<Iteration>);

impl Run {
    pub(super) fn from(x: &Mat<f64>, start: &Mat<f64>) -> Result<Self> {
        let trace = Trace::default();
        let kmeans = KMeans::new(start.nrows()).init(start);
        kmeans.fit_with(x.into(), &(), Context::default().observer(&trace))?;
        let mut steps = trace.into_steps();
        steps.dedup_by(|later, earlier| later.labels == earlier.labels);
        let iterations = steps.into_iter().filter_map(|step| {
            let (labels, objective) = (step.labels, step.objective);
            Some(Iteration { labels, centers: step.parameters?, objective })
        });
        Ok(Self(iterations.collect()))
    }

    /// Iteration `t`, from 1. Those after the last repeat it.
    pub(super) fn after(&self, t: usize) -> &Iteration {
        &self.0[t.min(self.0.len()) - 1]
    }

    pub(super) fn last(&self) -> &Iteration {
        self.after(self.0.len())
    }
}
