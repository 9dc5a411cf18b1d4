//! Cross-validation of whole pipelines: every step is learnt again inside each fold.

mod candidate;

pub use self::candidate::Candidate;
