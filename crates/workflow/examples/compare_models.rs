//! Cross-validates three classifiers, on the same folds of a table of two rings.

use std::io::Cursor;

use mercer_core::Result;
use mercer_tables::{Missing, Reading, Table};
use mercer_workflow::{
    Candidate, Dataset, Estimator, Folding, Metric, Order, Preparation, Roles, Target,
    cross_validate,
};

const MODELS: [(&str, &str); 3] = [("lda", ""), ("knn", "--k 3"), ("svc", "--c 10")];

fn rings() -> Result<Table> {
    let line = |step: u32| {
        let (ring, radius) = if step.is_multiple_of(2) { ("inner", 1.0) } else { ("outer", 2.0) };
        let (sin, cos) = f64::from(step).sin_cos();
        format!("{},{},{ring}\n", radius * cos, radius * sin)
    };
    let text = format!("x,y,ring\n{}", String::from_iter((0..100).map(line)));
    Table::read_from("rings.csv", Cursor::new(text), &Reading::default())
}

fn main() -> Result<()> {
    let table = rings()?;
    let roles = Roles { target: Some(Target::Columns(vec!["ring".into()])), ..Roles::default() };
    let folding = Folding { folds: 5, seed: 0, order: Order::Shuffled };
    let folds = folding.deal(&Dataset::new(&table, &roles)?, Missing::Refuse, true)?;

    let parse = |(model, flags): (&str, &str)| Estimator::parse(model, flags.split_whitespace(), 0);
    let estimators: Vec<_> = MODELS.into_iter().map(parse).collect::<Result<_>>()?;
    let preparation = Preparation { scale: true, ..Preparation::default() };
    let candidates =
        Vec::from_iter(estimators.iter().map(|estimator| Candidate { estimator, preparation }));

    let outcomes = cross_validate(&candidates, &folds.data, &folds.splits, &|| ());
    for ((model, flags), outcome) in MODELS.into_iter().zip(outcomes) {
        let accuracy = outcome?.mean(Metric::Accuracy).expect("a classifier has one");
        println!("{model} {flags:6}  accuracy {accuracy:.2}");
    }
    Ok(())
}
