use mercer_document::markdown::escape;
use mercer_estimators::metrics::ConfusionMatrix;

use crate::report::prelude::*;

/// Whether a case is positive.
pub(super) type Table = ConfusionMatrix<bool>;

/// The classifiers of Problem 8. Each table has a row for each truth, the positive one first.
pub(super) struct Classifiers {
    pub names: Vec<String>,
    pub tables: Vec<Table>,
}

impl Classifiers {
    /// Also shows the names and the counts, which every part's working needs.
    pub(super) fn read(inputs: &Inputs, sheet: &mut Sheet) -> Result<Self> {
        let file = inputs.fixture("classifiers.csv")?;
        let names = file.names("classifier")?;
        let (tp, fn_) = (file.counts("true_positives")?, file.counts("false_negatives")?);
        let (fp, tn) = (file.counts("false_positives")?, file.counts("true_negatives")?);
        let (mut tables, mut shown) = (Vec::new(), Vec::new());
        for (i, name) in names.iter().enumerate() {
            if tp[i] + fn_[i] == 0.0 {
                return Err(file.fault(format!("{name} has no positive cases, and so no TPR")));
            }
            let counts = mat![[tp[i], fn_[i]], [fp[i], tn[i]]];
            let table = Table::from_counts(&[true, false], counts.as_ref());
            tables.push(table.map_err(|error| file.fault(error))?);
            shown
                .push(json!({ "name": name, "tp": tp[i], "fn": fn_[i], "fp": fp[i], "tn": tn[i] }));
        }
        sheet.show("classifiers", shown);
        Ok(Self { names, tables })
    }

    pub(super) fn scores(&self, score: impl Fn(&Table) -> Option<f64>) -> Vec<Option<f64>> {
        self.tables.iter().map(score).collect()
    }

    /// Who has the best score, as Markdown: "A is preferable", or "A and B tie".
    pub(super) fn verdict(&self, scores: &[Option<f64>]) -> String {
        let best = scores.iter().flatten().copied().fold(0.0, f64::max);
        let leaders = self.names.iter().zip(scores).filter(|(_, score)| **score == Some(best));
        match &leaders.map(|(name, _)| escape(name)).collect::<Vec<_>>()[..] {
            [] => "no classifier has a score".into(),
            [only] => format!("classifier {only} is preferable"),
            several => format!("classifiers {} tie", several.join(" and ")),
        }
    }
}
