use mercer_clustering::{MeanShift, MeanShiftModel};
use mercer_core::faer::MatRef;
use mercer_kernels::Bandwidth;

use super::common::kernel::bandwidth;
use super::common::prelude::*;

pub(super) type Fitted = MeanShiftModel;

/// Clusters by the modes of the kernel density; predicts the mode that a row climbs to
#[derive(Args)]
#[command(after_help = "Example:\n  mercer fit mean-shift data.csv --scale --bandwidth 0.5")]
pub(super) struct MeanShiftFlags {
    /// The Gaussian's standard deviation, `rule`, or `loo` for leave-one-out [default: rule]
    #[arg(long, value_name = "H", value_parser = mode_bandwidth)]
    bandwidth: Option<Bandwidth>,
}

impl Flags for MeanShiftFlags {
    fn estimator(&self, _: &mut Setup<'_>) -> Result<Estimator> {
        Ok(Estimator::unsupervised(given!(MeanShift::new(), self => bandwidth), Model::MeanShift))
    }
}

/// For finding modes, the rule is the one for the density's gradient.
fn mode_bandwidth(text: &str) -> Result<Bandwidth, &'static str> {
    if text == "rule" { Ok(Bandwidth::GradientRule) } else { bandwidth(text) }
}

impl Predictor for Fitted {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        self.predict(x).map(clusters)
    }

    fn reported_points(&self) -> Option<MatRef<'_, f64>> {
        Some(self.centers())
    }

    fn facts(&self, origin: Origin<'_>) -> Facts {
        Facts::default()
            .with("bandwidth", self.density().bandwidth())
            .with("centers", origin.units.points(self.centers()))
            .with_ending(self.ending())
    }

    /// Regions would take a climb from every point of the picture.
    fn portrait(&self) -> Portrait {
        Portrait::RowsOnly
    }
}
