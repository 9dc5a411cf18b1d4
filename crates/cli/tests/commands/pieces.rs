//! `summarize`, and `fit` from summaries.

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_close, fixtures};

const PIECES: &str = "0.json 1.json 2.json 3.json";

/// The penguins, cut so that each piece lacks some species and islands, and the first has one row.
fn penguins() -> Sandbox {
    let text = std::fs::read_to_string(fixtures("penguins.csv")).unwrap();
    let (sandbox, lines) = (Sandbox::with(&[("all.csv", &text)]), Vec::from_iter(text.lines()));
    for (i, rows) in [1..2, 2..160, 160..280, 280..lines.len()].into_iter().enumerate() {
        sandbox.write(&format!("{i}.csv"), &[&lines[..1], &lines[rows]].concat().join("\n"));
    }
    sandbox
}

fn summarize(sandbox: &Sandbox, flags: &str) {
    (0..4).for_each(|i| drop(sandbox.run(&format!("summarize {i}.csv {flags} --out {i}.json"))));
}

#[test]
fn summaries_give_the_model_of_the_whole_file() {
    let sandbox = penguins();
    let sizes = "--columns bill_length_mm,bill_depth_mm,sex";
    for (data, models) in [
        (
            "--target body_mass_g",
            &["ols", "ols --no-intercept", "ridge --scale", "lasso --lambda 900 --l1-ratio 0.99"][..],
        ),
        (
            "--target body_mass_g,bill_depth_mm --columns island,bill_length_mm,sex --poly 2",
            &["ols", "ridge --scale"],
        ),
        (
            &format!("--target species {sizes} --weights year"),
            &[
                "lda --priors equal",
                "qda",
                "qda --shrinkage 0.1 --scale",
                "centroid",
                "naive-bayes",
            ],
        ),
        (&format!("--target year --categorical year {sizes}"), &["lda --components 1"]),
        ("--drop year", &["pca --scale --components 3 --whiten"]),
    ] {
        summarize(&sandbox, &format!("{data} --missing drop"));
        for model in models {
            let whole = sandbox
                .json(&format!("fit {model} all.csv {data} --missing drop --save whole.json"));
            let merged = sandbox.json(&format!("fit {model} {PIECES} --save merged.json"));
            let is_result =
                |(name, _): &(&String, &Value)| !["seconds", "iterations"].contains(&name.as_str());
            for (name, value) in whole.as_object().unwrap().iter().filter(is_result) {
                assert_close(&merged[name], value, 1e-8);
            }
            let [whole, merged] =
                ["whole", "merged"].map(|it| sandbox.json(&format!("score {it}.json all.csv")));
            for (name, value) in whole["metrics"].as_object().unwrap() {
                assert_close(&merged["metrics"][name], value, 1e-8);
            }
        }
    }
}

#[test]
fn columns_and_levels_are_matched_as_in_one_file() {
    let sandbox = Sandbox::with(&[
        ("a.csv", "x,g,y\n1,10,2\n2,10,5\n4,2.0,3\n"),
        ("b.csv", "y,g,x\n9,2,3\n4,1,7\n1,1,5\n"),
        ("all.csv", "x,g,y\n1,10,2\n2,10,5\n4,2.0,3\n3,2,9\n7,1,4\n5,1,1\n"),
    ]);
    for piece in ["a", "b"] {
        sandbox
            .run(&format!("summarize {piece}.csv --target y --categorical g --out {piece}.json"));
    }
    let whole = sandbox.json("fit ols all.csv --target y --categorical g");
    let merged = sandbox.json("fit ols a.json b.json");
    assert_eq!(merged["features"], whole["features"]);
    assert_close(&merged["coefficients"], &whole["coefficients"], 1e-12);
}

#[test]
fn what_summaries_cannot_support_is_refused_by_name() {
    let sandbox = penguins();
    summarize(&sandbox, "--target body_mass_g --missing drop");
    sandbox.run("summarize all.csv --target species --missing drop --out classes.json");
    sandbox.run("summarize all.csv --missing drop --out bare.json");
    for (command, cause) in [
        ("fit svr 1.json", "this model needs the rows themselves"),
        ("fit ridge 1.json --lambda 1,2", "leave-one-out needs the rows"),
        ("fit lda classes.json --shrinkage auto", "shrinkage needs the rows"),
        ("fit qda classes.json", "class \"Chinstrap\""),
        ("fit ols 1.json --plot p.svg", "--plot needs the rows"),
        ("fit ols 1.json --poly 2", "--poly acts on rows"),
        ("fit ols 1.json --no-header", "--no-header acts on rows"),
        ("fit lda 1.json", "summarize with --categorical \"body_mass_g\""),
        ("fit ols classes.json", "hold \"species\" as classes"),
        ("fit ols bare.json", "made with --target"),
        ("fit ols 1.json ./1.json", "given twice"),
        ("fit ols 1.json 2.csv", "2.csv: this is not a summary file"),
        ("fit ols 1.json 2.json --save 2.json", "it is also an input"),
        ("cv ols 1.json", "1.json is a summary, and this command needs rows"),
        ("summarize 1.csv --scale --out s.json", "give it to `mercer fit`"),
        ("summarize 1.csv --missing mean --out s.json", "its own means"),
    ] {
        sandbox.refuses(command, cause);
    }
}

#[test]
fn summaries_that_do_not_match_are_refused_with_the_difference() {
    let sandbox = Sandbox::with(&[("a.csv", "x,g,y\n1,red,2\n2,blue,5\n")]);
    sandbox.run("summarize a.csv --target y --out a.json");
    for (text, flags, cause) in [
        ("x,g,y\n1,red,2\n", "--target x", "the target is \"x\" in it, and \"y\" in them"),
        ("x,g,y\n1,red,2\n", "--target y --poly 2", "--poly is 2 in it, and absent in them"),
        ("x,g,y,w\n1,red,2,3\n", "--target y --weights w", "--weights is \"w\" in it"),
        ("z,g,y\n1,red,2\n", "--target y", "only one has the column \"x\""),
        ("x,g,y\n1,3,2\n", "--target y", "column \"g\" holds numbers in one and categories"),
        ("x,g,y\n2024-02-13,red,2\n", "--target y", "column \"x\" holds dates in only one"),
        ("x,g,y\n1,Red,2\n", "--target y", "column \"g\" has both \"Red\" and \"red\""),
        ("x,g,y\n1,red,no\n", "--target y", "the target \"y\" holds numbers in one and classes"),
    ] {
        sandbox.write("b.csv", text);
        sandbox.run(&format!("summarize b.csv {flags} --out b.json"));
        sandbox.refuses(
            "fit ols a.json b.json",
            &format!("b.json does not match the summaries before it: {cause}"),
        );
    }
    sandbox.run("summarize a.csv --target y --poly 2 --out a.json");
    sandbox.run("summarize a.csv --target y --poly 2 --columns g,x --out b.json");
    sandbox.refuses("fit ols a.json b.json", "the order of --columns");
}

#[test]
fn a_damaged_summary_is_refused() {
    let sandbox = Sandbox::with(&[("a.csv", "x,y\n1,2\n2,5\n")]);
    sandbox.run("summarize a.csv --target y --out a.json");
    let good = sandbox.read("a.json");
    for text in [&good[..good.len() / 2], &good.replace("\"rows\":2", "\"rows\":3")] {
        sandbox.write("bad.json", text);
        sandbox.refuses("fit ols bad.json", "bad.json: the summary is damaged");
    }
}
