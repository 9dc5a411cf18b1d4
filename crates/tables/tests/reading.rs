//! A file is read as it was meant, or refused with its cause.

use mercer_core::Result;
use mercer_tables::{Coding, Encoding, Format, Header, Levels, Selection, Sheet, Table, Values};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Table> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    Table::read(&folder.path().join(name), Header::Expected)
}

fn encoding(table: &Table) -> Result<Encoding> {
    Encoding::learn(
        table,
        &table.columns().filter(|column| !column.is_padding()).collect::<Vec<_>>(),
        &[],
        &Selection::All(table.len()),
        Coding::Full,
    )
}

fn matrix(table: &Table) -> Result<Vec<Vec<f64>>> {
    let array = encoding(table)?.points(table)?;
    Ok((0..table.len()).map(|row| array.rows().row(row)).collect())
}

fn npy(kind: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': {shape}}}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, cause: &str) {
    let message = read(name, bytes).and_then(|table| matrix(&table)).unwrap_err().to_string();
    assert!(message.contains(name) && message.contains(cause), "{message:?} lacks {cause:?}");
}

#[test]
fn harmless_untidiness_changes_nothing() {
    for text in [
        "a,b\n1,x\n2.5,y",
        "\u{feff}a,b\r\n1,x\r\n2.5,y\r\n",
        "a,b\r1,x\r2.5,y\r",
        "\u{feff}\"a\",\"b\"\n\"1\",\"x\"\n\"2.5\",\"y\"\n",
        "\n,\na,b\n\n1,x\n  \n2.5,y\n\n,\n",
        " a , \"b\"\n+1 ,\tx\n\u{a0}25e-1, \"y\" \n",
        "a;b\n1;x\n;\n2,5;y\n",
        "Sales, by region\n\na;b\n1,0;x\n2,5;y\n",
        "sep=|\na|b\n1|x\n2.5|y\n",
        "a\tb\t\n1\tx\n2.5\ty\n",
        "a,b\n1,x,\n2.5,y,\n",
        "  a    b\n  1\t x \n2.5  \"y\"\n",
        "# made today\n# a b\n1 x\n2.5 y\n",
        "# a,b\n1,x\n2.5,y\n",
        "Sales by region\n\na,b\n1,x\n2.5,y\n",
        "Sales,\n,\na,b\n1,x\n2.5,y\n",
        "# a,b,\n1,x,\n2.5,y,\n",
        "a,\tb\n1,\tx\n2.5,\ty\n",
    ] {
        let table = read("t.csv", text).unwrap();

        assert_eq!(encoding(&table).unwrap().features(), ["a", "b=x", "b=y"], "{text:?}");
        assert_eq!(matrix(&table).unwrap(), [[1.0, 1.0, 0.0], [2.5, 0.0, 1.0]], "{text:?}");
    }
}

#[test]
fn doubtful_text_is_refused_with_its_cause() {
    for (text, cause) in [
        ("", "empty"),
        ("a,b\n1,2\n3\n", "line 3 has 1 cells"),
        ("a,b\r\n\r\n1,2\r\n\r\n3,4,5\r\n", "line 5 has 3 cells"),
        ("a,b\n1,\"two\nlines\"\n3\n", "line 4 has 1 cells"),
        ("a,a\n1,2\n", "two columns are named \"a\""),
        ("a,b\n1,2\n3,oops\n", "line 3, column \"b\": \"oops\""),
        ("a,b\n1,2\n3,inf\n", "line 3, column \"b\": \"inf\""),
        ("a,b\n1,2\n3,NA\n", "line 3, column \"b\": \"NA\" is a missing value; use --missing"),
        ("a,b\n1,x\n2,\n", "line 3, column \"b\""),
        ("1,2\n3,4\n", "looks like data"),
        ("1,cat\n3,dog\n", "looks like data"),
        ("red,cat\nred,dog\n", "looks like data"),
        ("2019,2020,2021\n1.5,2,3\n", "looks like data"),
        ("0.1,1,10\n1.5,2,3\n", "looks like data"),
        ("Title,\na,b\np,q\n", "--skip 1"),
        ("a\n1,5\n2,5\n", "decimal commas"),
        ("a,b\n1,5,2\n2,5,3\n", "decimal commas"),
        ("a,b,c\n1,2,\n1,5,2,\n3,4,\n", "line 3 has 4 cells"),
        ("a,b\n1,2\n3,4\nSource: us\n", "--skip-last 1"),
        ("a,b\np,2\nq,4\nSource: our own,\n", "like a note"),
        ("a,b\np,2\np,4\nTotal,6\n", "row of totals"),
        ("a,b\n1,2\n1,2\n1,2\n1,2\n1,3\n5,11\n", "line 7 holds the sums"),
        ("a,b\nmm,g\n1,2\n3,4\n", "line 2, column \"a\""),
        ("a,b\n1,x\n2,#REF!\n3,x\n", "line 3, column \"b\": \"#REF!\" is a spreadsheet's error"),
        ("a,b\n1,\"x\n2,y\n", "line 2 opens a quote"),
        ("a,b\n1,\"x\n2,\"y\n3,x\n", "line 2 opens a quote"),
        ("a\n\"1,234\"\n12\n", "may be 1234 or 1.234"),
        ("a;b\n1.234;2\n", "may be 1.234 or 1234"),
        ("a\tb\n1.234\t2,5\n", "may be 1.234 or 1234"),
        ("a;b\n1.5;1\n2,5;1\n3.5;1\n", "line 3, column \"a\": \"2,5\" does not have the decimal"),
        ("a\n$5\n$5\n", "\"$5\" is not a plain"),
        ("a\n5 kg\n5 kg\n", "\"5 kg\" is not a plain"),
        ("a\n01/02/2024\n01/02/2024\n", "--dates dmy"),
        ("a\n13/02/2024\n02/13/2024\n", "--dates dmy"),
        ("a\n13/02/24\n13/02/24\n", "the year in full"),
        ("a\n2024-01-05\n2024-02-30\n2024-01-05\n", "line 3"),
        ("a\n2024-01-05\n45000\n2024-01-05\n", "\"45000\" is not a date"),
        ("1 1:2\n1 1:x\n", "line 2: \"1:x\" is not INDEX:NUMBER"),
        ("1 1:2 1:3\n", "index 1 comes twice"),
        ("{\"a\": 1}", "JSON"),
        ("id\np\nq\nr\ns\nt\n", "identifier"),
        ("a\nYes\nyes\nno\n", "\"Yes\" and \"yes\""),
        ("a\nNew York\nNew  York.\n", "differ only"),
        ("1.5,None,0.5\n1,2,3\n4,5,6\n", "looks like data"),
        ("1,-,3\n1,2,3\n4,5,6\n", "looks like data"),
        ("\"a,b\"\n\"1,2\"\n\"3,4\"\n", "a single cell with ',' inside"),
        ("a;b\n1,250;1.1\n2,375;2.0\n", "may be 1250 or 1.25"),
        ("a\tb\n1.250\t1\n900\t2\n", "may be 1.25 or 1250"),
        ("a\tb\n1.250\t1\n3.475\t2\n", "may be 1.25 or 1250"),
        ("a,zip\n1,10001\n2,02134\n", "line 3, column \"zip\": \"02134\" starts with a zero"),
        ("a,b\n\"1,3\",0.5\n2,1.5\n", "\"1,3\" does not have the decimal mark"),
        ("a\nR$ 5\nR$ 5\n", "\"R$ 5\" is not a plain"),
        ("a\nCHF 5.50\nCHF 5.50\n", "\"CHF 5.50\" is not a plain"),
        ("a\n1%\n2%\n3%\n4%\n-\n1%\n", "\"1%\" is not a plain"),
        ("a\n10-Jan-24\n10-Jan-24\n", "the year in full"),
        ("a;b\nx;1\n#WERT!;2\nx;3\n", "a spreadsheet's error"),
        ("a;b\nx;1\n#NV;2\nx;3\n", "\"#NV\" is a missing value"),
        ("[{\"a\": 1}]", "JSON"),
        ("<TABLE>\n<tr>\n", "HTML"),
        ("$FL2@(#) SPSS", "SPSS"),
        ("t.csv\0\0\0ustar\0a,b\n1,2\n", "not text"),
        ("a\0\n\x001\0", "--encoding utf-16le"),
    ] {
        assert_refused("t.csv", text, cause);
    }
    assert_refused("t.csv", b"\xef\xbb\xbfa\ncaf\xe9\n", "\"caf\" is not UTF-8");
    let many: String = (0..3003).map(|row| format!("v{}\n", row % 1001)).collect();
    assert_refused("t.csv", format!("a\n{many}"), "1001 different values");
}

#[test]
fn a_column_settles_its_notation_and_else_the_file_does() {
    for (text, expected) in [
        ("a;b\n1,234;1.234,5\n0,5;2.000\n", [[1.234, 1234.5], [0.5, 2000.0]]),
        ("a;b\n1,234;0,5\n-2,000;1,5E-03\n", [[1.234, 0.5], [-2.0, 0.0015]]),
        ("a,b\n\"1,234\",0.5\n12,\"1,234,567.5\"\n", [[1234.0, 0.5], [12.0, 1_234_567.5]]),
        ("a;b\n1.5;1,5\n1.234;1,234\n", [[1.5, 1.5], [1.234, 1.234]]),
        ("a;b\n1\u{202f}234,5;1'000\n\u{2212}2;3\n", [[1234.5, 1000.0], [-2.0, 3.0]]),
        ("a\tb\n1.250\t0.125\n3.475\t2.000\n", [[1.25, 0.125], [3.475, 2.0]]),
        ("month,b\n01,007\n12,1.5\n", [[1.0, 7.0], [12.0, 1.5]]),
        ("a,b\n1.234,2.000\n5.678,1\n", [[1.234, 2.0], [5.678, 1.0]]),
    ] {
        assert_eq!(matrix(&read("t.csv", text).unwrap()).unwrap(), expected, "{text:?}");
    }
}

#[test]
fn dates_are_days_since_1970() {
    for text in [
        "2024-02-01;2024-02-13 12:00",
        "2024/02/01;2024-02-13T14:00:00.000+02:00",
        "01.02.2024;13.02.2024 12:00:00",
        "2/1/2024;2/13/2024 12:00 PM",
        "2024-02-01 00:00:00+00;2024-02-13 17:30:00+05:30",
        "2024-02-01 00:00:00 UTC;2024-02-13 13:00:00.0000000 +01:00",
        "1 Feb 2024;2024-02-13T12:00:00Z",
        "February 1, 2024;13-Feb-2024 12:00",
    ] {
        let table = read("t.csv", format!("n;day\n0;{}\n", text.replace(';', "\n0;"))).unwrap();
        assert_eq!(matrix(&table).unwrap(), [[0.0, 19754.0], [0.0, 19766.5]], "{text}");
    }
}

#[test]
fn a_first_row_that_is_plainly_data_is_no_header() {
    for text in [
        "5.1,3.5,1.4,0.2,cat\n1,2,3,4,cat\n",
        "0 0 1\n0 1 0\n",
        "M;0,455\nM;0,35\n",
        "# made today\n2.5\t1\n3\t4\n",
    ] {
        let table = read("t.csv", text).unwrap();
        assert_eq!((table.has_header(), table.len()), (false, 2), "{text:?}");
    }
}

#[test]
fn a_category_is_not_taken_for_a_summary() {
    let table = read("t.csv", "a,b\ngood,9\npoor,1\naverage,3\ntotal,4\n").unwrap();
    assert_eq!(table.len(), 4);
    assert_refused("t.csv", "a,b\ngood,9\npoor,1\nAverage,5\n", "line 4");
}

#[test]
fn a_summary_is_known_by_its_numbers_in_any_language() {
    let rows = "p;1;0,5\nq;2;1,5\np;4;2,1\nq;8;3,3\np;9;4,7\nq;7;1,2\n";
    for last in ["Total général;31;13,3", "Mittelwert;5,17;2,22", ";31;2,22", ";5,16666667;"] {
        assert_refused("t.csv", format!("g;a;b\n{rows}{last}\n"), "line 8 holds the sums or means");
    }
    assert_refused("t.csv", "a,b\n1,1\n2,2\n4,3\n8,1\n9,2\n7,3\n5.1666667,2\n", "sums or means");
    assert_refused("t.csv", format!("g;a;b\nTotal;31;13,3\n{rows}"), "line 2 has \"Total\"");
}

#[test]
fn small_numbers_that_add_up_by_chance_are_data() {
    for text in [
        "a,b\n0,0\n0,0\n1,0\n0,1\n0,0\n0,0\n1,1\n",
        "a,b\n1,1\n-1,-1\n1,-1\n-1,1\n1,1\n1,1\n",
        "a,b\n0,0\n0,0\n0,0\n1,0\n0,0\n1,NA\n",
        "heat,time\n100,10\n200,10\n100,30\n200,30\n150,20\n150,20\n",
    ] {
        assert_eq!(read("t.csv", text).unwrap().len(), text.lines().count() - 1, "{text:?}");
    }
}

#[test]
fn names_keep_their_commas_and_letters() {
    let encoded = |encoding: &'static encoding_rs::Encoding, names: [&'static str; 2]| {
        (encoding.encode(&format!("{}\n1;2\n", names.join(";"))).0.into_owned(), names)
    };
    for (bytes, names) in [
        (b"City, State\tn\nAustin, TX\t1\nReno, NV\t2\n".to_vec(), ["City, State", "n"]),
        (b"Mass, g;Site, town\n1,5;a, b\n2,5;a, c\n".to_vec(), ["Mass, g", "Site, town"]),
        encoded(encoding_rs::WINDOWS_1250, ["długość", "masa ciała"]),
        encoded(encoding_rs::WINDOWS_1250, ["Łukasz", "masa ciała"]),
        encoded(encoding_rs::WINDOWS_1250, ["długość µm", "waga"]),
        encoded(encoding_rs::WINDOWS_1252, ["a", "price £"]),
        encoded(encoding_rs::WINDOWS_1252, ["café", "price (£)"]),
        encoded(encoding_rs::WINDOWS_1252, ["µg", "b"]),
        encoded(encoding_rs::WINDOWS_1252, ["size µm", "volume m³"]),
        encoded(encoding_rs::BIG5, ["身體的重量", "結果與程度"]),
        encoded(encoding_rs::WINDOWS_1251, ["длина клюва", "масса тела"]),
        encoded(encoding_rs::SHIFT_JIS, ["くちばしの長さ", "体重"]),
    ] {
        assert_eq!(read("t.csv", bytes).unwrap().names(), names);
    }
}

#[test]
fn ranges_and_ordinals_are_categories() {
    let table = read("t.csv", "age,class\n18-64,1st\n65+,2nd\n").unwrap();
    assert_eq!(encoding(&table).unwrap().width(), 4);
    let table = read("t.csv", "answer\n1 - agree\n2 - disagree\n").unwrap();
    assert_eq!(encoding(&table).unwrap().width(), 2);
}

#[test]
fn every_numeric_npy_type_and_order_gives_the_same_matrix() {
    let bytes = |write: fn(u8) -> Vec<u8>| [1, 2, 3, 4, 5, 6].map(write).concat();
    for (kind, data) in [
        ("<f8", bytes(|v| f64::from(v).to_le_bytes().into())),
        (">f8", bytes(|v| f64::from(v).to_be_bytes().into())),
        ("<f4", bytes(|v| f32::from(v).to_le_bytes().into())),
        ("<f2", bytes(|v| half::f16::from(v).to_le_bytes().into())),
        ("|i1", bytes(|v| vec![v])),
        ("|u1", bytes(|v| vec![v])),
        ("<i2", bytes(|v| vec![v, 0])),
        (">u2", bytes(|v| vec![0, v])),
        ("<i4", bytes(|v| vec![v, 0, 0, 0])),
        ("<u4", bytes(|v| vec![v, 0, 0, 0])),
        ("<i8", bytes(|v| i64::from(v).to_le_bytes().into())),
        ("<u8", bytes(|v| u64::from(v).to_le_bytes().into())),
    ] {
        let rows = |order| matrix(&read("t.npy", npy(kind, order, "(2, 3)", &data)).unwrap());
        assert_eq!(rows("False").unwrap(), [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]], "{kind}");
        assert_eq!(rows("True").unwrap(), [[1.0, 3.0, 5.0], [2.0, 4.0, 6.0]], "{kind}");
    }
    let flags = read("t.npy", npy("|b1", "False", "(2,)", &[1, 0])).unwrap();
    assert_eq!(matrix(&flags).unwrap(), [[1.0], [0.0]]);
}

#[test]
fn a_whole_f32_array_is_borrowed_and_a_part_stays_f32() {
    let table = read("t.npy", npy("<f4", "False", "(3, 2)", &[0; 24])).unwrap();
    for (rows, borrowed) in [(Selection::All(3), true), (Selection::Only(vec![0, 2]), false)] {
        let array = encoding(&table).unwrap().encode(&table, &rows).unwrap();
        assert_eq!(matches!(array, mercer_tables::Encoded::Borrowed(..)), borrowed);
        assert!(matches!(array.rows().matrix(), mercer_core::Matrix::F32(_)));
    }
}

#[test]
fn adjacent_columns_are_borrowed_and_others_copied() {
    let table = read("t.csv", "a,b,c\n1,2,3\n4,5,6\n").unwrap();
    for (names, rows, borrowed, last) in [
        (["b", "c"], Selection::All(2), true, [5.0, 6.0]),
        (["b", "c"], Selection::Only(vec![0]), false, [2.0, 3.0]),
        (["a", "c"], Selection::All(2), false, [4.0, 6.0]),
        (["b", "a"], Selection::All(2), false, [5.0, 4.0]),
    ] {
        let columns = names.map(|name| table.column(name).unwrap());
        let encoding = Encoding::learn(&table, &columns, &[], &rows, Coding::Full).unwrap();
        let encoded = encoding.encode(&table, &rows).unwrap();
        assert_eq!(matches!(encoded, mercer_tables::Encoded::Borrowed(..)), borrowed);
        assert_eq!(encoded.rows().row(rows.len() - 1), last);
    }
}

#[test]
fn a_large_npy_keeps_every_value() {
    let bytes = Vec::from_iter((0..600_000).flat_map(|value| f64::from(value).to_le_bytes()));
    let table = read("t.npy", npy("<f8", "False", "(600000,)", &bytes)).unwrap();
    let values = table.column("x0").unwrap().numbers(&Selection::All(table.len())).unwrap();
    assert!(values.into_iter().eq((0..600_000).map(f64::from)));
}

#[test]
fn a_doubtful_npy_is_refused_with_its_cause() {
    for (kind, shape, cause) in [
        ("<f8", "(1000000000000, 8)", "cut short"),
        ("<f8", "(9223372036854775809, 2)", "cut short"),
        ("<f8", "(1,)", "cut short"),
        ("<f8", "(1, 1, 2)", "3 dimensions"),
        ("<c16", "(1,)", "not a real number"),
        ("|O", "(2,)", "Python objects"),
    ] {
        assert_refused("t.npy", npy(kind, "False", shape, &[0; 16]), cause);
    }
    assert_refused("t.npy", npy("<f8", "False", "(0, 1000000000000)", &[]), "empty");
    assert_refused("t.npy", b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", "longer than the file");
    assert_refused("t.npy", b"\x93NUMPY\x01\x00\x02\x00{}", "not a readable .npy");
}

#[test]
fn numeric_classes_sort_and_match_by_value() {
    let classes = |table: Table| {
        let column = table.columns().next().unwrap();
        let (levels, codes) =
            Levels::of_target(column, &Selection::All(table.len()), false).unwrap();
        (levels.names().join(" "), codes)
    };
    let text = read("t.csv", "y\n10\n+9\n-1\n10.0\n").unwrap();
    assert_eq!(classes(text), ("-1 +9 10".into(), vec![2, 1, 0, 2]));
    let long = [(1_i64 << 53) + 1, 1 << 53].map(i64::to_le_bytes).concat();
    let long = read("t.npy", npy("<i8", "False", "(2,)", &long)).unwrap();
    assert_eq!(classes(long), ("9007199254740992 9007199254740993".into(), vec![1, 0]));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn written_numbers_are_read_back_exactly(rows in prop::collection::vec([-1e150..1e150, -1e-200..1e-200], 1..8)) {
        let sheet = Sheet {
            names: vec!["a".into(), "b".into()],
            values: Values::Numbers(mercer_core::faer::Mat::from_fn(rows.len(), 2, |i, j| rows[i][j])),
            rows: Selection::All(rows.len()),
            len: rows.len(),
            kept: Vec::new(), single_precision: false,
        };
        for (name, format) in [("t.csv", Format::Csv), ("t.npy", Format::Npy)] {
            let mut bytes = Vec::new();
            sheet.write(format, &mut bytes).unwrap();
            prop_assert_eq!(&matrix(&read(name, bytes).unwrap()).unwrap(), &rows);
        }
    }

    #[test]
    fn any_text_gives_finite_features_or_an_error(text in "(a,b\n)?[ab12.,,,\n\n\r\" ;é\u{feff}]{0,24}") {
        if let Ok(rows) = read("t.csv", text).and_then(|table| matrix(&table)) {
            prop_assert!(rows.concat().iter().all(|value| value.is_finite()));
        }
    }
}
