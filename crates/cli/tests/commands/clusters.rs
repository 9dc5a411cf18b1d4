use std::f64::consts::TAU;

use serde_json::json;

use crate::sandbox::{Sandbox, assert_close, assert_has};

#[test]
fn medoids_are_rows_of_the_file() {
    let sandbox = Sandbox::with(&[("d.csv", "a\nNA\n0\n1\n2\n3\n100\n")]);
    let fit = |flags| sandbox.json(&format!("fit kmedoids d.csv --k 1 --missing drop {flags}"));
    assert_has(&fit(""), json!({ "medoids": [4], "centers": [[3]], "inertia": 9423 }));
    assert_has(&fit("--metric manhattan"), json!({ "medoids": [3], "inertia": 102 }));
    assert_has(&fit("--metric euclidean --scale"), json!({ "medoids": [3], "centers": [[2]] }));
}

#[test]
fn precomputed_dissimilarities_are_taken_as_they_are() {
    let matrix = "p,q,r,s\n0,1,2,9\n1,0,1,8\n2,1,0,7\n9,8,7,0\n";
    let sandbox = Sandbox::with(&[("d.csv", matrix), ("q.csv", "s,r,q,p\n1,6,7,8\n9,2,1,0\n")]);
    let fit = "fit kmedoids d.csv --k 2 --metric precomputed --save m.json";
    assert_has(&sandbox.json(fit), json!({ "medoids": [1, 3], "centers": null, "inertia": 2 }));
    assert_eq!(sandbox.lines("predict m.json q.csv"), ["1", "0"]);
    sandbox.refuses(&format!("{fit} --scale"), "as they are");
    sandbox.refuses(&format!("{fit} --drop s"), "3 columns of dissimilarities");
}

#[test]
fn klines_gives_each_of_two_crossing_lines() {
    let data = "a,y\n0,0\n1,6\n2,2\n3,4\n4,4\n5,2\n6,6\n7,0\n";
    let sandbox = Sandbox::with(&[("d.csv", data), ("q.csv", "a\n10\n")]);
    let fit = sandbox.json("fit klines d.csv --target y --k 2 --scale --save m.json");
    assert_has(&fit, json!({ "coefficients": [[1], [-1]], "intercepts": [0, 7], "objective": 0 }));
    let (header, rows) = sandbox.sheet("predict m.json q.csv");
    assert_close(&json!([header, rows]), &json!(["line0,line1", [[10, -3]]]), 1e-12);
}

#[test]
fn mean_shift_predicts_the_mode_that_a_row_climbs_to() {
    let sandbox = Sandbox::with(&[("d.csv", "a\n0\n1\n2\n50\n"), ("q.csv", "a\n40\n-3\n")]);
    let fit = sandbox.json("fit mean-shift d.csv --scale --bandwidth 0.1 --save m.json");
    assert_close(&fit["centers"], &json!([[1], [50]]), 1e-5);
    assert_eq!(sandbox.lines("predict m.json q.csv"), ["1", "0"]);
}

#[test]
fn a_mixture_is_reported_in_the_data_s_units() {
    let sandbox = Sandbox::with(&[
        ("d.csv", "a,w\n-1,1\n1,1\n97,3\n103,3\n"),
        ("i.csv", "a\n5\n90\n"),
        ("q.csv", "a\n25\n"),
    ]);
    let likelihood = 2.0 * 0.25_f64.ln() + 6.0 * (0.75_f64 / 3.0).ln() - 4.0 * (TAU.ln() + 1.0);
    let fit = "fit mixture d.csv --k 2 --weights w";
    for flags in
        ["", "--scale --init i.csv", "--covariance diagonal", "--covariance spherical --scale"]
    {
        assert_has(
            &sandbox.json(&format!("{fit} {flags} --save m.json")),
            json!({
                "weights": [0.25, 0.75], "means": [[0], [100]], "covariances": [[[1]], [[9]]],
                "log_likelihood": likelihood, "bic": 5.0 * 8_f64.ln() - 2.0 * likelihood,
            }),
        );
        let (header, rows) = sandbox.sheet("predict m.json q.csv --proba");
        assert_close(&json!([header, rows]), &json!(["cluster0,cluster1", [[0.5, 0.5]]]), 1e-9);
        assert_eq!(sandbox.lines("predict m.json d.csv"), ["0", "0", "1", "1"]);
    }
    let shared = sandbox.json(&format!("{fit} --covariance shared"));
    assert_has(&shared, json!({ "covariances": [[[7]], [[7]]] }));
    assert!(sandbox.run(fit).contains("covariances     2 (see --json)"));
}

#[test]
fn mini_batches_find_nearly_the_inertia_of_plain_kmeans() {
    let sandbox = Sandbox::with(&[]);
    let values = Vec::from_iter((0..50_000).map(|i| f64::from(i % 2 * 9) + f64::from(i).sin()));
    sandbox.write_npy("x.npy", &[50_000, 1], &values);
    let inertia =
        |flags| sandbox.json(&format!("fit kmeans x.npy --k 2 {flags}"))["inertia"].as_f64();
    let excess = inertia("--batch-size 256").unwrap() / inertia("").unwrap() - 1.0;
    assert!(excess > 0.0 && excess < 0.005, "{excess}");
    sandbox.refuses("fit kmeans x.npy --k 2 --batch-size 0", "the batch size is 0");
}
