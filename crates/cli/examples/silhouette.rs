//! The Euclidean silhouette score of some clusters, as JSON: `silhouette DATA LABELS`.

use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use mercer_clustering::{Metric, Result, silhouette_score};
use mercer_tables::{Coding, Encoding, Header, Levels, Selection, Table};
use serde_json::json;

#[derive(Parser)]
struct Files {
    /// A CSV or .npy file with a row per sample
    data: PathBuf,
    /// A file with each row's cluster
    labels: PathBuf,
}

fn main() -> Result<()> {
    let files = Files::parse();
    let data = Table::read(&files.data, Header::Expected)?;
    let labels = Table::read(&files.labels, Header::Optional)?;

    let start = Instant::now();
    let (columns, rows) = (Vec::from_iter(data.columns()), Selection::All(data.len()));
    let x = Encoding::learn(&data, &columns, &[], &rows, Coding::Full)?.encode(&data, &rows)?;
    let (_, clusters) = Levels::of_target(labels.beside(&data)?, &rows, false)?;
    let score = silhouette_score(x.rows(), &clusters, Metric::Euclidean)?;
    let seconds = json!({ "compute": start.elapsed().as_secs_f64() });
    println!("{}", json!({ "value": score, "seconds": seconds }));
    Ok(())
}
