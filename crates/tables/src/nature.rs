use crate::levels::{MOST_LEVELS, is_identifier};
use crate::{Column, Selection, spelling};

/// What a column holds, for a caller that chooses the features itself.
///
/// Faults in single cells, such as a stray word, are left for the [`Encoding`](crate::Encoding) to name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// Quantities.
    Numbers,
    /// Words, or codes such as `02134`, that repeat.
    Categories,
    /// Words that hardly repeat.
    Identifier,
    /// More different words than [`MOST_LEVELS`].
    TooManyLevels,
    /// Dates.
    Dates,
    /// Missing cells alone.
    Empty,
}

impl Column<'_> {
    /// What it holds in these rows.
    pub fn nature(self, rows: &Selection) -> Nature {
        let filled = || rows.iter().filter(|&row| !self.is_missing(row));
        let cells = filled().count();
        if cells == 0 {
            return Nature::Empty;
        } else if self.holds_dates() || filled().all(|row| spelling::is_like_date(&self.text(row)))
        {
            return Nature::Dates;
        } else if self.code_row().is_none()
            && (2 * filled().filter(|&row| self.is_word(row)).count() <= cells
                || spelling::are_formatted_quantities(filled().map(|row| self.text(row))))
        {
            return Nature::Numbers;
        }
        let levels = filled().map(|row| self.text(row)).collect::<std::collections::HashSet<_>>();
        match levels.len() {
            count if count > MOST_LEVELS => Nature::TooManyLevels,
            count if is_identifier(count, cells) => Nature::Identifier,
            _ => Nature::Categories,
        }
    }
}
