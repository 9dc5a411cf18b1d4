use serde_json::json;

use crate::sandbox::{Sandbox, TWO_CLASSES, assert_close};

const POINTS: &str = "a,b\n0,100\n2,300\n10,5000\n14,5400\n";

#[test]
fn a_gaussian_is_the_same_with_and_without_scaling() {
    let sandbox = Sandbox::with(&[("d.csv", "a,b\n0,10\n2,10\n0,30\n2,30\n")]);
    for scale in ["", "--scale"] {
        let fit = sandbox.json(&format!("fit gaussian d.csv --save m.json {scale}"));
        assert_eq!((&fit["features"], &fit["classes"]), (&json!(["a", "b"]), &json!(null)));
        assert!(fit["seconds"]["read"].is_f64() && fit["seconds"]["compute"].is_f64());
        assert_close(&fit["mean"], &json!([1, 20]), 1e-14);
        assert_close(&fit["covariance"], &json!([[1, 0], [0, 100]]), 1e-14);
        let density = -1.0 - (10.0 * std::f64::consts::TAU).ln();
        assert_close(&sandbox.numbers("predict m.json d.csv"), &json!(vec![density; 4]), 1e-14);
    }
}

#[test]
fn scaling_only_centres_a_constant_column() {
    let sandbox = Sandbox::with(&[("d.csv", "a,b,w\n0.1,1,0.3\n0.1,2,7\n0.1,4,1.1\n")]);
    sandbox.run("fit kmeans d.csv --k 2 --weights w --scale --save m.json");
    let saved: serde_json::Value = serde_json::from_str(&sandbox.read("m.json")).unwrap();
    assert_eq!(saved["pipeline"]["steps"]["scaling"]["scales"][0], 1.0);
    sandbox.write("d.csv", "a,b\n1e-200,1\n2e-200,2\n");
    sandbox.refuses("fit kmeans d.csv --k 2 --scale", "column \"a\" varies too little");
}

#[test]
fn centres_are_given_and_reported_in_the_data_s_units() {
    let sandbox = Sandbox::with(&[("d.csv", POINTS)]);
    for start in ["b,a\n5000,10\n100,0\n", "10,5000\n0,100\n"] {
        sandbox.write("start.csv", start);
        let fit = sandbox.json("fit kmeans d.csv --k 2 --scale --init start.csv");
        assert_close(&fit["centers"], &json!([[12, 5200], [1, 200]]), 1e-13);
        assert_eq!(fit["converged"], true);
    }
    sandbox.write("start.csv", "0,100\n2,300\n");
    let fit = sandbox.json("fit kmeans d.csv --k 2 --init start.csv --max-iter 1");
    assert_eq!((&fit["iterations"], &fit["converged"]), (&json!(1), &json!(false)));
    sandbox.refuses("fit kmeans d.csv --k 3 --init start.csv", "2 starting centres");
}

#[test]
fn starting_labels_go_by_the_rows_of_the_file() {
    let sandbox =
        Sandbox::with(&[("d.csv", "a\n0\nNA\n2\n10\n14\n"), ("l.csv", "1\n0\n1\n0\n0\n")]);
    let fit = "fit kernel-kmeans d.csv --k 2 --kernel linear --missing drop --init-labels l.csv";
    assert_close(&sandbox.json(&format!("{fit} --save m.json"))["inertia"], &json!(10), 1e-12);
    assert_eq!(sandbox.lines("predict m.json d.csv"), ["1", "\"\"", "1", "0", "0"]);
    sandbox.write("l.csv", "1\n0\n0.5\n0\n0\n");
    sandbox.refuses(fit, "line 3");
    sandbox.write("l.csv", "1\n0\n");
    sandbox.refuses(fit, "it has 2 rows, but d.csv has 5");
}

#[test]
fn a_linear_machine_is_reported_in_the_file_s_units_and_rows() {
    let sandbox = Sandbox::with(&[("d.csv", "a,y\nNA,no\n0,no\n1,no\n2,\n3,yes\n9,yes\n")]);
    let fit = "fit svc d.csv --target y --kernel linear --c inf --missing drop";
    let plain = sandbox.json(fit);
    assert_close(&plain["alphas"], &json!([0.5, 0.5]), 1e-6);
    assert_close(&plain["objective"], &json!(-0.5), 1e-6);
    for fit in [plain, sandbox.json(&format!("{fit} --scale"))] {
        assert_eq!((&fit["support"], &fit["dropped_rows"]), (&json!([2, 4]), &json!(2)));
        assert_eq!(fit["classes"], json!(["no", "yes"]));
        assert_close(&json!([fit["coefficients"], fit["intercept"]]), &json!([[1], -2]), 1e-6);
    }
}

#[test]
fn svr_finds_the_flattest_line_within_its_tube() {
    let sandbox = Sandbox::with(&[("d.csv", "a\n0\n1\n2\n"), ("y.csv", "price\n0\n2\n4\n")]);
    sandbox.run(
        "fit svr d.csv --target-file y.csv --kernel linear --c 100 --epsilon 0.5 --save m.json",
    );
    assert_close(&sandbox.numbers("predict m.json d.csv"), &json!([0.5, 2, 3.5]), 1e-6);
}

#[test]
fn kernel_flags_reach_the_model() {
    let sandbox = Sandbox::with(&[("d.csv", TWO_CLASSES)]);
    for (flags, expected) in [
        ("", json!(["rbf", 1.0 / (2.5 + 0.1875), null, null])),
        ("--kernel laplacian --gamma=2", json!(["laplacian", 2, null, null])),
        ("--kernel poly --gamma 1", json!(["poly", 1, 3, 0])),
        ("--kernel poly --gamma 1 --degree 2 --coef0 4", json!(["poly", 1, 2, 4])),
    ] {
        let fit = sandbox.json(&format!("fit svc d.csv --target y {flags}"));
        let found = json!([fit["kernel"], fit["gamma"], fit["degree"], fit["coef0"]]);
        assert_close(&found, &expected, 1e-14);
    }
}

#[test]
fn class_weights_go_by_name() {
    let sandbox = Sandbox::with(&[("d.csv", "a,y\n0,-1\n0,-1\n0,1\n1,-1\n1,-1\n1,1\n")]);
    for (weights, winner) in [("1=1.5", "-1"), ("1=3", "1"), ("-1=0.2,1=1", "1")] {
        sandbox.run(&format!("fit svc d.csv --target y --class-weight {weights} --save m.json"));
        assert_eq!(sandbox.lines("predict m.json d.csv"), [winner; 6]);
    }
    let balanced = sandbox.json("fit svc d.csv --target y --class-weight balanced");
    assert_close(&balanced["objective"], &json!(-6), 1e-3);
    sandbox.write("d.csv", "a,w,y\n0,0,p\n0,1,q\n1,1,r\n");
    let fit = sandbox.json("fit svc d.csv --target y --weights w --class-weight r=2");
    assert_eq!(fit["classes"], json!(["q", "r"]));
}

#[test]
fn weights_equal_repeated_rows_through_filling_and_scaling() {
    let weighted = "a,b,w\n1,5,3\nNA,6,1\n5,9,1\n70,70,0\n";
    let repeated = "a,b\n1,5\n1,5\n1,5\nNA,6\n5,9\n";
    let sandbox = Sandbox::with(&[("w.csv", weighted), ("r.csv", repeated)]);
    let fit = |data| sandbox.json(&format!("fit kmeans {data} --k 1 --missing mean --scale"));
    for fit in [fit("w.csv --weights w"), fit("r.csv")] {
        assert_close(&json!([fit["centers"], fit["inertia"]]), &json!([[[2, 6]], 10]), 1e-13);
    }
}

#[test]
fn columns_are_chosen_and_categories_are_one_hot() {
    let sandbox = Sandbox::with(&[("d.csv", "n,color,gap\n10,red,\n9,blue,\n10,,\n10,red,\n")]);
    let fit = sandbox.json("fit pca d.csv --drop gap --categorical n --missing mean");
    assert_eq!(fit["features"], json!(["n=9", "n=10", "color=blue", "color=red"]));
    assert_close(&fit["mean"], &json!([0.25, 0.75, 1.0 / 3.0, 2.0 / 3.0]), 1e-14);
    assert_eq!(sandbox.json("fit gaussian d.csv --columns n --missing drop")["rows"], 4);
    sandbox.refuses("fit gaussian d.csv --missing mean", "\"gap\" has no values");
    sandbox.refuses("fit gaussian d.csv --missing drop", "no rows without a missing value");
    sandbox.refuses("fit gaussian d.csv --drop gap --scale", "line 4, column \"color\"");
}

#[test]
fn the_user_settles_a_doubtful_header() {
    let sandbox = Sandbox::with(&[("d.csv", "0,1\n3,4\n"), ("index.csv", ",a,\n0,5,\n1,7,\n")]);
    sandbox.refuses("fit gaussian d.csv", "--no-header");
    assert_eq!(sandbox.json("fit gaussian d.csv --header")["mean"], json!([3.0, 4.0]));
    assert_eq!(sandbox.json("fit gaussian d.csv --no-header --drop 0")["mean"], json!([2.5]));
    sandbox.refuses("fit gaussian index.csv", "--drop unnamed0");
    assert_eq!(sandbox.json("fit gaussian index.csv --drop unnamed0")["mean"], json!([6.0]));
}

#[test]
fn doubtful_labels_need_categorical() {
    let sandbox = Sandbox::with(&[("d.csv", "a\n0\n1\n2\n3\n")]);
    for (labels, cause, classes) in [
        ("y\nYes\nyes\nno\nno\n", "\"Yes\" and \"yes\"", json!(["Yes", "no", "yes"])),
        ("y\n0\n1\nl\n1\n", "line 4", json!(["0", "1", "l"])),
    ] {
        sandbox.write("y.csv", labels);
        sandbox.refuses("fit svc d.csv --target-file y.csv", cause);
        assert_eq!(
            sandbox.json("fit svc d.csv --target-file y.csv --categorical y")["classes"],
            classes
        );
    }
}

#[test]
fn the_seed_changes_the_model_and_the_threads_do_not() {
    let rows: String = (0..3000).map(|i| format!("{},{}\n", i * 37 % 101, i * 53 % 97)).collect();
    let sandbox = Sandbox::with(&[("d.csv", &format!("a,b\n{rows}"))]);
    let saved = |flags| {
        sandbox.run(&format!("fit kmeans d.csv --k 9 --restarts 2 --scale --save m.json {flags}"));
        sandbox.read("m.json")
    };
    assert_eq!(saved("--threads 1"), saved("--threads 3 --seed 0"));
    assert_ne!(saved("--seed 0"), saved("--seed 1"));
}

#[test]
fn flags_that_do_not_belong_are_refused() {
    let sandbox = Sandbox::with(&[("d.csv", TWO_CLASSES), ("w.csv", "a,w\n1,1\n2,-1\n")]);
    for (arguments, cause) in [
        ("forest d.csv", "forest"),
        ("gaussian absent.csv", "absent.csv"),
        ("gaussian d.csv --k 2", "--k"),
        ("gaussian d.csv --threads 0", "--threads"),
        ("gaussian d.csv --drop z", "no column \"z\""),
        ("gaussian d.csv --drop a,b,y", "no columns are left"),
        ("gaussian d.csv --columns a --drop b", "cannot be used with"),
        ("gaussian w.csv --weights w", "line 3: the weight is -1"),
        ("kmeans d.csv", "--k"),
        ("kmeans d.csv --k 2 --gamma 1", "--gamma"),
        ("kmeans d.csv --k 2 --target y", "takes no --target"),
        ("svc d.csv", "needs --target"),
        ("svc d.csv --target y --columns a,y", "\"y\" twice"),
        ("svc d.csv --target y --epsilon 1", "--epsilon"),
        ("svc d.csv --target y --degree 2", "--kernel poly"),
        ("svc d.csv --target y --coef0 -1", "--kernel poly"),
        ("svc d.csv --target y --kernel linear --gamma 1", "no --gamma"),
        ("svc d.csv --target y --c -1", "is -1"),
        ("svc d.csv --target y --tol 0", "tol is 0"),
        ("svc d.csv --target y --class-weight maybe=2", "not a class"),
        ("svr d.csv --target y", "line 2, column \"y\""),
        ("svr d.csv --target a --categorical a", "--categorical"),
    ] {
        sandbox.refuses(&format!("fit {arguments} --save m.json"), cause);
    }
}
