//! Learns an encoding from one table, and applies it to another that is saved in another way.

use mercer_core::{Result, Weights};
use mercer_tables::{Coding, Encoding, Reading, Selection, Table};

const TRAINING: &str = "mass,soil\n1.5,clay\n2.5,sand\n5,clay\n";

/// Semicolons, decimal commas, another order, a further column and a missing cell.
const NEW: &str = "field;soil;mass\nnorth;sand;4,25\nsouth;clay;NA\n";

fn main() -> Result<()> {
    let training = Table::read_from("training.csv", TRAINING.as_bytes(), &Reading::default())?;
    let (columns, rows) = (Vec::from_iter(training.columns()), Selection::All(training.len()));
    let encoding = Encoding::learn(&training, &columns, &[], &rows, Coding::Full)?;
    let encoding = encoding.with_means(&training, &rows, Weights(None))?;

    let new = Table::read_from("new.csv", NEW.as_bytes(), &Reading::default())?;
    let encoded = encoding.encode(&new, &Selection::All(new.len()))?;
    println!("{:?}", encoding.features());
    for row in 0..new.len() {
        println!("{:?}", encoded.rows().row(row));
    }
    Ok(())
}
