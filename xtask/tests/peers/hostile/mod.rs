//! On hostile data, every estimator answers as it does on a harmless twin of that data, or gives the
//! error that is listed for it. Where no twin exists, its answers are finite. None panics or hangs.

mod classifiers;
mod clusterings;
mod regressions;
mod transforms;
mod trial;

use std::sync::mpsc;
use std::time::Duration;

use trial::Change::{self, *};
use trial::Sees::{self, *};
use trial::Trial;

use crate::prelude::*;

/// Rows and columns. Many of either bring in other solvers, screens and layouts.
const SHAPES: [(usize, usize); 4] = [(60, 3), (97, 4), (330, 25), (TALL, 3)];
const TALL: usize = 6100;

/// As a share of the largest answer, or of 1. Beside 10⁹, a stored centre or prediction is rounded by 10⁻⁷,
/// and an answer may gather a hundred such errors.
const TOLERANCE: f64 = 1e-5;

/// The tolerance of iterative solvers, well below that.
const TOL: f64 = 1e-9;

/// Thousands of times what a fit takes.
const PATIENCE: Duration = Duration::from_secs(120);

/// Where `C` times the variance is 10³⁰⁰, rounding swamps the margin's part in a machine's objective.
const LOWER_C: &str = "scale the columns";

/// In the clean data's units.
type Answer = Result<Vec<f64>>;

struct Subject {
    name: &'static str,
    sees: Sees,
    answer: fn(&Trial) -> Answer,
    refusals: Vec<(Change, &'static str)>,
    twinless: &'static [Change],
    tall: bool,
}

fn subject(name: &'static str, sees: Sees, answer: fn(&Trial) -> Answer) -> Subject {
    Subject { name, sees, answer, refusals: Vec::new(), twinless: &[], tall: true }
}

impl Subject {
    /// After these changes no answer exists or a stated limit is passed, and the error must hold these words.
    fn refuses(mut self, changes: &[Change], words: &'static str) -> Self {
        self.refusals.extend(changes.iter().map(|&change| (change, words)));
        self
    }

    /// These changes alter the right answer after all.
    fn altered_by(self, twinless: &'static [Change]) -> Self {
        Self { twinless, ..self }
    }

    /// It would take too long on many rows.
    fn slow(self) -> Self {
        Self { tall: false, ..self }
    }

    fn answer_in_time(&self, trial: Trial) -> Result<Answer, String> {
        let (answer, (sender, receiver)) = (self.answer, mpsc::channel());
        std::thread::spawn(move || sender.send(answer(&trial)));
        receiver.recv_timeout(PATIENCE).map_err(|error| format!("a panic or a hang: {error}"))
    }

    fn check(&self, clean: &Trial, change: Change) -> Result<(), String> {
        let refusal = self.refusals.iter().find(|refusal| refusal.0 == change);
        let found = match (self.answer_in_time(clean.changed(change))?, refusal) {
            (Err(error), Some((_, words))) if error.to_string().contains(words) => return Ok(()),
            (Err(error), _) => return Err(error.to_string()),
            (Ok(_), Some(_)) => return Err("an answer, where none exists".into()),
            (Ok(found), None) => found,
        };
        if found.is_empty() || !found.iter().all(|value| value.is_finite()) {
            return Err(format!("the answer is {found:?}"));
        }
        let twin = clean.twin(change, self.sees).filter(|_| !self.twinless.contains(&change));
        let Some(twin) = twin else { return Ok(()) };
        let expected = self.answer_in_time(twin)?.map_err(|error| format!("the twin: {error}"))?;
        let size = expected.iter().fold(1.0, |size, value| value.abs().max(size));
        match difference(&found, &expected) {
            gap if gap > TOLERANCE * size => Err(format!("off by {gap:.1e} in {size:.1e}")),
            _ => Ok(()),
        }
    }
}

fn withstand(changes: &[Change], subjects: &[Subject]) {
    let mut faults = Vec::new();
    for (seed, (rows, columns)) in (0..).zip(SHAPES) {
        let clean = Trial::clean(seed, rows, columns);
        for subject in subjects.iter().filter(|subject| subject.tall || rows < TALL) {
            for &change in changes {
                if let Err(fault) = subject.check(&clean, change) {
                    faults
                        .push(format!("{}, {change:?}, {rows} × {columns}: {fault}", subject.name));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn over(values: impl IntoIterator<Item = f64>, unit: f64) -> Vec<f64> {
    values.into_iter().map(|value| value / unit).collect()
}

/// An RBF kernel as wide as a blob or two.
fn rbf(t: &Trial) -> Kernel {
    Kernel::rbf(0.2 / t.unit / t.unit)
}

fn quadratic(t: &Trial) -> Kernel {
    Kernel::polynomial(2, 0.05 / t.unit / t.unit, 1.0)
}
