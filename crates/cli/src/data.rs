//! The flags that describe the data.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use mercer_core::{Error, Result};
use mercer_tables::{Missing, Table};
use mercer_workflow::{Piece, Preparation, Roles};

use crate::inputs::Inputs;
use crate::reading::ReadingFlags;

/// What `fit`, `cv` and `summarize` learn from.
#[derive(Args)]
pub(crate) struct TrainingFlags {
    #[command(flatten)]
    pub(crate) flags: DataFlags,
    /// Leave out the rows that lack a target or a weight, whatever --missing does about features
    #[arg(long, help_heading = "Data")]
    pub(crate) drop_unlabelled: bool,
    #[command(flatten)]
    pub(crate) file: DataFile,
}

#[derive(Args)]
#[command(next_help_heading = "Data")]
pub(crate) struct DataFlags {
    /// The column to predict; ols, ridge, lasso and the smoothers take several, with commas
    #[arg(long, value_name = "COLUMN", value_delimiter = ',')]
    target: Option<Vec<String>>,
    /// A file of what to predict, with a row for each row of the data
    #[arg(long, value_name = "FILE", conflicts_with = "target")]
    target_file: Option<PathBuf>,
    /// The column that says how many times each row counts
    #[arg(long, value_name = "COLUMN")]
    weights: Option<String>,
    /// Use only these columns as features
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    columns: Vec<String>,
    /// Leave these columns out
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "columns")]
    drop: Vec<String>,
    /// Take these columns as categories, whatever they look like
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    categorical: Vec<String>,
    /// Replace the features by their monomials of degree 1 to N
    #[arg(long, value_name = "N")]
    poly: Option<u32>,
    /// Standardise each feature, after --poly
    #[arg(long)]
    scale: bool,
    /// Drop the rows with missing cells, or fill the cells with their column's mean
    #[arg(long, value_name = "HOW")]
    missing: Option<MissingFlag>,
}

impl DataFlags {
    pub(crate) fn roles(&self, inputs: &mut Inputs) -> Result<Roles> {
        Ok(Roles {
            target: inputs.target(self.target_file.as_deref(), self.target.as_deref())?,
            weights: self.weights.clone(),
            columns: self.columns.clone(),
            drop: self.drop.clone(),
            categorical: self.categorical.clone(),
        })
    }

    pub(crate) fn preparation(&self) -> Preparation {
        Preparation {
            missing: self.missing.map(Into::into).unwrap_or_default(),
            poly: self.poly,
            scale: self.scale,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum MissingFlag {
    Drop,
    Mean,
}

impl From<MissingFlag> for Missing {
    fn from(flag: MissingFlag) -> Self {
        match flag {
            MissingFlag::Drop => Self::Drop,
            MissingFlag::Mean => Self::Mean,
        }
    }
}

// clap leaves the group of a struct that flattens another empty, and so never finds an optional one.
#[derive(Args)]
#[group(args = ["data"])]
pub(crate) struct DataFile {
    /// A row per sample, as CSV or other text, .xlsx, Parquet, .npy or LIBSVM; - is standard input
    #[arg(value_name = "DATA", help_heading = None)]
    pub(crate) data: PathBuf,
    #[command(flatten)]
    reading: ReadingFlags,
}

impl DataFile {
    pub(crate) fn read(&self, inputs: &mut Inputs) -> Result<Table> {
        if Piece::is_at(&self.data) {
            return Err(Error::Input(format!(
                "{} is a summary, and this command needs rows; only `mercer fit` takes summaries",
                self.data.display()
            )));
        }
        inputs.read(&self.data, |path| Table::read_as(path, &self.reading.reading()))
    }
}
