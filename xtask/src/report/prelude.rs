//! What nearly every part needs.

pub(super) use anyhow::Result;
pub(super) use mercer_document::{Axis, Color, Figure, Marker, Plot, Series};
pub(super) use mercer_simulation::prelude::*;
pub(super) use serde_json::json;

pub(super) use super::inputs::Inputs;
pub(super) use super::numbers::*;
pub(super) use super::sheet::Sheet;
pub(super) use crate::plots::*;
