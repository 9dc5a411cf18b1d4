//! `cargo xtask gallery`: the manual's figures of every classifier and clusterer on the same toy sets.

mod classifiers;
mod clusterers;
mod sets;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use mercer_document::{Axis, Figure, Plot, Series};
use mercer_simulation::faer::Mat;
use sets::ToySet;

use crate::in_workspace;
use crate::plots::{gathered, points};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder of the figures
    #[arg(long, value_name = "DIR", default_value_os_t = in_workspace("docs/figures"))]
    out: PathBuf,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let overview = vec![
        classifiers::qda(ToySet::Blobs)?,
        classifiers::svm(ToySet::Moons)?,
        clusterers::mixture(ToySet::Stripes)?,
        clusterers::kernel_kmeans(ToySet::Rings)?,
    ];
    for (name, panels) in [
        ("overview.svg", overview),
        ("classifiers.svg", on_every_set(&classifiers::ALL)?),
        ("clusterers.svg", on_every_set(&clusterers::ALL)?),
    ] {
        let (path, svg) = (args.out.join(name), Figure::panels(ToySet::ALL.len(), panels).svg()?);
        fs::write(&path, svg.as_str())
            .with_context(|| format!("cannot write {}", path.display()))?;
        eprintln!("wrote {}", path.display());
    }
    Ok(())
}

/// A row of panels for each method.
fn on_every_set(methods: &[fn(ToySet) -> Result<Plot>]) -> Result<Vec<Plot>> {
    methods.iter().flat_map(|method| ToySet::ALL.map(method)).collect()
}

fn panel(title: String) -> Plot {
    let (across, up) = sets::WINDOW;
    Plot::plane(Axis::linear("").limits(across), Axis::linear("").limits(up)).bare().title(title)
}

/// The rows, in a look for each label. Looks go by first appearance, so a cluster that matches a
/// class has that class's, whatever its number.
fn groups(x: &Mat<f64>, labels: &[usize]) -> Vec<Series> {
    let groups = gathered(labels.iter().zip(points(x))).into_iter().enumerate();
    groups.map(|(look, (_, members))| Series::markers(members).class(look).radius(2.0)).collect()
}
