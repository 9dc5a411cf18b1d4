//! The flags that settle what a file's contents leave open.

use clap::{Args, ValueEnum};
use mercer_tables::{DateOrder, Header, Mark, Reading};

const HEADING: &str = "Reading (a message says when one is needed)";

#[derive(Args)]
pub(crate) struct ReadingFlags {
    /// The first line names the columns, even if it looks like data
    #[arg(long, help_heading = HEADING)]
    header: bool,
    /// The first line is data; the columns are x0, x1 and so on
    #[arg(long, help_heading = HEADING, conflicts_with = "header")]
    no_header: bool,
    /// What is between the cells: a character, tab, or space for any run of spaces and tabs
    #[arg(long, help_heading = HEADING, value_name = "CHAR", value_parser = separator)]
    separator: Option<u8>,
    /// The decimal mark, which tells whether 1,234 is over a thousand
    #[arg(long, help_heading = HEADING, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// The order of day and month in dates such as 01/02/2024
    #[arg(long, help_heading = HEADING, value_name = "ORDER")]
    dates: Option<Dates>,
    /// Whole numbers with leading zeros, such as 007, are quantities and not codes
    #[arg(long, help_heading = HEADING)]
    zero_padded: bool,
    /// The text's encoding, such as windows-1252 or utf-16le
    #[arg(long, help_heading = HEADING, value_name = "NAME")]
    encoding: Option<String>,
    /// The sheet of a workbook
    #[arg(long, help_heading = HEADING, value_name = "NAME")]
    sheet: Option<String>,
    /// Leave out the first N lines, such as a title
    #[arg(long, help_heading = HEADING, value_name = "N")]
    skip: Option<usize>,
    /// Leave out the last N rows, such as totals; 0 says that all are data
    #[arg(long, help_heading = HEADING, value_name = "N")]
    skip_last: Option<usize>,
    /// Words that mark a missing cell, besides NA and the like
    #[arg(long, help_heading = HEADING, value_name = "A,B", value_delimiter = ',')]
    na: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Decimal {
    Point,
    Comma,
}

#[derive(Clone, Copy, ValueEnum)]
enum Dates {
    Dmy,
    Mdy,
}

impl ReadingFlags {
    pub(crate) fn reading(&self) -> Reading {
        Reading {
            header: match (self.header, self.no_header) {
                (true, _) => Header::Present,
                (_, true) => Header::Absent,
                _ => Header::Expected,
            },
            separator: self.separator,
            encoding: self.encoding.clone(),
            decimal: self.decimal.map(|mark| match mark {
                Decimal::Point => Mark::Point,
                Decimal::Comma => Mark::Comma,
            }),
            dates: self.dates.map(|order| match order {
                Dates::Dmy => DateOrder::DayFirst,
                Dates::Mdy => DateOrder::MonthFirst,
            }),
            zero_padded: self.zero_padded,
            sheet: self.sheet.clone(),
            skip: self.skip.unwrap_or(0),
            skip_last: self.skip_last,
            missing: self.na.clone(),
        }
    }
}

fn separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[character] => Ok(character),
        _ => Err("expected one ASCII character, tab or space"),
    }
}
