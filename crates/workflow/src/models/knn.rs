use mercer_core::{Predict, Probabilities, Result, Rows};
use mercer_estimators::{KnnClassifier, KnnClassifierModel, KnnRegressor, KnnRegressorModel};

use super::classifier::{Classifier, Classify, probabilities};
use super::{Answers, Estimator, Model, Origin, Predictor, Question, numbers};
use crate::{Facts, Training};

impl Estimator for KnnClassifier {
    fn classifies(&self) -> bool {
        true
    }

    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(Classifier::fit(self, training)?.into())
    }
}

impl Classify for KnnClassifierModel<u32> {
    fn codes(&self) -> &[u32] {
        self.classes()
    }

    fn answer(
        &self,
        question: Question,
        x: Rows<'_>,
        classes: Vec<String>,
    ) -> Option<Result<Answers>> {
        (question == Question::Probability).then(|| probabilities(self, x, classes))
    }

    fn facts(&self, _: Origin<'_>, _: &[String]) -> Facts {
        Facts::default()
    }
}

impl Estimator for KnnRegressor {
    fn fit(&self, training: &Training<'_>) -> Result<Model> {
        Ok(training.fit(self, &training.values()?[..])?.into())
    }
}

impl Predictor for KnnRegressorModel {
    fn predictions(&self, x: Rows<'_>) -> Result<Answers> {
        Ok(numbers("prediction", &self.predict(x)?))
    }

    fn facts(&self, _: Origin<'_>) -> Facts {
        Facts::default()
    }
}
