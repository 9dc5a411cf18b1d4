//! The page as Chromium lays it out.

#[path = "../../src/report/browser.rs"]
mod browser;

use std::fs;

use serde_json::Value;

use super::REPORT;

/// What `faults.js` finds in a page.
fn inspect(page: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("index.html");
    // The page's policy forbids scripts. This copy allows ours, and keeps the rest of the policy.
    let page =
        page.replacen("default-src 'none';", "default-src 'none'; script-src 'unsafe-inline';", 1);
    fs::write(&file, format!("{page}<script>{}</script>", include_str!("faults.js"))).unwrap();
    let mut command = browser::headless(&browser::find().unwrap(), folder.path());
    let output =
        command.args(["--virtual-time-budget=60000", "--dump-dom"]).arg(file).output().unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    let verdict = dom.find("{\"faults\"").zip(dom.rfind('}'));
    let (start, end) =
        verdict.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_str(&dom[start..=end]).unwrap()
}

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn chromium_finds_no_unrendered_formula_missing_figure_or_dead_link() {
    let found = inspect(&REPORT["index.html"]);
    assert_eq!(found["faults"], Value::Array(vec![]));
    let count = |what: &str| found[what].as_u64().unwrap() as usize;
    // The front page shows one figure of each chapter again.
    let figures = REPORT.keys().filter(|name| name.ends_with(".svg")).count();
    assert_eq!(count("figures"), figures + super::CHAPTERS.len());
    assert!(count("formulas") > 1000 && count("links") > 50, "{found}");
}

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn chromium_finds_each_kind_of_fault() {
    let found =
        inspect(r##"<p>$\alpha$</p><img src="gone.svg"><svg></svg><a href="#gone">link</a>"##);
    let faults = found["faults"].as_array().unwrap().iter();
    let kinds: Vec<_> = faults.filter_map(|fault| fault.as_str()?.split(':').next()).collect();
    assert_eq!(kinds, ["unrendered formula", "missing figure", "missing figure", "dead link"]);
}
