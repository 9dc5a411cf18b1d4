//! One encoding for several files, each of which may lack some categories.

use mercer_core::{Error, Result};

use super::{Encoding, Input};
use crate::message::quoted;

impl Encoding {
    /// These columns, with the categories of both. Those that are `declared` categorical may have
    /// levels that look alike.
    pub fn union(&self, other: &Self, declared: &[String]) -> Result<Self> {
        let only_in = |one: &Self, other: &Self| {
            let lone = one.columns.iter().find(|input| other.input(&input.name).is_none());
            lone.map(|input| quoted(&input.name))
        };
        if let Some(name) = only_in(self, other).or_else(|| only_in(other, self)) {
            return Err(Error::Input(format!("only one has the column {name}")));
        }
        let join = |input: &Input| {
            if other.input(&input.name).is_some_and(|theirs| theirs.dates != input.dates) {
                let name = quoted(&input.name);
                return Err(Error::Input(format!("column {name} holds dates in only one")));
            }
            let theirs = other.input(&input.name).and_then(|input| input.levels.as_ref());
            let levels = match (&input.levels, theirs) {
                (None, None) => None,
                (Some(ours), Some(theirs)) => {
                    Some(ours.union(theirs, &input.name, declared.contains(&input.name))?)
                }
                _ => {
                    let name = quoted(&input.name);
                    return Err(Error::Input(format!(
                        "column {name} holds numbers in one and categories in the other; correct it, \
                         or summarize both with --categorical {name}"
                    )));
                }
            };
            Ok(Input { levels, ..input.clone() })
        };
        Ok(Self { columns: self.columns.iter().map(join).collect::<Result<_>>()?, ..self.clone() })
    }

    /// The same features, with their levels spelt as in a [`Self::union`] with it.
    pub fn spelt_as(mut self, union: &Self) -> Result<Self> {
        for Input { name, levels, .. } in &mut self.columns {
            let all = union.input(name).and_then(|input| input.levels.as_ref());
            if let Some((levels, all)) = levels.as_mut().zip(all) {
                let respelt =
                    levels.among(all)?.into_iter().map(|i| all.names()[i as usize].clone());
                *levels = Vec::from_iter(respelt).try_into()?;
            }
        }
        Ok(self)
    }

    fn input(&self, name: &str) -> Option<&Input> {
        self.columns.iter().find(|input| input.name == name)
    }
}
