//! The conformance suite and proptest strategies, for Mercer's estimators and for your own.

pub mod conformance;
pub mod strategies;
