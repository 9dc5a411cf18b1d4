//! Seeded randomness: one independent stream per restart or replicate.

use rand::SeedableRng;

/// The generator behind every random choice.
pub type Rng = rand_chacha::ChaCha8Rng;

/// Stream number `index` of a seed. Work that owns its stream is the same on any thread.
pub fn stream(seed: u64, index: usize) -> Rng {
    let mut rng = Rng::seed_from_u64(seed);
    rng.set_stream(index as u64);
    rng
}
