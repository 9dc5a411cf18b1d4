//! Properties of the parsers: what is written is read back, and nothing makes them panic.

use mercer_core::Result;
use mercer_tables::{Header, Mark, Reading, Table};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn read(bytes: impl AsRef<[u8]>, reading: &Reading) -> Result<Table> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Table::read_as(file.path(), reading)
}

/// Leaves nothing to be worked out but the cells.
fn bare(separator: u8) -> Reading {
    let (header, separator) = (Header::Absent, Some(separator));
    Reading { header, separator, skip_last: Some(0), ..Reading::default() }
}

fn texts(table: &Table) -> Vec<Vec<String>> {
    (0..table.len()).map(|row| table.columns().map(|c| c.text(row).into()).collect()).collect()
}

fn numbers(table: &Table, column: usize) -> Vec<f64> {
    let column = table.columns().nth(column).unwrap();
    (0..table.len()).map(|row| column.number(row)).collect()
}

/// A decimal of 19 digits that is as near as can be to halfway between two neighbouring `f64`s.
fn near_tie(value: f64) -> String {
    let digits = |value: f64| format!("{value:.30}").replace('.', "").parse::<u128>().unwrap();
    let middle = (digits(value) + digits(value.next_up())) / 2 / 10_u128.pow(12);
    format!("{}.{:018}", middle / 10_u128.pow(18), middle % 10_u128.pow(18))
}

/// With groups of thousands, as a spreadsheet shows an amount.
fn grouped(cents: i64, gap: char, mark: char) -> String {
    let mut text = format!("{}{mark}{:02}", cents.abs() / 100, cents.abs() % 100);
    (1..text.len() - 3).rev().skip(2).step_by(3).for_each(|at| text.insert(at, gap));
    if cents < 0 { format!("-{text}") } else { text }
}

#[test]
fn quotes_and_line_numbers_survive_the_cuts_in_a_long_file() {
    // Nine line breaks in ten are inside quotes, so that is where most cuts fall.
    let note = "é\r\n".repeat(9) + &"x".repeat(400);
    let text: String = (0..21_000).map(|row| format!("{row},\"{note}\"\r\n")).collect();
    let table = read(&text, &bare(b',')).unwrap();
    assert!(
        texts(&table)
            .iter()
            .enumerate()
            .all(|(row, cells)| *cells == [row.to_string(), note.clone()])
    );
    assert_eq!((table.len(), table.place(20_999)), (21_000, "line 209991".into()));
    let message = read(text + "1,\"open\n", &bare(b',')).unwrap_err().to_string();
    assert!(message.contains("line 210001 opens a quote"), "{message}");
}

#[test]
fn an_encoding_may_first_show_late_in_a_file() {
    let text = format!("1,{}\n", "x".repeat(1000)).repeat(5000);
    let table = read([text.as_bytes(), b"2,Besan\xe7on\n"].concat(), &bare(b',')).unwrap();
    assert_eq!(texts(&table)[5000], ["2", "Besançon"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_decimal_is_read_as_the_nearest_f64(
        cells in prop::collection::vec(prop_oneof![
            "[-+]?[0-9]{1,9}(\\.[0-9]{0,22})?(e[-+]?[0-9]{1,2})?",
            "-?[0-9]\\.0{0,9}[0-9]{1,18}",
            (0.5..9.0).prop_map(near_tie),
        ], 200),
    ) {
        let table = read(cells.join("\n"), &bare(b',')).unwrap();
        for (cell, number) in cells.iter().zip(numbers(&table, 0)) {
            prop_assert_eq!(number.to_bits(), cell.parse::<f64>().unwrap().to_bits(), "{}", cell);
        }
    }

    #[test]
    fn labels_and_keys_keep_their_spelling(
        cells in prop::collection::vec(prop_oneof![
            "[-+]?[0-9]{0,7}[.,]?[0-9]{1,8}",
            "-?[0-9]{1,2}\\.[0-9]{1,6}[eE][-+]?[0-9]{1,2}",
            "-?0\\.0{1,3}e[-+]0[01]",
            "[1-9][0-9]{7,20}(\\.[0-9]{1,12})?",
        ], 50),
    ) {
        prop_assert_eq!(texts(&read(cells.join("\n"), &bare(b';')).unwrap()).concat(), cells);
    }

    #[test]
    fn what_the_csv_library_writes_is_read_back(
        rows in prop::collection::vec(["[0-9]{1,3}", "([a1é\"][a1 ,;|\t\"\r\n]{0,6}[a1\"])?", "-?[0-9]\\.[0-9]{1,9}"], 1..12),
        separator in prop::sample::select(&b",;\t|"[..]),
        end in prop::sample::select(&[csv::Terminator::CRLF, csv::Terminator::Any(b'\n'), csv::Terminator::Any(b'\r')][..]),
        quotes in prop::sample::select(&[csv::QuoteStyle::Always, csv::QuoteStyle::Necessary][..]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).terminator(end).quote_style(quotes).from_writer(Vec::new());
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        prop_assert_eq!(texts(&read(writer.into_inner().unwrap(), &bare(separator)).unwrap()), rows);
    }

    #[test]
    fn amounts_are_the_same_in_every_notation(
        cents in prop::collection::vec(prop_oneof![-999..999_i64, -99_999_999_999..99_999_999_999_i64], 1..9),
        (gap, mark) in prop::sample::select(&[(',', '.'), ('.', ','), (' ', ','), ('\u{a0}', ','), ('\'', '.')][..]),
    ) {
        let text: String = cents.iter().map(|&cents| grouped(cents, gap, mark) + "\n").collect();
        let expected: Vec<_> = cents.iter().map(|&cents| cents as f64 / 100.0).collect();
        for decimal in [None, Some(if mark == '.' { Mark::Point } else { Mark::Comma })] {
            prop_assert_eq!(&numbers(&read(&text, &Reading { decimal, ..bare(b';') }).unwrap(), 0), &expected);
        }
    }

    #[test]
    fn a_sparse_file_is_its_dense_matrix(
        rows in prop::collection::vec((-3..3, prop::collection::btree_map(1..9_usize, -1e9..1e9, 1..5)), 1..9),
    ) {
        let line = |(label, pairs): &(i32, std::collections::BTreeMap<usize, f64>)| {
            pairs.iter().fold(label.to_string(), |line, (index, value)| format!("{line} {index}:{value:e}"))
        };
        let table = read(rows.iter().map(line).collect::<Vec<_>>().join("\n"), &Reading::default()).unwrap();
        prop_assert_eq!(Some(&(table.width() - 1)), rows.iter().flat_map(|row| row.1.keys()).max());
        prop_assert_eq!(numbers(&table, 0), rows.iter().map(|row| row.0.into()).collect::<Vec<f64>>());
        for index in 1..table.width() {
            let dense = rows.iter().map(|row| row.1.get(&index).copied().unwrap_or(0.0));
            prop_assert_eq!(numbers(&table, index), dense.collect::<Vec<_>>());
        }
    }

    #[test]
    fn any_bytes_give_a_table_or_name_the_file(
        bytes in prop_oneof![
            prop::collection::vec(any::<u8>(), 0..40),
            "([a1,;: \t\n\n\r\"#.é-]|sep=|# |1,234|1 2:3|2024-01-02|Total|NA){0,30}".prop_map(String::into_bytes),
        ],
        header in prop::sample::select(&[Header::Expected, Header::Present, Header::Absent, Header::Optional][..]),
        separator in prop::option::of(prop::sample::select(&b",; \t"[..])),
    ) {
        match read(bytes, &Reading { header, separator, ..Reading::default() }) {
            Ok(table) => {
                let cells = table.columns().flat_map(|column| (0..table.len()).map(move |row| (column, row)));
                for (column, row) in cells {
                    prop_assert!(!column.number(row).is_infinite());
                    prop_assert!(column.is_missing(row) || !column.text(row).is_empty());
                }
            }
            Err(error) => prop_assert!(error.to_string().contains(".tmp")),
        }
    }
}
