use mercer_core::random::stream;
use mercer_core::{Result, check};

use super::{Scores, Validation};
use crate::{Replicates, Splitter};

/// One point of a learning curve.
#[derive(Clone, Debug, PartialEq)]
pub struct CurvePoint {
    /// How many rows were learnt from.
    pub rows: usize,
    /// The scores on those rows.
    pub train: Scores,
    /// The scores on each split's test rows.
    pub test: Scores,
}

impl<C: Sync, M> Validation<'_, C, M> {
    /// The scores after learning from each number of rows in `sizes`, none above a split's training rows.
    ///
    /// Within a split, the samples are random and each holds the smaller ones. A stratified splitter
    /// stratifies them too. A size at which a fit fails has an error that counts the failures.
    pub fn learning_curve(
        &self,
        candidate: &C,
        splitter: impl Splitter,
        sizes: &[usize],
        seed: u64,
    ) -> Result<Vec<Result<CurvePoint>>> {
        check::at_least("the number of sizes", sizes.len(), 1)?;
        let splits = splitter.splits(self.rows)?;
        let most = splits.iter().map(|split| split.train.len()).min().unwrap_or(0);
        for &size in sizes {
            let requirement = format_args!("from 1 to the training rows of a split, {most}");
            check::require((1..=most).contains(&size), "a size", size, requirement)?;
        }
        let point = |size: usize| {
            let trials = Replicates::run(splits.len(), |index| {
                let split = splits.get(index);
                let mut sample = splits.in_fair_order(split.train, &mut stream(seed, index));
                sample.truncate(size);
                sample.sort_unstable();
                let model = (self.fit)(candidate, &sample)?;
                Ok(((self.score)(&model, &sample)?, (self.score)(&model, &split.test)?))
            })?;
            let (train, test) = trials.complete()?.into_iter().unzip();
            let (train, test) = (Scores::new(train, &splits)?, Scores::new(test, &splits)?);
            Ok(CurvePoint { rows: size, train, test })
        };
        Replicates::run(sizes.len(), |place| Ok(point(sizes[place])))?.complete()
    }
}
