//! The bootstrap standard errors of a polynomial's coefficients, as JSON: `bootstrap X Y`.

use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use mercer_estimators::prelude::*;
use mercer_simulation::Result;
use mercer_simulation::prelude::*;
use mercer_tables::{Coding, Encoding, Header, Selection, Table};
use serde_json::json;

#[derive(Parser)]
struct Flags {
    /// A file with a row per sample
    x: PathBuf,
    /// A file with each row's target
    y: PathBuf,
    #[arg(long, default_value_t = 3)]
    degree: u32,
    #[arg(long, default_value_t = 10_000)]
    resamples: usize,
}

fn numbers(table: &Table) -> Result<Mat<f64>> {
    let (columns, rows) = (Vec::from_iter(table.columns()), Selection::All(table.len()));
    let array = Encoding::learn(table, &columns, &[], &rows, Coding::Full)?.encode(table, &rows)?;
    Ok(Mat::from_fn(table.len(), array.rows().width(), |i, j| array.rows().value(i, j)))
}

fn main() -> Result<()> {
    let flags = Flags::parse();
    let (x, y) =
        (Table::read(&flags.x, Header::Optional)?, Table::read(&flags.y, Header::Optional)?);

    let start = Instant::now();
    let (x, y) = (numbers(&x)?, numbers(&y)?);
    // Monomials learn nothing from the rows, so they are taken once.
    let powers = PolynomialFeatures::new(flags.degree).fit(&x)?.transform(&x)?;
    let keep = |model: OlsModel| Ok(model.coefficients().to_vec());
    let refits = Bootstrap::new(flags.resamples).refit_pairs(
        &Ols::new(),
        &powers,
        y.col_as_slice(0),
        keep,
    )?;
    let error = |column: usize| Distribution::new(refits.map(|fit| fit[column]))?.standard_error();
    let errors = (0..powers.ncols()).map(error).collect::<Result<Vec<_>>>()?;
    let seconds = json!({ "compute": start.elapsed().as_secs_f64() });
    println!("{}", json!({ "value": errors, "seconds": seconds }));
    Ok(())
}
