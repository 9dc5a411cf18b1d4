//! Each form of a file gives what the clean one gives, or a message that leads there.

use std::fs::{self, File};
use std::io::Write;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, fixtures};

const FIT: &str = "--target y --missing mean --scale";

fn clean() -> String {
    fs::read_to_string(fixtures("files/clean.csv")).unwrap()
}

/// The clean file, and a model that is fitted to it.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with(&[("clean.csv", &clean())]);
    sandbox.run(&format!("fit ridge clean.csv {FIT} --save m.json"));
    sandbox
}

fn put(sandbox: &Sandbox, bytes: impl AsRef<[u8]>) {
    fs::write(sandbox.path("data"), bytes).unwrap();
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(fixtures("files").join(name)).unwrap()
}

pub(crate) fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packed.write_all(bytes.as_ref()).unwrap();
    packed.finish().unwrap()
}

/// The clean file with other separators and each cell rewritten.
fn rewritten(separator: &str, rewrite: impl Fn(&str) -> String) -> String {
    let line = |line: &str| line.split(',').map(&rewrite).collect::<Vec<_>>().join(separator);
    clean().lines().map(|text| line(text) + "\n").collect()
}

/// The clean file with its dates written from their year, month and day.
fn dated(write: impl Fn(&str, &str, &str) -> String) -> String {
    rewritten(",", |cell| match cell.split('-').collect::<Vec<_>>()[..] {
        [year, month, day] => write(year, month, day),
        _ => cell.into(),
    })
}

/// Checks that the file `data` gives the clean file's fit and predictions.
#[track_caller]
fn assert_same(sandbox: &Sandbox, flags: &str, form: &str) {
    let fit = |file: &str| sandbox.json(&format!("fit ridge {file} {FIT}"))["coefficients"].clone();
    assert_eq!(fit(&format!("data {flags}")), fit("clean.csv"), "{form}");
    let predict = |file: &str| sandbox.run(&format!("predict m.json {file} --keep town"));
    assert_eq!(predict(&format!("data {flags}")), predict("clean.csv"), "{form}");
}

#[test]
fn every_dialect_of_text_gives_the_same_results() {
    let sandbox = sandbox();
    let spaced = |cell: &str| {
        format!("{:>12}", if cell.is_empty() { "NA".into() } else { format!("{cell:?}") })
    };
    let european = |cell: &str| cell.replace('.', ",").replace("1204", "1.204");
    for text in [
        rewritten(";", str::to_owned),
        rewritten("\t", str::to_owned),
        rewritten(" | ", str::to_owned),
        rewritten(" ", spaced),
        rewritten(", ", |cell| format!("\"{cell}\"")),
        rewritten(";", european),
        rewritten(",", |cell| format!("\"{}\"", european(cell))),
        clean().replace("1204.5", "\"1,204.50\""),
        clean().replace(",,", ",N/A,"),
        clean().replace('\n', "\r\n,,,,,\r\n\r\n"),
        clean().replace('\n', ",\r"),
        clean().replacen('ç', "c\u{327}", 1).replacen("o P", "o\u{a0}P", 1),
        clean().replace("town", "town ").replace("true", "TRUE").replace("false", "FALSE"),
        format!("\u{feff}Harvest, by town\nExported:,today,,,,\n\n{}", clean()),
        dated(|year, month, day| format!("{day}.{month}.{year}")),
        dated(|year, month, day| format!("{month}/{day}/{year}")),
    ] {
        put(&sandbox, &text);
        assert_same(&sandbox, "", &text);
    }
}

#[test]
fn every_encoding_and_container_gives_the_same_results() {
    let sandbox = sandbox();
    let utf16 = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{}", rewritten("\t", str::to_owned))
            .encode_utf16()
            .flat_map(order)
            .collect()
    };
    let (start, end) = (clean()[..40].to_owned(), clean()[40..].to_owned());
    for (form, bytes) in [
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        ("Windows-1252", clean().chars().map(|letter| letter as u8).collect()),
        ("gzip", gzip(clean())),
        ("gzip in two members", [gzip(start), gzip(end)].concat()),
        ("xlsx", fixture("pandas.xlsx")),
        ("Parquet with snappy", fixture("pandas.parquet")),
        ("Parquet with zstd", fixture("polars.parquet")),
        ("Parquet in gzip", gzip(fixture("polars.parquet"))),
    ] {
        put(&sandbox, bytes);
        assert_same(&sandbox, "", form);
        let mut piped = sandbox.command("predict m.json -");
        let piped = piped.stdin(File::open(sandbox.path("data")).unwrap()).output().unwrap();
        assert_eq!(piped.stdout, sandbox.run("predict m.json clean.csv").as_bytes(), "{form}");
    }
}

#[test]
fn a_folder_of_parquet_parts_is_one_table() {
    let sandbox = sandbox();
    let parts = sandbox.command("predict m.json").arg(fixtures("files/spark")).output().unwrap();
    assert_eq!(parts.stdout, sandbox.run("predict m.json clean.csv").as_bytes());
    sandbox.refuses("predict m.json .", "a folder");
}

#[test]
fn the_flag_that_a_message_names_gives_the_same_results() {
    let sandbox = sandbox();
    let unmarked: Vec<u8> = clean().encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, flags) in [
        (format!("{}Total,,3868,37,,10\n", clean()).into(), "--skip-last 1"),
        (format!("{}\nSource: our own\nAll in grams\n", clean()).into(), "--skip-last 2"),
        (clean().replace(",,", ",#DIV/0!,").into(), "--na #DIV/0!"),
        (clean().replace(",,", ",-,").into(), "--na -"),
        (unmarked, "--encoding utf-16le"),
    ] {
        put(&sandbox, bytes);
        let named = flags.strip_prefix("--na").map_or(flags, |_| "--na");
        sandbox.refuses("predict m.json data", named);
        assert_same(&sandbox, flags, flags);
    }
    put(&sandbox, format!("{}Total,,3868,37,,10\nSource: our own\n", clean()));
    sandbox.refuses("predict m.json data --skip-last 1", "--skip-last 2");
    put(&sandbox, format!("a,b,c,d,e,f\n\n{}", rewritten("~", str::to_owned)));
    assert_same(&sandbox, "--skip 2 --separator ~", "tildes");
}

#[test]
fn a_doubtful_number_or_date_matters_only_in_a_column_in_use() {
    let sandbox = Sandbox::with(&[("d.csv", "a;b;day\n1,234;1;01/02/1970\n2,000;3;01/04/1970\n")]);
    let mean = |flags: &str| {
        sandbox.json(&format!("fit gaussian d.csv --columns {flags}"))["mean"][0].clone()
    };
    assert_eq!(mean("b"), 2.0);
    sandbox.refuses(
        "fit gaussian d.csv --columns a",
        "line 2, column \"a\": \"1,234\" may be 1234 or 1.234",
    );
    assert_eq!([mean("a --decimal point"), mean("a --decimal comma")], [1617.0, 1.617]);
    sandbox.refuses("fit gaussian d.csv --columns day", "--dates dmy or --dates mdy");
    assert_eq!([mean("day --dates dmy"), mean("day --dates mdy")], [60.5, 2.0]);
    sandbox.refuses("fit gaussian d.csv --na 99", "\"99\" is a number");
    sandbox.refuses("fit gaussian d.csv --sheet 1", "--sheet is for workbooks");
}

#[test]
fn numbers_with_leading_zeros_are_codes_or_quantities_as_the_user_says() {
    let rows = (0..40).map(|row| format!("{row:03},{},{}\n", ["02134", "10001"][row % 2], row % 7));
    let sandbox =
        Sandbox::with(&[("d.csv", &format!("number,zip,a\n{}", String::from_iter(rows)))]);
    let fit = "fit kmeans d.csv --k 1 --columns zip";
    sandbox.refuses(fit, "line 2, column \"zip\": \"02134\" starts with a zero");
    let as_codes = sandbox.json(&format!("{fit} --categorical zip"));
    assert_eq!(as_codes["features"], json!(["zip=02134", "zip=10001"]));
    let as_numbers = sandbox.json(&format!("{fit} --zero-padded --save m.json"));
    assert_eq!(as_numbers["centers"], json!([[6067.5]]));
    assert_eq!(sandbox.lines("predict m.json d.csv").len(), 40);

    sandbox.refuses("study d.csv --out s.html", "\"02134\" starts with a zero");
    let study = sandbox.json("study d.csv --target zip --out s.html");
    assert_eq!(study["target"]["classes"], json!(["02134", "10001"]));
    assert_eq!(
        study["preparation"]["left_out"],
        json!([{"column": "number", "reason": "identifier"}])
    );
}

#[test]
fn dates_and_numbers_do_not_stand_in_for_each_other() {
    let sandbox = sandbox();
    put(&sandbox, dated(|_, month, day| format!("4{month}{day}")));
    sandbox.refuses("predict m.json data", "is a number, but the fit had dates here");
    sandbox.run(&format!("fit ridge data {FIT} --save numbers.json"));
    sandbox.refuses("predict numbers.json clean.csv", "is a date, but the fit had numbers here");
}

#[test]
fn a_file_without_a_header_goes_by_position_where_that_is_certain() {
    let sandbox = sandbox();
    let expected = sandbox.run("predict m.json clean.csv");
    let rows = |keep: usize| -> String {
        let row = |line: &str| line.split(',').take(keep).collect::<Vec<_>>().join(",") + "\n";
        clean().lines().skip(1).map(row).collect()
    };
    for keep in [6, 5] {
        put(&sandbox, rows(keep));
        assert_eq!(sandbox.run("predict m.json data"), expected);
    }
    sandbox.refuses("fit ridge data --target y", "it has no header, so there is no column \"y\"");
    put(&sandbox, rows(4));
    sandbox.refuses("predict m.json data", "it has 4 columns, but the model takes 5");
    sandbox.run("fit gaussian clean.csv --columns y,count --save m.json");
    put(&sandbox, "3,0.5\n");
    sandbox.refuses("predict m.json data", "add a header");
}

#[test]
fn a_name_is_found_in_any_case_and_suggested_when_misspelt() {
    let sandbox = sandbox();
    put(&sandbox, clean().replace("mass", "MASS"));
    assert_eq!(sandbox.run("predict m.json data"), sandbox.run("predict m.json clean.csv"));
    sandbox.refuses("fit ridge clean.csv --target cuont", "(did you mean \"count\"?)");
    assert!(!sandbox.refusal("fit ridge clean.csv --target price").contains("did you mean"));
    put(&sandbox, clean().replace("Málaga", "Malaga"));
    sandbox.refuses("predict m.json data", "(did you mean \"Málaga\"?)");
    sandbox.write("both.csv", "t,T\n0,1\n1,5\n3,2\n");
    sandbox.run("fit gaussian both.csv --save m.json");
    put(&sandbox, "t\n1\n");
    sandbox.refuses("predict m.json data", "differ only in letter case");
}

#[test]
fn a_workbooks_numbers_have_no_decimal_mark_and_merged_cells_hold_for_each_row() {
    let sandbox = Sandbox::with(&[]);
    put(&sandbox, fixture("mixed.xlsx"));
    for flags in ["", "--decimal comma"] {
        let fit = sandbox.json(&format!("fit kmeans data --k 1 {flags}"));
        assert_eq!(fit["centers"], json!([[0.75, 0.25, 2.625, 2.5]]), "{flags}");
    }
}

#[test]
fn an_index_from_readr_and_a_target_of_text_are_named() {
    let sandbox = Sandbox::with(&[("r.csv", "...1,a,y\n1,5,p\n2,3,q\n3,4,p\n")]);
    sandbox.refuses("fit knn r.csv --target y", "--drop ...1");
    sandbox.refuses("fit ols r.csv --target y --drop ...1", "a classifier");
}

#[test]
fn a_workbook_gives_saved_values_and_names_what_has_none() {
    let sandbox = Sandbox::with(&[]);
    put(&sandbox, fixture("sheets.xlsx"));
    let fit = |flags: &str| format!("fit gaussian data --sheet {flags}");
    let mean = |flags: &str| sandbox.json(&fit(flags))["mean"].clone();
    sandbox.refuses("fit gaussian data", "\"Sales\", \"Costs\"; choose one with --sheet");
    sandbox.refuses(&fit("Cost"), "did you mean \"Costs\"");
    assert_eq!(mean("Costs"), json!([15.0]));
    sandbox.refuses(&fit("Sales"), "row 7 has \"Total\"");
    assert_eq!(mean("Sales --skip-last 1 --columns double"), json!([6.0]));
    sandbox.refuses(
        &fit("Sales --skip-last 1 --columns ratio"),
        "row 5, column \"ratio\": \"#DIV/0!\"",
    );
    for formulas in ["pending", "zero"] {
        sandbox.refuses(
            &fit(&format!("Sales --skip-last 1 --columns {formulas}")),
            "saved without its value",
        );
    }
}

#[test]
fn parquet_types_keep_their_meaning() {
    let sandbox = Sandbox::with(&[]);
    put(&sandbox, fixture("types.parquet"));
    sandbox.run("fit kmeans data --k 1 --columns a --save m.json");
    assert_eq!(
        sandbox.lines(
            "predict m.json data --keep unsigned,small,decimal,half,time,instant,id,point.x"
        ),
        [
            "18446744073709551615,4294967295,-12.5,1.5,0.25,1969-12-31 06:30:00,\
             00000000-0000-0000-0000-0000000000ff,1,0",
            ",0,0.07,NaN,0.5,,,,0"
        ]
    );
    sandbox.refuses("fit kmeans data --k 1 --columns a,list", "a list or binary data");
}

#[test]
fn libsvm_text_has_its_own_target_and_a_test_file_may_be_narrower_or_wider() {
    let sandbox = Sandbox::with(&[
        ("train", "+1 1:2 3:1 # first\n-1\n+1 qid:7 3:2 2:1\n-1 1:-1 2:0.5\n"),
        ("train.csv", "y,a,b,c\n+1,2,0,1\n-1,0,0,0\n+1,0,1,2\n-1,-1,0.5,0\n"),
        ("narrow", "0 1:1\n0 2:3\n"),
        ("wide", "0 1:1 5:9\n0 2:3\n"),
        ("test.csv", "a,b,c\n1,0,0\n0,3,0\n"),
    ]);
    let fit = sandbox.json("fit svc train --save sparse.json");
    assert_eq!(
        [&fit["features"], &fit["classes"]],
        [&json!(["f1", "f2", "f3"]), &json!(["-1", "+1"])]
    );
    sandbox.run("fit svc train.csv --target y --save dense.json");
    let decisions =
        |files: &str| -> Value { sandbox.numbers(&format!("predict {files} --decision")) };
    for files in ["sparse.json narrow", "sparse.json wide", "dense.json narrow"] {
        assert_eq!(decisions(files), decisions("dense.json test.csv"), "{files}");
    }
    sandbox.refuses("predict dense.json wide", "it has 5 columns, but the model takes 3");
    assert_eq!(sandbox.json("fit kmeans train --k 1")["centers"], json!([[0.25, 0.375, 0.75]]));
}

#[test]
fn an_array_may_be_gzipped() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write_npy("x.npy", &[2], &[1_i16, 4]);
    put(&sandbox, gzip(fs::read(sandbox.path("x.npy")).unwrap()));
    assert_eq!(sandbox.json("fit gaussian data")["mean"], json!([2.5]));
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let sandbox = sandbox();
    for (bytes, cause) in [
        (gzip(clean()), "gzip is cut short"),
        (fixture("pandas.xlsx"), "not a readable .xlsx"),
        (fixture("polars.parquet"), "not a readable Parquet"),
    ] {
        put(&sandbox, &bytes[..bytes.len() - 30]);
        sandbox.refuses("predict m.json data --out p.csv", cause);
    }
}

#[test]
fn text_stays_text_in_names_and_kept_cells() {
    let sandbox = Sandbox::with(&[("d.csv", "a;=b;y\n0;-1,5;@no\n1;-2+3;=yes\n2;＝A1;@no\n")]);
    sandbox.run("fit knn d.csv --target y --columns a --k 1 --save m.json");
    assert_eq!(
        sandbox.run("predict m.json d.csv --keep =b --proba"),
        "'=b,'=yes,'@no\n\"-1,5\",0.0,1.0\n'-2+3,1.0,0.0\n'＝A1,0.0,1.0\n"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_file_behind_standard_input_is_not_overwritten() {
    let sandbox = sandbox();
    let mut predict = sandbox.command("predict m.json - --out clean.csv");
    let refusal = predict.stdin(File::open(sandbox.path("clean.csv")).unwrap()).output().unwrap();
    assert_eq!((refusal.status.code(), sandbox.read("clean.csv")), (Some(2), clean()));
}
