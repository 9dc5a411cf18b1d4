use std::path::Path;

use serde_json::Value;

use crate::sandbox::{Sandbox, agree, fixtures};

#[test]
fn every_hard_case_passes_with_default_settings() {
    let entries = std::fs::read_dir(fixtures("hard-cases")).unwrap();
    let cases: Vec<_> =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    assert!(!cases.is_empty());
    let failed = cases.iter().filter(|case| std::panic::catch_unwind(|| check(case)).is_err());
    assert_eq!(failed.collect::<Vec<_>>(), [] as [&Path; 0]);
}

fn check(folder: &Path) {
    let sandbox = Sandbox::copy_of(folder);
    let case: Value = serde_json::from_str(&sandbox.read("case.json")).unwrap();
    let mut fit = format!("fit {} data.csv --save model.json", text(&case["model"]));
    for (flag, value) in case["flags"].as_object().unwrap() {
        fit += &if value == true {
            format!(" --{flag}")
        } else {
            format!(" --{flag}={}", text(value))
        };
    }
    if sandbox.read("data.csv").lines().next().unwrap().split(',').any(|name| name == "y") {
        fit += " --target y";
    }
    let query = if folder.join("query.csv").exists() { "query.csv" } else { "data.csv" };
    let predict = format!("predict model.json {query}");

    let expect = case["expect"].as_object().unwrap();
    if let Some(words) = expect.get("error") {
        let message = sandbox.refusal(&fit).to_lowercase();
        return assert!(texts(words).iter().any(|word| message.contains(word)), "{message}");
    }
    let fitted = sandbox.json(&fit);
    let tol = || expect["tol"].as_f64().unwrap();
    assert!(expect.keys().any(|key| key != "tol"), "the case expects nothing");
    for (key, expected) in expect {
        match key.as_str() {
            "values" => {
                let found = sandbox.numbers(&predict);
                assert!(agree(&found, expected, &|_| tol()), "{found} is not {expected}");
            }
            "labels" => assert_eq!(sandbox.lines(&predict), texts(expected)),
            "partition" => assert_eq!(groups(&sandbox.lines(&predict)), groups(&texts(expected))),
            "fit" => {
                for (field, expected) in expected.as_object().unwrap() {
                    let (found, allowed) = (&fitted[field], |value: f64| tol() * value.abs());
                    assert!(agree(found, expected, &allowed), "{field}: {found} is not {expected}");
                }
            }
            "tol" => {}
            other => panic!("{other} is not a key of `expect`"),
        }
    }
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn texts(list: &Value) -> Vec<String> {
    list.as_array().unwrap().iter().map(text).collect()
}

/// Names each cluster by its first row.
fn groups(clusters: &[String]) -> Vec<Option<usize>> {
    clusters.iter().map(|cluster| clusters.iter().position(|other| other == cluster)).collect()
}
