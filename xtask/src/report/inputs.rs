//! What a part computes from.

use std::path::{Path, PathBuf};

use anyhow::Result;
use mercer_simulation::prelude::*;

use super::fixture::Fixture;

/// All that a part may depend on: the fixtures and the seed.
pub(super) struct Inputs {
    fixtures: PathBuf,
    seed: u64,
    /// The seed as it was given, before any part's own was derived from it.
    root: u64,
}

impl Inputs {
    pub(super) fn new(fixtures: &Path, seed: u64) -> Self {
        Self { fixtures: fixtures.into(), seed, root: seed }
    }

    /// Gives a part random numbers of its own, which adding or skipping other parts leaves alone.
    pub(super) fn for_part(&self, chapter: &str, key: &str) -> Self {
        let name = chapter.bytes().chain(key.bytes());
        let seed = name.map(usize::from).fold(self.root, derive);
        Self { fixtures: self.fixtures.clone(), seed, root: self.root }
    }

    pub(super) fn fixture(&self, name: &str) -> Result<Fixture> {
        Fixture::read(&self.fixtures.join(name))
    }

    pub(super) fn seed(&self) -> u64 {
        self.seed
    }

    /// Random numbers that are the same in every part, for a sample that several parts share.
    pub(super) fn shared_stream(&self) -> Rng {
        stream(self.root, 0)
    }

    /// Experiments with different numbers are independent; with one number they share their draws.
    pub(super) fn experiment(&self, number: usize, replicates: usize) -> MonteCarlo {
        MonteCarlo::new(replicates).seed(derive(self.seed, number))
    }
}

fn derive(seed: u64, index: usize) -> u64 {
    stream(seed, index).random()
}
