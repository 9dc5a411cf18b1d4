//! The support vector machines beyond `svc --c` and `svr`.

use serde_json::json;

use crate::sandbox::{Sandbox, TWO_CLASSES, assert_close, assert_has};

#[test]
fn one_class_follows_libsvms_conventions() {
    let sandbox =
        Sandbox::with(&[("d.csv", "a\n1\n2\n3\n4\n"), ("q.csv", "a,y\n1,-1\n5,1\n6,-1\n")]);
    // The alphas add up to νn = 1.5 on the rows nearest the origin, so w = 2, and f(2) = 0.
    let fit = sandbox.json("fit one-class d.csv --kernel linear --nu 0.375 --save m.json");
    assert_has(
        &fit,
        json!({"support": [0, 1], "alphas": [1, 0.5], "intercept": -4, "objective": 2}),
    );
    assert_eq!(sandbox.lines("predict m.json q.csv"), ["-1", "1", "1"]);
    assert_close(&sandbox.numbers("predict m.json q.csv --decision"), &json!([-2, 6, 8]), 1e-9);
    sandbox.run("predict m.json q.csv --out p.npy");
    assert_eq!(sandbox.read_npy::<i64>("p.npy"), (vec![3], vec![-1, 1, 1]));

    let (plain, known) =
        (sandbox.json("score m.json q.csv"), sandbox.json("score m.json q.csv --target y"));
    assert_has(
        &plain["metrics"],
        json!({"outlier_share": 1.0 / 3.0, "outlier_gap": 0.375 - 1.0 / 3.0}),
    );
    assert_has(&known["metrics"], json!({"accuracy": 2.0 / 3.0, "auc": 0.5}));
    sandbox.write("q.csv", "a,y\n1,0\n5,1\n");
    sandbox.refuses("score m.json q.csv --target y", "knows only 1, and -1");
    sandbox.refuses("fit one-class d.csv --nu 1.5", "nu is 1.5");
    sandbox.refuses("fit one-class d.csv --kernel linear --scale", "leaves no margin");
    assert!(sandbox.json("cv one-class d.csv --folds 2")["metrics"]["outlier_share"].is_number());
    sandbox.run("fit one-class d.csv --plot p.svg");
    assert!(sandbox.read("p.svg").contains("outlier"));
}

#[test]
fn nu_takes_the_place_of_c() {
    let sandbox = Sandbox::with(&[("d.csv", "a,y\n0,0\n1,0\n4,1\n5,1\n9,1\n")]);
    let fit = "fit svc d.csv --target y --kernel linear";
    // Each class carries 1.5, so the outer rows are on the margin.
    let expected = json!({"nu": 0.6, "support": [0, 1, 2, 3], "coefficients": [0.4], "intercept": -1, "objective": 0.08});
    assert_has(&sandbox.json(&format!("{fit} --nu 0.6 --tol 1e-10")), expected);
    sandbox.refuses(&format!("{fit} --nu 0.9"), "at most 0.8,");
    sandbox.refuses(&format!("{fit} --nu 0.5 --c 2"), "cannot be used with");
}

#[test]
fn a_precomputed_kernel_equals_its_formula_in_folds_and_without_some_rows() {
    let points = [0.0, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 6.0];
    let labels = ["a", "a", "b", "", "a", "b", "a", "b", "b"];
    let table = |header: &str, cells: &dyn Fn(f64) -> String| {
        let rows = points.iter().zip(labels).map(|(&x, label)| format!("{label},{}\n", cells(x)));
        format!("y,{header}\n{}", String::from_iter(rows))
    };
    let gram = table("a,b,c,d,e,f,g,h,i", &|x| points.map(|z| (x * z).to_string()).join(","));
    let sandbox = Sandbox::with(&[("k.csv", &gram), ("x.csv", &table("x", &|x| x.to_string()))]);
    let outcome = |file: &str, kernel: &str| {
        let flags =
            format!("svc {file} --target y --drop-unlabelled --kernel {kernel} --tol 1e-10");
        sandbox.run(&format!("fit {flags} --save m.json"));
        let folds = &sandbox.json(&format!("cv {flags} --folds 2"))["fold_metrics"]["auc"];
        json!([sandbox.numbers(&format!("predict m.json {file} --decision")), folds])
    };
    let expected = outcome("x.csv", "linear");
    assert_close(&outcome("k.csv", "precomputed"), &expected, 1e-8);
    sandbox.refuses(
        "export m.json --format libsvm --number-classes --out m.txt",
        "--kernel precomputed",
    );
}

#[test]
fn what_would_spoil_a_precomputed_kernel_is_refused() {
    let sandbox = Sandbox::with(&[
        ("k.csv", "a,b\n2,1\n1,3\n"),
        ("skew.csv", "a,b\n2,1\n0,3\n"),
        ("d.csv", TWO_CLASSES),
    ]);
    for (command, cause) in [
        ("svc d.csv --target y", "square matrix, but this has 4 rows and 2 columns"),
        ("one-class skew.csv", "must be symmetric"),
        ("one-class k.csv --scale", "allows no --scale"),
        ("one-class k.csv --poly 2", "allows no --scale, --poly"),
        ("one-class k.csv --landmarks 1", "landmarks"),
        ("one-class k.csv --gamma 1", "--kernel precomputed has no --gamma"),
        ("kernel-pca k.csv --components 1", "only support vector machines"),
        ("kernel-kmeans k.csv --k 1", "only support vector machines"),
        ("kernel-ridge k.csv --target a", "only support vector machines"),
    ] {
        sandbox.refuses(&format!("fit {command} --kernel precomputed"), cause);
    }
}

#[test]
fn every_machine_takes_landmarks() {
    let sandbox = Sandbox::with(&[("d.csv", TWO_CLASSES)]);
    for model in
        ["svc d.csv --target y", "svr d.csv --target a --drop y", "one-class d.csv --drop y"]
    {
        let fit = |flags: &str| sandbox.json(&format!("fit {model} --tol 1e-9 {flags}"));
        assert_eq!(fit("--landmarks 1")["rows_kept"], 1);
        assert_close(&fit("--landmarks 4")["objective"], &fit("")["objective"], 1e-7);
    }
}
