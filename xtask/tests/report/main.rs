//! `cargo xtask report`, run as a user runs it.

mod gaussians_clusters;
mod in_browser;
mod learning_theory;
mod regression_projections;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};
use tempfile::TempDir;

const CHAPTERS: [&str; 4] =
    ["mle-kernels", "regression-projections", "gaussians-clusters", "learning-theory"];

/// Files' text, by path.
type Folder = BTreeMap<String, String>;

/// The report with default settings, built once for all the tests.
static REPORT: LazyLock<Folder> = LazyLock::new(|| {
    let site = Site::empty();
    site.run(&[]).unwrap();
    site.output()
});

/// A copy of the fixtures, without the answer key, beside a folder for the report.
struct Site(TempDir);

impl Site {
    fn empty() -> Self {
        let site = Self(TempDir::new().unwrap());
        for (name, text) in read(&fixtures()).iter().filter(|(name, _)| name.ends_with(".csv")) {
            site.write(name, text);
        }
        site
    }

    fn with_report() -> Self {
        let site = Self::empty();
        REPORT.iter().for_each(|(name, text)| site.write(&format!("out/{name}"), text));
        site
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn edit(&self, name: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.0.path().join(name)).unwrap();
        assert!(text.contains(from), "{name} has no {from}");
        self.write(name, &text.replacen(from, to, 1));
    }

    /// The error message, if the task fails. There is no browser on its PATH.
    fn run(&self, flags: &[&str]) -> Result<(), String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
        command.args(["report", "--fixtures", ".", "--out", "out"]).args(flags);
        let output = command.current_dir(&self.0).env("PATH", "").output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(matches!(output.status.code(), Some(0 | 2)), "{message}");
        if output.status.success() { Ok(()) } else { Err(message) }
    }

    fn output(&self) -> Folder {
        read(&self.0.path().join("out"))
    }
}

/// Reads one chapter's part of a report.
struct Chapter(&'static str);

impl Chapter {
    fn numbers(&self, report: &Folder, name: &str) -> Vec<f64> {
        flatten(&results(report)[format!("{}.{name}", self.0)]).1
    }

    fn assert_close(&self, report: &Folder, name: &str, expected: &[f64], tolerance: f64) {
        let found = self.numbers(report, name);
        let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
        assert!(close && found.len() == expected.len(), "{name} is {found:?}, not {expected:?}");
    }

    /// The power of ten below which the text puts each gap between two computations.
    fn powers_of_checks(&self) -> Vec<i32> {
        let rests = REPORT[&format!("{}.md", self.0)].split("less than $`10^{").skip(1);
        rests.map(|rest| rest[..rest.find('}').unwrap()].parse().unwrap()).collect()
    }
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("fixtures")
}

/// The files in a folder and in its `figures`.
fn read(folder: &Path) -> Folder {
    let entries =
        [folder.into(), folder.join("figures")].into_iter().flat_map(fs::read_dir).flatten();
    let files = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    let name =
        |path: &Path| path.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
    files.map(|path| (name(&path), fs::read_to_string(&path).unwrap())).collect()
}

fn results(report: &Folder) -> Value {
    serde_json::from_str(&report["results.json"]).unwrap()
}

/// The lengths of nested lists, and their numbers in order.
fn flatten(value: &Value) -> (Vec<usize>, Vec<f64>) {
    let Some(items) = value.as_array() else { return (vec![], vec![value.as_f64().unwrap()]) };
    let (shapes, numbers): (Vec<_>, Vec<_>) = items.iter().map(flatten).unzip();
    assert!(shapes.iter().all(|shape| *shape == shapes[0]), "{value} is ragged");
    ([&[items.len()], &shapes[0][..]].concat(), numbers.concat())
}

#[test]
fn results_match_the_answer_key() {
    let key: BTreeMap<String, Value> =
        serde_json::from_str(&read(&fixtures())["answers.json"]).unwrap();
    let results = results(&REPORT);
    for chapter in CHAPTERS {
        let answers: Vec<_> = key.iter().filter(|(name, _)| name.starts_with(chapter)).collect();
        assert!(!answers.is_empty());
        for (name, answer) in answers {
            let (shape, found) = flatten(results.get(name).expect(name));
            let Some(value) = answer.get("value") else {
                assert_eq!(json!(shape), answer["shape"], "{name}");
                continue;
            };
            let (expected, tolerance) = (flatten(value), answer["tol"].as_f64().unwrap());
            assert_eq!(shape, expected.0, "{name}");
            let close = found.iter().zip(&expected.1).all(|(a, b)| (a - b).abs() <= tolerance);
            assert!(close, "{name} is {found:?}, not {value}");
        }
    }
}

#[test]
fn simulations_agree_with_the_formulas() {
    let results = results(&REPORT);
    let numbers = |name| flatten(&results[format!("mle-kernels.{name}")]).1;
    // About five standard errors, at the least.
    let cases = [
        ("1a.mean_bias_variance", "1a.mean_simulated", 0.012),
        ("1a.mle_bias_variance", "1a.mle_simulated", 0.015),
        ("1b.unbiased_bias_variance", "1b.unbiased_simulated", 0.017),
    ];
    for (exact, simulated, tolerance) in cases {
        let mut pairs = numbers(exact).into_iter().zip(numbers(simulated));
        assert!(pairs.all(|(a, b)| (a - b).abs() < tolerance), "{simulated}");
    }
}

#[test]
fn the_page_has_every_figure_and_formula_and_the_real_source() {
    let page = &REPORT["index.html"];
    for (name, svg) in REPORT.iter().filter(|(name, _)| name.ends_with(".svg")) {
        assert!(page.contains(svg) && svg.len() < 60_000, "{name}");
    }
    let prose: String =
        page.split("<pre>").map(|part| part.rsplit("</pre>").next().unwrap()).collect();
    let stray = prose.lines().find(|line| line.contains(['$', '\\']) || line.contains("&lt;&lt;"));
    assert_eq!(stray, None);
    let source = include_str!("../../src/report/mle_kernels/by_hand.rs");
    assert!(
        REPORT["mle-kernels.md"].contains(&source[source.find("pub(super) fn work").unwrap()..])
    );
}

#[test]
fn rebuilding_a_chapter_gives_the_same_files_and_leaves_the_rest() {
    let site = Site::with_report();
    site.edit("out/results.json", "{\n", "{\n  \"another.1.value\": [1,2.5],\n");
    site.write("out/figures/mine.svg", "kept");
    let expected = site.output();
    site.write("out/figures/regression-projections-9z-old.svg", "stale");
    site.write("out/regression-projections.md", "stale");
    site.edit("out/results.json", "projections.8a.tpr", "projections.8a.renamed");
    site.run(&["regression-projections"]).unwrap();
    assert!(site.output() == expected);
}

#[test]
fn chapters_built_one_at_a_time_make_the_whole_report() {
    let site = Site::empty();
    site.run(&["regression-projections"]).unwrap();
    assert!(site.output().values().all(|text| !text.contains("mle-kernels")));

    // Were the first chapter built again, it would miss its data.
    fs::remove_file(site.0.path().join("pca-points.csv")).unwrap();
    site.run(&["gaussians-clusters", "learning-theory", "mle-kernels"]).unwrap();
    assert!(site.output() == *REPORT);
}

#[test]
fn the_front_page_lists_each_chapters_problems_and_figures() {
    for (chapter, problems) in CHAPTERS.into_iter().zip([3, 9, 6, 6]) {
        let row = REPORT["README.md"].lines().find(|line| line.contains(chapter)).unwrap();
        let figures = REPORT.keys().filter(|name| name.starts_with(&format!("figures/{chapter}")));
        assert!(row.ends_with(&format!("| {} |", figures.count())), "{row}");
        assert_eq!(row.matches(".&nbsp;").count(), problems, "{row}");
        // As a caption, its summary cannot be parted from its figure in print.
        let caption = format!("<figcaption><strong><a href=\"#{chapter}\">");
        assert!(REPORT["index.html"].contains(&caption), "{caption}");
    }
}

#[test]
fn check_allows_for_chance_and_writes_nothing() {
    let site = Site::with_report();
    site.run(&["--check", "--seed", "1"]).unwrap();
    assert!(site.output() == *REPORT);
}

#[test]
fn check_names_everything_that_is_stale() {
    let site = Site::with_report();
    let mut saved = results(&REPORT);
    saved["regression-projections.6a.hessian"][0][0] = json!(1.000_001);
    saved["regression-projections.9.error_with_many_points"][0] = json!(0.21);
    saved["regression-projections.9z.old"] = json!(1);
    saved.as_object_mut().unwrap().remove("regression-projections.8c.f1");
    site.write("out/results.json", &saved.to_string());
    site.write("out/figures/regression-projections-9z-old.svg", "stale");
    fs::remove_file(site.0.path().join("out/regression-projections.md")).unwrap();

    let before = site.output();
    let message = site.run(&["--check", "regression-projections"]).unwrap_err();
    let faults = ["hessian", "many_points", "9z.old", "8c.f1", "9z-old.svg", "projections.md"];
    assert!(faults.iter().all(|fault| message.contains(fault)), "{message}");
    assert_eq!(message.lines().count(), 1 + faults.len(), "{message}");
    assert!(site.output() == before);
}

#[test]
fn other_data_changes_numbers_figures_and_conclusions() {
    let site = Site::with_report();
    site.edit("five-points.csv", "6,3", "7,3");
    site.edit("seven-points.csv", "-2,0,1", "-2,0,-1");
    let row = |i| format!("{}.{i:02},0.{},{},{},{0}\n", i % 2, i % 7, 1 - i % 2, i / 4);
    let blobs: String = (0..8).map(row).collect();
    site.write("circles.csv", &format!("x1,x2,ring,random_label,initial_cluster\n{blobs}"));
    site.run(&["mle-kernels"]).unwrap();

    let changed = site.output();
    assert_eq!(results(&changed)["mle-kernels.2a.centers_after_1"][0], json!([6.0, 3.0]));
    let figure = "figures/mle-kernels-2a-three-assignments.svg";
    assert_ne!(changed[figure], REPORT[figure]);
    assert!(!changed.contains_key("figures/mle-kernels-3a-separating-line.svg"));
    let says = |claim| [&*REPORT, &changed].map(|report| report["mle-kernels.md"].contains(claim));
    assert_eq!(says("no better than tossing a coin"), [true, false]);
    assert_eq!(says("k-means has found the two groups"), [false, true]);
    assert_eq!(says("(d) is not worse"), [true, false]);
    assert_eq!(says("No line separates these transformed points"), [false, true]);
}

#[test]
fn a_bad_fixture_is_named_and_nothing_is_written() {
    let cases = [
        ("6,3", "6,three", "line 4"),
        ("6,3", "6,", "line 4"),
        ("6,3", "6,inf", "line 4"),
        ("6,3", "6,3,1", "line 4"),
        ("x2", "x3", "x2"),
    ];
    for (from, to, cause) in cases {
        let site = Site::empty();
        site.edit("five-points.csv", from, to);
        let message = site.run(&[]).unwrap_err();
        assert!(message.contains("five-points.csv") && message.contains(cause), "{message}");
        assert!(!site.0.path().join("out").exists());
    }
}

#[test]
fn a_readme_that_is_not_the_reports_is_kept() {
    let site = Site::empty();
    site.write("out/README.md", "mine");
    assert!(
        site.run(&["regression-projections"])
            .unwrap_err()
            .contains("README.md is not part of a report")
    );
    assert_eq!(site.output(), Folder::from([("README.md".into(), "mine".into())]));
}

#[test]
fn an_unknown_chapter_and_a_missing_browser_get_clear_messages() {
    let site = Site::empty();
    assert!(site.run(&["kernels"]).unwrap_err().contains("mle-kernels"));
    assert!(site.run(&["--pdf"]).unwrap_err().contains("needs a Chromium on PATH"));
    assert!(site.output().is_empty());
}
