//! Input past a stated limit is refused, and input at the limit is not.

use std::fs;
use std::io::Write;

use crate::files::gzip;
use crate::sandbox::Sandbox;

fn refuses(bytes: impl AsRef<[u8]>, flags: &str, cause: &str) {
    let sandbox = Sandbox::with(&[]);
    fs::write(sandbox.path("data"), bytes).unwrap();
    sandbox.refuses(&format!("fit kmeans data --k 1 --save m.json {flags}"), cause);
}

#[test]
fn a_sparse_file_may_not_ask_for_more_than_there_is() {
    refuses("1 1:1\n-1 2000000000:1\n", "", "line 2: index 2000000000 is past the limit");
    refuses("1 999999:1\n".repeat(500_000), "", "more memory than there is");
}

#[test]
fn an_array_is_held_to_the_size_of_its_file() {
    let header = "{'descr': '<f8', 'fortran_order': False, 'shape': (1000000000000, 30)}\n";
    let array = [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes()].concat();
    refuses(&array, "", "promises 1000000000000 × 30 values");
    refuses(gzip(&array), "", "promises 1000000000000 × 30 values");
}

#[test]
fn gzip_may_not_unpack_without_end() {
    let rows = gzip(("x".repeat(99) + "\n").repeat(10_000));
    let line = gzip("0".repeat(1_000_000));
    for megabyte in [rows, line] {
        refuses([gzip("a\n"), megabyte.repeat(200)].concat(), "", "over 100 times its size");
    }
}

#[test]
fn a_workbook_may_not_unpack_without_end() {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("[Content_Types].xml", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(&vec![b' '; 33_000_000]).unwrap();
    refuses(archive.finish().unwrap().into_inner(), "", "over 100 times its size");
}

#[test]
fn a_row_has_a_greatest_width_and_length() {
    refuses("1,".repeat(1_000_001), "--separator ,", "the limit is 1000000");
    refuses("x".repeat(70_000_000), "", "longer than the limit of 64 MB");
}

#[test]
fn short_rows_below_a_wide_header_are_not_padded_out() {
    let header: String = (0..50_000).map(|column| format!("c{column},")).collect();
    refuses(header + "\n" + &"1\n".repeat(1_000_000), "--separator ,", "line 2 has 1 cells");
}

#[test]
fn a_category_has_at_most_a_thousand_levels() {
    let levels = |count: usize| -> String {
        (0..3 * count).fold("a\n".into(), |text, row| text + &format!("v{}\n", row % count))
    };
    refuses(levels(1001), "--categorical a", "1001 different values, and the limit");
    let fit =
        Sandbox::with(&[("d.csv", &levels(1000))]).json("fit kmeans d.csv --k 1 --restarts 1");
    assert_eq!(fit["features"].as_array().unwrap().len(), 1000);
}

#[test]
fn monomials_are_counted_before_they_are_made() {
    refuses("a,b,c,d,e,f,g,h\n1,2,3,4,5,6,7,8\n", "--poly 40", "the limit is 10000");
}
