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
        &table.columns().collect::<Vec<_>>(),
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
        ("a,b\n1,2\n,\n3,4\n", "line 3, column \"a\""),
        ("a,b\n1,x\n2,\n", "line 3, column \"b\""),
        ("1,2\n3,4\n", "looks like data"),
        ("1,cat\n3,dog\n", "looks like data"),
        ("red,cat\nred,dog\n", "looks like data"),
        ("Title,\na,b\n1,2\n", "title"),
        ("a;b\n1,5;2\n", "semicolons"),
        ("a\tb\n1\t2\n", "tabs"),
        ("a b\n1 2\n", "spaces"),
        ("a,b\n1,\"x\n2,y\n", "line 2 opens a quote"),
        ("a,b\n1,\"x\n2,\"y\n3,x\n", "line 2 opens a quote"),
        ("a\n\"1,5\"\n\"1,5\"\n", "\"1,5\" is not a plain"),
        ("a\n$5\n$5\n", "\"$5\" is not a plain"),
        ("a\n5 kg\n5 kg\n", "\"5 kg\" is not a plain"),
        ("a\n2024-01-05\n2024-01-05\n", "\"2024-01-05\" is not a plain"),
        ("id\np\nq\nr\ns\nt\n", "identifier"),
        ("a\nYes\nyes\nno\n", "\"Yes\" and \"yes\""),
        ("a\ncaf\u{e9}\ncafe\u{301}\n", "differ only"),
        ("a\nNew York\nNew  York.\n", "differ only"),
        ("a\0\n\x001\0", "not UTF-8"),
    ] {
        assert_refused("t.csv", text, cause);
    }
    assert_refused("t.csv", b"a\ncaf\xe9\n", "line 2 is not UTF-8");
    let many: String = (0..3003).map(|row| format!("v{}\n", row % 1001)).collect();
    assert_refused("t.csv", format!("a\n{many}"), "1001 different values");
}

#[test]
fn ranges_and_ordinals_are_categories() {
    let table = read("t.csv", "age,class\n18-64,1st\n65+,2nd\n").unwrap();
    assert_eq!(encoding(&table).unwrap().width(), 4);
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
        assert_eq!(matches!(array, std::borrow::Cow::Borrowed(_)), borrowed);
        assert!(matches!(array.rows().matrix(), mercer_core::Matrix::F32(_)));
    }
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
    assert_refused("t.npy", "a,b\n1,2\n", "not a readable .npy");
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
