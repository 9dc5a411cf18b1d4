use mercer_core::Result;
use mercer_core::faer::Mat;
use mercer_core::metrics::{Average, ConfusionMatrix, Roc, log_loss_weighted};
use mercer_tables::{Levels, Values};

use super::{Metric, Score, Trial};
use crate::models::Answers;
use crate::{Dataset, Question};

type Confusion = ConfusionMatrix<String>;

impl Trial<'_> {
    /// `ask` gives the model's probabilities or decision values, if it has them.
    pub(crate) fn classification(
        &self,
        levels: &Levels,
        predicted: &[u32],
        ask: impl Fn(Question) -> Option<Result<Answers>>,
    ) -> Result<Score> {
        let (classes, truth) = self.truth(levels)?;
        let mut counts = Mat::zeros(classes.len(), classes.len());
        for ((&truth, &guess), weight) in truth.iter().zip(predicted).zip(self.weights) {
            counts[(truth, guess as usize)] += weight;
        }
        let confusion = Confusion::from_counts(&classes, counts.as_ref())?;
        let overall = |score: fn(&Confusion, &String) -> Option<f64>| match &classes[..] {
            [_, later] => score(&confusion, later),
            _ => confusion.average(Average::Macro, score),
        };
        let mut score = Score::default()
            .with(Metric::Accuracy, confusion.accuracy())
            .with(
                Metric::BalancedAccuracy,
                confusion.average(Average::Macro, Confusion::true_positive_rate),
            )
            .with(Metric::F1, overall(Confusion::f1))
            .with(Metric::Precision, overall(Confusion::precision))
            .with(Metric::Recall, overall(Confusion::true_positive_rate));

        let probabilities = ask(Question::Probability).transpose()?;
        if classes.len() == 2 {
            // Decision values keep their order where probabilities round to 0 or 1.
            let decisions = ask(Question::Decision).transpose()?;
            if let Some((_, Values::Numbers(values))) =
                decisions.as_ref().or(probabilities.as_ref())
            {
                score = score
                    .with(Metric::Auc, self.auc(&truth, values.col_as_slice(values.ncols() - 1))?);
            }
        }
        if let Some((names, Values::Numbers(probabilities))) = probabilities {
            let columns: Vec<_> =
                classes.iter().map(|class| names.iter().position(|name| name == class)).collect();
            // A class without a column has the probability 0, and makes the loss infinite.
            let truth: Option<Vec<_>> = truth.iter().map(|&class| columns[class]).collect();
            let (all, given) = (Vec::from_iter(0..names.len()), probabilities.as_ref());
            let loss = truth.map(|truth| log_loss_weighted(&truth, &all, given, self.weights));
            score = score.with(Metric::LogLoss, loss.transpose()?);
        }
        let unseen_classes = classes[levels.names().len()..].to_vec();
        Ok(Score { confusion: Some(confusion), unseen_classes, ..score })
    }

    /// The model's classes and then any others that the rows have, and each row's position among them.
    fn truth(&self, known: &Levels) -> Result<(Vec<String>, Vec<usize>)> {
        let (found, codes) = self.data.classes(self.rows)?;
        let mut classes = known.names().to_vec();
        let position = |name: &String| match known.find(name) {
            Some(code) => code as usize,
            None => {
                classes.push(name.clone());
                classes.len() - 1
            }
        };
        let positions: Vec<_> = found.names().iter().map(position).collect();
        Ok((classes, codes.iter().map(|&code| positions[code as usize]).collect()))
    }

    /// Of the later class against the earlier; `None` if either has no rows.
    fn auc(&self, truth: &[usize], scores: &[f64]) -> Result<Option<f64>> {
        let roc = || Roc::new_weighted(truth, &1, scores, self.weights).map(|roc| roc.auc());
        (truth.contains(&0) && truth.contains(&1)).then(roc).transpose()
    }
}

/// A file that spells its classes otherwise than the fit's did would only seem to be predicted badly.
pub(super) fn refuse_other_spellings(score: &Score, data: &Dataset<'_>) -> Result<()> {
    let (Some(confusion), [first, ..]) = (&score.confusion, &score.unseen_classes[..]) else {
        return Ok(());
    };
    let (known, unseen) =
        confusion.classes().split_at(confusion.classes().len() - score.unseen_classes.len());
    let fault = |what| Err(data.table.fault(format!("the target has the class {what}")));
    if confusion.counts().subrows(0, known.len()).sum() == 0.0 {
        return fault(format!("{first:?}, and none that the model knows, such as {:?}", known[0]));
    }
    let twin = |name: &String| known.iter().find(|it| it.to_lowercase() == name.to_lowercase());
    match unseen.iter().find_map(|name| Some((name, twin(name)?))) {
        Some((name, twin)) if !data.categorical.contains(&data.target()?) => {
            fault(format!("{name:?}, which the model knows as {twin:?}; spell them alike"))
        }
        _ => Ok(()),
    }
}
