//! Columns of dates, which become days since the start of 1970.

use jiff::civil::{self, Time};
use jiff::fmt::strtime::BrokenDownTime;
use rayon::prelude::*;

use super::DateOrder;
use super::grid::Grid;

const IN_ANY_ORDER: [&str; 10] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d %Y",
    "%B %d %Y",
];
const DAY_FIRST: [&str; 3] = ["%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 3] = ["%m/%d/%Y", "%m.%d.%Y", "%m-%d-%Y"];
const TIMES: [&str; 7] = [
    "%H:%M:%S%.f",
    "%H:%M",
    "%H:%M:%S%.f %:::z",
    "%H:%M:%S%.f %z",
    "%H:%M%:z",
    "%I:%M:%S %p",
    "%I:%M %p",
];

/// How many of a column's first words must be mostly dates for the rest to be tried.
const SAMPLE: usize = 9;

/// Converts the columns of dates, and says which they are. A date stays a word if neither its column
/// nor the user gives the order of its day and month.
pub(super) fn settle(grid: &mut Grid, stated: Option<DateOrder>) -> Vec<bool> {
    // For each column, how many words were tried and how many of them are dates.
    let mut tried = vec![(0, 0); grid.width];
    for (offset, word) in grid.cells.words() {
        if let (words @ ..SAMPLE, dates) = &mut tried[offset % grid.width] {
            *words += 1;
            *dates += usize::from(readings(word) != [None; 2]);
        }
    }
    let words = grid.count(grid.cells.words().map(|(offset, _)| offset));
    let numbers = |column| grid.column(column).filter(|&at| !grid.cells.numbers[at].is_nan());
    let holds_dates =
        |(column, (tried, dates))| 2 * dates > tried && numbers(column).count() < words[column];
    let columns: Vec<bool> = tried.into_iter().enumerate().map(holds_dates).collect();
    // A number among dates is not a count of days since 1970.
    let strays = (0..grid.width).filter(|&column| columns[column]).flat_map(numbers);
    let strays: Vec<_> = strays.map(|offset| (offset, f64::NAN)).collect();

    let words: Vec<_> = grid.cells.words().filter(|(at, _)| columns[at % grid.width]).collect();
    let cells: Vec<_> = words.into_par_iter().map(|(at, word)| (at, readings(word))).collect();
    let only = |order: usize| {
        let fits_only =
            |days: &[Option<f64>; 2]| days[order].is_some() && days[1 - order].is_none();
        grid.count(cells.iter().filter(|(_, days)| fits_only(days)).map(|&(at, _)| at))
    };
    let (day_first, month_first) = (only(0), only(1));
    let width = grid.width;
    let value = |(offset, [by_day, by_month]): (usize, [Option<f64>; 2])| {
        let days = match (stated, day_first[offset % width], month_first[offset % width]) {
            (Some(DateOrder::DayFirst), ..) | (None, 1.., 0) => by_day,
            (Some(DateOrder::MonthFirst), ..) | (None, 0, 1..) => by_month,
            _ => by_day.filter(|_| by_day == by_month),
        };
        days.map(|days| (offset, days))
    };
    grid.cells.revalue(cells.into_iter().filter_map(value).chain(strays));
    columns
}

/// A word's value with the day first, and with the month first.
fn readings(word: &str) -> [Option<f64>; 2] {
    if !word.ends_with(|last: char| last.is_ascii_digit() || "ZCMm".contains(last)) {
        return [None; 2];
    }
    let in_any = |formats: &[&str]| formats.iter().find_map(|format| days(format, word));
    match in_any(&IN_ANY_ORDER) {
        None => [in_any(&DAY_FIRST), in_any(&MONTH_FIRST)],
        days => [days; 2],
    }
}

fn days(format: &str, word: &str) -> Option<f64> {
    let (parsed, len) = BrokenDownTime::parse_prefix(format, word).ok()?;
    // A shorter year could be in either century, or be the day.
    let date = parsed.to_date().ok().filter(|date| date.year() >= 1000)?;
    let time = match word.get(len..)?.strip_prefix([' ', 'T']) {
        Some(time) => seconds(time.trim_end_matches('Z').trim_end_matches(" UTC"))?,
        None => (len == word.len()).then_some(0.0)?,
    };
    Some((date.duration_since(civil::date(1970, 1, 1)).as_secs_f64() + time) / 86_400.0)
}

/// The seconds from midnight, in UTC if the time has an offset.
fn seconds(time: &str) -> Option<f64> {
    let parsed = TIMES.iter().find_map(|format| BrokenDownTime::parse(format, time).ok())?;
    let local = parsed.to_time().ok()?.duration_since(Time::midnight()).as_secs_f64();
    Some(local - f64::from(parsed.offset().map_or(0, |offset| offset.seconds())))
}
