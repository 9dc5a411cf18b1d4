//! From pieces to a pipeline: their features are lined up by name, and their summaries merged.

use std::collections::HashMap;

use mercer_core::{Error, Result};
use mercer_dimred::Standardize;
use mercer_tables::{Coding, Encoding, Missing};

use super::{Merged, Piece, Summaries};
use crate::steps::Steps;
use crate::{Estimator, Pipeline, Question};

impl Pipeline {
    /// Fits to all the rows that some pieces stand for. Each has a name, such as its file's, for errors.
    pub fn fit_pieces(
        estimator: &Estimator,
        pieces: &[(String, Piece)],
        scale: bool,
    ) -> Result<Self> {
        let ((_, first), rest) = pieces.split_first().ok_or(Error::Empty("pieces"))?;
        let mut merged = Merged::new(pieces, estimator.coding)?;
        let model =
            merged.fit(estimator, scale).map_err(|error| merged.steps.name_columns(error))?;

        let records = rest.iter().map(|(_, piece)| &piece.training);
        let mut training = first.training.joined(records);
        if model.predictor().main_question() == Question::Projection {
            training.targets.clear();
        }
        let drops = pieces.iter().any(|(_, piece)| piece.missing == Missing::Drop);
        let missing = if drops { Missing::Drop } else { Missing::Refuse };
        Ok(Self { missing, steps: merged.steps, model, training })
    }
}

impl Merged {
    fn new(pieces: &[(String, Piece)], coding: Coding) -> Result<Self> {
        let (first, rest) = (&pieces[0].1, &pieces[1..]);
        let mismatch = |name: &str, cause: Error| {
            Error::Input(format!("{name} does not match the summaries before it: {cause}"))
        };
        let declared = Vec::from_iter(pieces.iter().flat_map(|(_, it)| it.categorical.clone()));
        let mut encoding = first.steps.encoding.clone();
        for (name, piece) in rest {
            let union = first
                .check_alike(piece)
                .and_then(|()| encoding.union(&piece.steps.encoding, &declared));
            encoding = union.map_err(|cause| mismatch(name, cause))?;
        }
        let steps = Steps { encoding: encoding.coded(coding)?, ..first.steps.clone() };

        let (features, target) =
            (steps.names()?, first.targets.first().cloned().unwrap_or_default());
        positions(&features)?;
        let mut summaries = first.lined_up(&steps.encoding, &features)?;
        for (name, piece) in rest {
            let next = piece.lined_up(&steps.encoding, &features)?;
            let both = summaries.merge(next, &target, declared.contains(&target));
            summaries = both.map_err(|cause| mismatch(name, cause))?;
        }
        Ok(Self { steps, targets: first.targets.clone(), summaries })
    }

    fn fit(&mut self, estimator: &Estimator, scale: bool) -> Result<crate::models::Model> {
        if scale && estimator.coding == Coding::Full {
            let scaling = Standardize.fit_summary(&self.features()?)?;
            self.summaries =
                self.summaries.map(|it| it.rescaled(scaling.means(), scaling.scales()))?;
            self.steps.scaling = Some(scaling);
        }
        estimator.fit_merged(self)
    }
}

impl Piece {
    /// Refuses a piece that was summarised in another way.
    fn check_alike(&self, other: &Self) -> Result<()> {
        let settings = |piece: &Self| {
            let listed =
                |names: &[String]| Vec::from_iter(names.iter().map(|name| format!("{name:?}")));
            // A monomial's name lists its factors in the columns' order.
            let order = piece.steps.poly.map(|_| piece.steps.encoding.columns());
            [
                ("the target", listed(&piece.targets)),
                ("--weights", listed(piece.training.weights.as_slice())),
                ("--poly", Vec::from_iter(piece.steps.poly.map(|degree| degree.to_string()))),
                (
                    "the order of --columns, which --poly goes by,",
                    listed(&order.unwrap_or_default()),
                ),
            ]
        };
        let shown =
            |values: &[String]| if values.is_empty() { "absent".into() } else { values.join(", ") };
        match settings(self).iter().zip(&settings(other)).find(|(ours, theirs)| ours != theirs) {
            Some(((what, ours), (_, theirs))) => Err(Error::Input(format!(
                "{what} is {} in it, and {} in them",
                shown(theirs),
                shown(ours)
            ))),
            None => Ok(()),
        }
    }

    /// Its summaries, with the features of all the pieces. One that it lacks has a level that none of
    /// its rows has, and so is zero in all of them.
    fn lined_up(&self, union: &Encoding, features: &[String]) -> Result<Summaries> {
        let encoding = self.steps.encoding.clone().spelt_as(union)?;
        let own = Steps { encoding, ..self.steps.clone() }.names()?;
        let own = positions(&own)?;
        let columns = Vec::from_iter(features.iter().map(|name| own.get(name).copied()));
        self.summaries.map(|summary| summary.select(&columns))
    }
}

fn positions(features: &[String]) -> Result<HashMap<&String, usize>> {
    let mut positions = HashMap::new();
    match features.iter().zip(0..).find(|&(name, j)| positions.insert(name, j).is_some()) {
        Some((name, _)) => {
            Err(Error::Input(format!("two features are named {name:?}; rename a column")))
        }
        None => Ok(positions),
    }
}
