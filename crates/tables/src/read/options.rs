use super::Header;

/// What the user has said about a file. Whatever is left out is worked out from its contents.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// Whether the first row names the columns.
    pub header: Header,
    /// The ASCII character between cells. A space stands for any run of spaces and tabs.
    pub separator: Option<u8>,
    /// The name of the text's encoding, such as `windows-1252`.
    pub encoding: Option<String>,
    /// The decimal mark.
    pub decimal: Option<Mark>,
    /// The order within dates such as `01/02/2024`.
    pub dates: Option<DateOrder>,
    /// Whether whole numbers such as `007` are quantities. Otherwise they may be codes, and a feature
    /// that has one is refused unless it is declared categorical.
    pub zero_padded: bool,
    /// The name of a workbook's sheet.
    pub sheet: Option<String>,
    /// How many lines of text, or rows of a sheet, come before the table.
    pub skip: usize,
    /// How many of the last rows are not data. `Some(0)` vouches for all of them.
    pub skip_last: Option<usize>,
    /// More words that mark a missing cell.
    pub missing: Vec<String>,
}

/// What comes before a number's fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// What comes first in a date that ends with its year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// `31/12/2024`
    DayFirst,
    /// `12/31/2024`
    MonthFirst,
}
