//! The study: from a table, one page that describes it and finds the model that suits it.
//!
//! Each part computes its findings and draws its figures, and the Markdown file beside it puts them
//! into words. The same findings are the study's JSON.

mod bundles;
mod cells;
mod clusters;
mod coefficients;
mod command;
mod components;
mod contest;
mod curve;
mod goal;
mod holdout;
mod leaks;
mod losses;
mod page;
mod prediction;
mod profile;
mod ranking;
mod recipes;
mod scaled;
mod screening;
mod separation;
mod subject;

use std::collections::BTreeMap;
use std::ffi::OsString;

use mercer_core::Result;
use mercer_document::Figure;
use mercer_tables::Table;
use serde::Serialize;
use serde_json::{Value, json};

use self::subject::Subject;
use crate::{Facts, Preparation, Roles};

/// The figures of a page, by the names that its templates call them.
type Figures = BTreeMap<&'static str, Figure>;

/// With fewer different rows than this, no comparison of models means anything.
const FEWEST_ROWS: usize = 10;

/// What to study, and how.
#[derive(Debug, Default)]
pub struct Study {
    /// The data's name, for the title.
    pub name: String,
    /// The words of a `mercer fit` command that name the data, its target and its weights.
    pub source: Vec<OsString>,
    /// What the user said about the columns.
    pub roles: Roles,
    /// What the user asked for. The study always scales, and fills missing cells unless told to drop.
    pub preparation: Preparation,
    /// Whether a target of numbers is a quantity, even if it looks like the codes of classes.
    pub numeric: bool,
    /// The seed of every random choice.
    pub seed: u64,
}

/// Follows a study's work.
pub trait Watcher: Sync {
    /// A stage of this many steps begins.
    fn stage(&self, name: &'static str, steps: usize);

    /// One of them is done.
    fn advance(&self);
}

/// What a study found.
#[derive(Debug)]
pub struct Findings {
    /// The page.
    pub html: String,
    /// Every number behind it.
    pub facts: Facts,
    /// The few that fit a terminal.
    pub summary: Facts,
}

/// A part of a study, or why there is none.
#[derive(Serialize)]
#[serde(untagged)]
enum Part<T> {
    Done(T),
    Stopped { obstacle: String },
}

impl<T> From<Result<T>> for Part<T> {
    fn from(result: Result<T>) -> Self {
        result.map_or_else(|error| Self::Stopped { obstacle: error.to_string() }, Self::Done)
    }
}

impl Study {
    /// Carries out the study. Data that `mercer fit` would refuse as mistyped is an error here too.
    pub fn run(mut self, table: &Table, watcher: &dyn Watcher) -> Result<Findings> {
        watcher.stage("reading the columns", 1);
        let unnamed = screening::unnamed(table, &self.roles)?;
        self.roles.drop.extend(unnamed.clone());
        let mut subject = Subject::new(&self, table, unnamed)?;
        let mut figures = Figures::new();
        let (mut prediction, mut clustering) = (None, None);
        match subject.goal.is_some() {
            true => prediction = Some(prediction::work(&mut subject, watcher, &mut figures)),
            false => clustering = Some(clusters::work(&subject, watcher, &mut figures)),
        }
        watcher.stage("drawing the page", 1);
        let command = match (&prediction, &clustering) {
            (Some(Ok(prediction)), _) => Some(prediction.command.clone()),
            (_, Some(Ok(clustering))) => Some(clustering.command.clone()),
            _ => None,
        };
        let facts = Facts::default()
            .with("rows", subject.rows.len())
            .with("dropped_rows", table.len() - subject.rows.len())
            .with("target", json!(subject.goal))
            .with("preparation", json!(subject.screening))
            .with("columns", json!(profile::work(&subject, &mut figures)?))
            .with("components", json!(Part::from(components::work(&subject, &mut figures))))
            .with("prediction", json!(prediction.map(Part::from)))
            .with("clustering", json!(clustering.map(Part::from)))
            .with("command", command);
        let piped = self.source.first().is_some_and(|data| data == "-");
        let values = facts.clone().with("name", &*self.name).with("piped", piped);
        let values = Value::from(values.with("seed", self.seed));
        let (html, brief) = page::write(&self.name, &values, &figures)?;
        let summary = Facts::default()
            .with("rows", values["rows"].clone())
            .with("dropped_rows", values["dropped_rows"].clone())
            .with_page(brief);
        Ok(Findings { html, facts, summary })
    }
}
