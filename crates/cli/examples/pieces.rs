//! One regression from several files, none of which need be in memory, or on a machine, with another:
//! `pieces --target COLUMN FILE…`. The files have the same numeric columns, in any order.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use clap::Parser;
use mercer_estimators::prelude::{Context, DataSummary, Ols};
use mercer_tables::{Coding, Encoding, Header, Selection, Table};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Parser)]
struct Arguments {
    /// The column to predict
    #[arg(long)]
    target: String,
    /// The data, in any number of pieces
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

fn main() -> Result<()> {
    let Arguments { target, files } = Arguments::parse();
    let (features, folder) = (features_of(&files[0], &target)?, tempfile::tempdir()?);

    // Wherever a piece is: summarise it, and save the summary.
    let mut saved = Vec::new();
    for (number, file) in files.iter().enumerate() {
        let table = Table::read(file, Header::Expected)?;
        let rows = Selection::All(table.len());
        let (x, y) = (features.encode(&table, &rows)?, table.column(&target)?.numbers(&rows)?);
        let summary = DataSummary::with_target(x.rows(), &y, Context::default())?;
        let (path, json) =
            (folder.path().join(format!("{number}.json")), serde_json::to_vec(&summary)?);
        println!("{}: {} rows in {} bytes", file.display(), summary.rows(), json.len());
        fs::write(&path, json)?;
        saved.push(path);
    }

    // Anywhere else: load the summaries, merge them, and fit.
    let load = |path| -> Result<DataSummary> { Ok(serde_json::from_slice(&fs::read(path)?)?) };
    let mut whole = load(&saved[0])?;
    for path in &saved[1..] {
        whole = whole.merge(load(path)?)?;
    }
    println!("\n{}", Ols::new().fit_summary(&whole)?.summary().named(&features.features()));
    Ok(())
}

/// The columns beside the target, to be found by name in every piece.
fn features_of(file: &Path, target: &str) -> Result<Encoding> {
    let table = Table::read(file, Header::Expected)?;
    let target = table.column(target)?;
    let columns = Vec::from_iter(table.columns().filter(|&column| column != target));
    Ok(Encoding::learn(&table, &columns, &[], &Selection::All(table.len()), Coding::Reference)?)
}
