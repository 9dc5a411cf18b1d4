use serde_json::json;

use crate::sandbox::{Sandbox, TWO_CLASSES, assert_close, assert_has};

#[test]
fn logistic_regression_finds_the_log_odds_ratio_and_its_standard_error() {
    let sandbox = Sandbox::with(&[
        ("d.csv", "a,y\n0,no\n0,yes\n1,no\n1,yes\n1,yes\n1,yes\n"),
        ("q.csv", "a\n1\n"),
    ]);
    let fit = sandbox.json("fit logistic d.csv --target y --scale --save m.json");
    assert_has(
        &fit,
        json!({
            "classes": ["no", "yes"], "coefficients": [3_f64.ln()], "intercept": 0, "converged": true,
            "standard_errors": [(10_f64 / 3.0).sqrt()], "intercept_standard_error": 2_f64.sqrt(),
        }),
    );
    assert_eq!(sandbox.lines("predict m.json q.csv"), ["yes"]);
    assert_close(&sandbox.numbers("predict m.json q.csv --decision"), &json!([3_f64.ln()]), 1e-9);
    let (header, rows) = sandbox.sheet("predict m.json q.csv --proba");
    assert_close(&json!([header, rows]), &json!(["no,yes", [[0.25, 0.75]]]), 1e-9);
}

#[test]
fn a_softmax_s_lines_give_its_decisions_in_the_data_s_units() {
    let sandbox = Sandbox::with(&[("d.csv", "a,y\n10,10\n20,9\n40,-1\n"), ("q.csv", "a\n7\n")]);
    let fit = sandbox.json("fit logistic d.csv --target y --lambda 1 --scale --save m.json");
    assert!(fit.get("standard_errors").is_none());
    let line = |class: usize| {
        fit["intercept"][class].as_f64().unwrap()
            + 7.0 * fit["coefficients"][class][0].as_f64().unwrap()
    };
    let (header, rows) = sandbox.sheet("predict m.json q.csv --decision");
    assert_close(&json!([header, rows]), &json!(["-1,9,10", [[line(0), line(1), line(2)]]]), 1e-12);
}

#[test]
fn knn_s_probabilities_are_shares_of_the_votes() {
    let sandbox = Sandbox::with(&[("d.csv", TWO_CLASSES), ("q.csv", "a,b\n0,0\n")]);
    sandbox.refuses("fit knn d.csv --target y", "k is 5");
    sandbox.run("fit knn d.csv --target y --k 3 --save m.json");
    let (header, rows) = sandbox.sheet("predict m.json q.csv --proba");
    assert_close(&json!([header, rows]), &json!(["no,yes", [[2.0 / 3.0, 1.0 / 3.0]]]), 1e-15);
    sandbox.refuses("predict m.json q.csv --decision", "no decision values");
    sandbox.refuses("transform m.json q.csv", "use `mercer predict`");
}

#[test]
fn lda_classifies_and_projects() {
    let data = "a,flag,y\n-2,0,p\n0,0,p\n2,0,p\n2,1,q\n4,1,q\n6,1,q\n";
    let sandbox = Sandbox::with(&[("d.csv", data), ("q.csv", "a\n3\n")]);
    sandbox.refuses("fit lda d.csv --target y", "singular: column \"flag\"");
    sandbox.refuses("fit lda d.csv --target y --drop flag --components 2", "from 1 to 1");
    let fit = sandbox.json("fit lda d.csv --target y --drop flag --scale --save m.json");
    let per_sd = (6_f64 / 16.0).sqrt();
    assert_has(&fit, json!({ "means": [[0], [4]], "directions": [[per_sd]] }));
    assert_eq!(sandbox.lines("predict m.json q.csv"), ["q"]);
    assert_close(&sandbox.numbers("transform m.json q.csv"), &json!([per_sd]), 1e-12);
    let p = 1.0 / (1.0 + 1.5_f64.exp());
    assert_close(&sandbox.sheet("predict m.json q.csv --proba").1, &json!([[p, 1.0 - p]]), 1e-12);
}

/// Means 0 and 4, with variances 1 and 4.
const UNEQUAL: &str = "a,y\n-1,p\n1,p\n2,q\n6,q\n2,q\n6,q\n";

#[test]
fn gaussian_classifiers_follow_bayes_rule_with_any_priors() {
    let sandbox = Sandbox::with(&[("d.csv", UNEQUAL), ("q.csv", "a\n1\n")]);
    let (pooled, apart) = ((-8.0_f64 / 6.0).exp(), (0.5_f64 - 9.0 / 8.0).exp() / 2.0);
    for (model, ratio) in
        [("centroid", pooled), ("lda", pooled), ("naive-bayes", apart), ("qda", apart)]
    {
        for (priors, odds) in [("shares", 2.0), ("equal", 1.0), ("q=0.9,p=0.1", 9.0)] {
            let fit =
                format!("fit {model} d.csv --target y --scale --priors {priors} --save m.json");
            assert_has(&sandbox.json(&fit), json!({ "model": model, "means": [[0], [4]] }));
            let p = 1.0 / (1.0 + odds * ratio);
            let (header, rows) = sandbox.sheet("predict m.json q.csv --proba");
            assert_close(&json!([header, rows]), &json!(["p,q", [[p, 1.0 - p]]]), 1e-12);
        }
    }
    for (flags, cause) in [
        ("--priors p=1", "leaves out the class \"q\""),
        ("--priors p=1,q=1,r=1", "\"r\", which is not a class"),
        ("--priors p=1,q=-1", "a prior"),
        ("--shrinkage 2", "from 0 to 1"),
    ] {
        sandbox.refuses(&format!("fit qda d.csv --target y {flags}"), cause);
    }
}

#[test]
fn fisher_s_projection_is_centred_and_in_the_data_s_units_whatever_the_flags() {
    let sandbox = Sandbox::with(&[("d.csv", UNEQUAL), ("q.csv", "a\n0\n")]);
    let per_sd = 3_f64.sqrt().recip();
    for flags in ["", "--priors equal", "--scale --shrinkage 0.5"] {
        let fit = sandbox.json(&format!("fit lda d.csv --target y {flags} --save m.json"));
        assert_has(&fit, json!({ "directions": [[per_sd]] }));
        let score = json!([-8.0 / 3.0 * per_sd]);
        assert_close(&sandbox.numbers("transform m.json q.csv"), &score, 1e-12);
    }
}

#[test]
fn a_singular_class_is_named_and_shrinkage_mends_it() {
    let data = "a,b,y,w\n5,5,absent,0\n0,0,p,1\n1,2,p,1\n2,1,p,1\n7,3,q,1\n8,3,q,1\n9,3,q,1\n";
    let sandbox = Sandbox::with(&[("d.csv", data), ("q.csv", "a,b\n1,1\n8,3\n")]);
    for model in ["qda", "naive-bayes"] {
        let fit = format!("fit {model} d.csv --target y --weights w");
        sandbox.refuses(&fit, "class \"q\" is singular: within it, column \"b\"");
        sandbox.run(&format!("{fit} --shrinkage 0.1 --priors p=0.5,q=0.5 --save m.json"));
        assert_eq!(sandbox.lines("predict m.json q.csv"), ["p", "q"]);
    }
}
