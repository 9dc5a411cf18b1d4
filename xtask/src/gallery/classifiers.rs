//! Each classifier's regions, behind the rows that it learnt from.

use anyhow::Result;
use mercer_document::{Grid, Plot, Series};
use mercer_estimators::metrics::accuracy;
use mercer_estimators::prelude::*;
use mercer_simulation::Labelled;
use mercer_svm::{Kernel, Svc};

use super::sets::{ToySet, WINDOW};
use super::{groups, panel};
use crate::plots::field;

/// A method's panel for any set.
pub(super) const ALL: [fn(ToySet) -> Result<Plot>; 6] = [logistic, lda, naive_bayes, qda, knn, svm];

fn logistic(set: ToySet) -> Result<Plot> {
    regions("logistic", Logistic::new().lambda(0.1), set)
}

fn lda(set: ToySet) -> Result<Plot> {
    regions("LDA", GaussianClassifier::new(ClassCovariance::Shared), set)
}

fn naive_bayes(set: ToySet) -> Result<Plot> {
    regions("naive Bayes", GaussianClassifier::new(ClassCovariance::Diagonal), set)
}

pub(super) fn qda(set: ToySet) -> Result<Plot> {
    regions("QDA", GaussianClassifier::new(ClassCovariance::PerClass), set)
}

fn knn(set: ToySet) -> Result<Plot> {
    regions("k-NN", KnnClassifier::new(5), set)
}

pub(super) fn svm(set: ToySet) -> Result<Plot> {
    regions("RBF SVM", Svc::new(Kernel::default()).c(10.0), set)
}

/// The title has the accuracy on new rows.
fn regions<E>(name: &str, classifier: E, set: ToySet) -> Result<Plot>
where
    E: Fit<[usize], Model: Predict<Output = usize>>,
{
    let (Labelled { x, labels }, test) = (set.training()?, set.test()?);
    let model = classifier.fit(&x, &labels)?;
    let percent = 100.0 * accuracy(&test.labels, &model.predict(&test.x)?)?;
    let classes = field(&Grid::new(WINDOW.0, WINDOW.1), |nodes| {
        Ok(model.predict(nodes)?.into_iter().map(|class| class as f64).collect())
    })?;
    let regions = (0..set.groups()).map(|class| Series::region(&classes, class));
    Ok(panel(format!("{name}: {percent:.0}%")).with_all(regions).with_all(groups(&x, &labels)))
}
