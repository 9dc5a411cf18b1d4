//! Decimal commas and groups of thousands.
//!
//! `1,5` can be read in one way and `1,234` in two. Cells of the first sort decide for their column
//! and, where a column has none, for the file. A cell that stays in doubt becomes a word, which is
//! refused if its column is used.

use super::Mark;
use super::grid::Grid;
use crate::spelling::figure;
use crate::style::Style;
use crate::table::Form;

/// How many of a column's cells speak for each mark, and which marks those in doubt have.
#[derive(Clone, Copy, Default)]
struct Tally {
    points: usize,
    commas: usize,
    doubtful_points: usize,
    doubtful_commas: usize,
    /// Words that are numbers in some notation, and the other words.
    figures: usize,
    words: usize,
    /// The marks that the file's reader took for decimal ones.
    read_points: bool,
    read_commas: bool,
}

impl Tally {
    fn add(&mut self, mark: char, doubtful: bool) {
        match (mark, doubtful) {
            ('.', false) => self.points += 1,
            ('.', true) => self.doubtful_points += 1,
            (_, false) => self.commas += 1,
            (_, true) => self.doubtful_commas += 1,
        }
    }

    fn holds_numbers(&self) -> bool {
        self.words <= self.points + self.commas + self.doubtful_points + self.doubtful_commas
            || self.words <= self.figures
    }
}

pub(super) fn settle(grid: &mut Grid, stated: Option<Mark>, form: Form) {
    // Places that write `1.234` for a thousand and more separate by semicolons, or else by tabs.
    let [semicolons, tabs, by_commas] = b";\t,".map(|separator| form == Form::Text { separator });
    let is_sure = |style: &Style| style.fraction().is_some_and(|(_, decimals)| decimals != 3);
    let may_group = semicolons || (tabs && !grid.cells.text.styles.iter().any(is_sure));
    let is_plain = !Style::any_has_comma(&grid.cells.text.styles)
        && grid.cells.words().all(|(_, word)| readings(word) == (None, None));
    if is_plain && !may_group && stated != Some(Mark::Comma) {
        return;
    }
    let tallies = tally(grid);
    let of_numbers = || tallies.iter().filter(|tally| tally.holds_numbers());
    let file_has_points = of_numbers().any(|tally| tally.points > 0);
    let file_has_commas = of_numbers().any(|tally| tally.commas > 0);
    let mut changes = Vec::new();
    for (column, tally) in tallies.iter().enumerate().filter(|(_, tally)| tally.holds_numbers()) {
        let mark = match tally {
            _ if stated.is_some() => stated,
            // There, `"1,3"` is as likely a list of answers.
            _ if by_commas && file_has_points && tally.commas > 0 => Some(Mark::Point),
            Tally { points, commas, .. } if commas > points => Some(Mark::Comma),
            Tally { points: 1.., .. } => Some(Mark::Point),
            Tally { doubtful_points: 1.., .. } if file_has_commas => None,
            Tally { doubtful_commas: 1.., .. } if semicolons && !file_has_commas => None,
            Tally { doubtful_points: 1.., .. } if may_group && !file_has_points => None,
            _ if file_has_points != file_has_commas => {
                Some(if file_has_points { Mark::Point } else { Mark::Comma })
            }
            Tally { doubtful_commas: 0, .. } if !semicolons => Some(Mark::Point),
            _ => None,
        };
        changes.extend(reread(grid, column, tally, mark));
    }
    grid.cells.revalue(changes);
}

fn readings(text: &str) -> (Option<f64>, Option<f64>) {
    (figure(text, Mark::Point), figure(text, Mark::Comma))
}

fn tally(grid: &Grid) -> Vec<Tally> {
    let (cells, width) = (&grid.cells, grid.width);
    let mut tallies = vec![Tally::default(); width];
    for (styles, numbers) in cells.text.styles.chunks(width).zip(cells.numbers.chunks(width)) {
        for ((tally, style), number) in tallies.iter_mut().zip(styles).zip(numbers) {
            if let Some((mark, decimals)) = style.fraction() {
                tally.add(mark, decimals == 3 && (1.0..1000.0).contains(&number.abs()));
                *if mark == '.' { &mut tally.read_points } else { &mut tally.read_commas } = true;
            }
        }
    }
    for (offset, text) in cells.text.stored() {
        let (tally, readings) = (&mut tallies[offset % width], readings(text));
        match readings {
            (None, None) => tally.words += 1,
            (Some(_), None) => tally.add('.', false),
            (None, Some(_)) => tally.add(',', false),
            (point, comma) if point == comma => {}
            _ => tally.add(if text.contains('.') { '.' } else { ',' }, true),
        }
        tally.figures += usize::from(readings != (None, None));
    }
    tallies
}

/// The cells of a column whose values change under a mark, or without one.
fn reread(grid: &Grid, column: usize, tally: &Tally, mark: Option<Mark>) -> Vec<(usize, f64)> {
    let is_misread = |written: char| match mark {
        Some(Mark::Point) => written == ',',
        Some(Mark::Comma) => written == '.',
        None => true,
    };
    if tally.figures == 0
        && !(tally.read_points && is_misread('.'))
        && !(tally.read_commas && is_misread(','))
    {
        return Vec::new();
    }
    let may_change = |&offset: &usize| match grid.cells.text.styles[offset] {
        Style::VERBATIM => true,
        style => style.fraction().is_some_and(|(written, _)| is_misread(written)),
    };
    let value = |offset| {
        let text = grid.cells.spelling(offset);
        let number = match mark {
            Some(mark) => figure(&text, mark),
            None => Some(readings(&text)).filter(|(a, b)| a == b).and_then(|(number, _)| number),
        };
        (offset, number.unwrap_or(f64::NAN))
    };
    grid.column(column).filter(may_change).map(value).collect()
}
