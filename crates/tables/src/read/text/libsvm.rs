//! LIBSVM's format: on each line a label, then `index:value` for each feature that is not 0.

use super::Input;
use super::records::lines;
use crate::cells::Cells;
use crate::message::quoted;
use crate::read::grid::Grid;
use crate::read::limits::{self, MOST_COLUMNS};
use crate::read::{Fault, Reading};
use crate::spelling;
use crate::table::{Contents, Form, LABEL, sparse_name};

/// Whether the first line with several words is a label and pairs.
pub(super) fn is_in(text: &[u8]) -> bool {
    let is_pair = |word: &str| {
        let index = word.split_once(':').filter(|(_, value)| !value.contains([':', ',', ';']));
        index.is_some_and(|(index, _)| index == "qid" || index.parse::<u128>().is_ok())
    };
    for mut words in lines(text).take(1000).map(words) {
        match (words.next(), words.next()) {
            (Some(label), _) if spelling::number(label).is_none() => return false,
            (_, Some(second)) => return is_pair(second),
            _ => {}
        }
    }
    false
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split('#').next().unwrap_or_default().split_ascii_whitespace()
}

/// The rows as the file has them, which take little room until the width is known.
#[derive(Default)]
struct Sparse {
    labels: Cells,
    pairs: Vec<(u32, f64)>,
    /// For each row, its line and where its pairs end.
    rows: Vec<(usize, usize)>,
    /// The greatest index so far.
    last: usize,
}

pub(super) fn read(mut input: Input, reading: &Reading) -> Result<Contents, Fault> {
    let mut sparse = Sparse::default();
    while !input.batch.is_empty() {
        for text in lines(&input.batch) {
            input.line += 1;
            sparse
                .add(text, input.line)
                .map_err(|fault| format!("line {}: {fault}", input.line))?;
        }
        limits::check_shape(sparse.rows.len(), sparse.last)?;
        input.rest.next(&mut input.batch)?;
    }
    // Indices count from 1, except in the files that scikit-learn writes.
    let first = usize::from(sparse.pairs.iter().all(|&(index, _)| index > 0));
    let names = [LABEL.into()].into_iter().chain((first..=sparse.last).map(sparse_name));
    let names: Vec<_> = names.collect();
    let mut grid = Grid::new(names.len());
    grid.reserve(sparse.rows.len())?;
    let mut start = 0;
    for (row, &(line, end)) in sparse.rows.iter().enumerate() {
        grid.cells.push(&sparse.labels.spelling(row));
        let mut pairs = sparse.pairs[start..end].iter().peekable();
        for index in first..=sparse.last {
            let pair = pairs.next_if(|pair| pair.0 as usize == index);
            grid.cells.push_number(pair.map_or(0.0, |&(_, value)| value));
        }
        grid.lines.push(line);
        start = end;
    }
    Ok(grid.finish(Some(names), Form::Sparse, reading))
}

impl Sparse {
    fn add(&mut self, text: &str, line: usize) -> Result<(), String> {
        let mut words = words(text);
        let Some(label) = words.next() else { return Ok(()) };
        if spelling::number(label).is_none() {
            return Err(format!(
                "it starts with {}, but needs a number as its label",
                quoted(label)
            ));
        }
        let start = self.pairs.len();
        for word in words.filter(|word| !word.starts_with("qid:")) {
            let pair = word.split_once(':');
            let pair = pair.and_then(|(index, value)| index.parse().ok().zip(value.parse().ok()));
            let (index, value): (u128, f64) =
                pair.ok_or_else(|| format!("{} is not INDEX:NUMBER", quoted(word)))?;
            if index >= MOST_COLUMNS as u128 {
                return Err(format!("index {index} is past the limit of {MOST_COLUMNS} columns"));
            }
            self.pairs.push((index as u32, value));
            self.last = self.last.max(index as usize);
        }
        let pairs = &mut self.pairs[start..];
        pairs.sort_by_key(|&(index, _)| index);
        if let Some([(index, _), _]) = pairs.array_windows().find(|[a, b]| a.0 == b.0) {
            return Err(format!("index {index} comes twice"));
        }
        self.labels.push(label);
        self.rows.push((line, self.pairs.len()));
        Ok(())
    }
}
