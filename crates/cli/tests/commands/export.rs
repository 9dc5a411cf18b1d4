use serde_json::{Value, json};

use crate::sandbox::{Sandbox, TWO_CLASSES, assert_close, assert_has, fixtures};

/// Whether two files in LIBSVM's formats have the same words and, to within rounding, numbers.
#[track_caller]
fn assert_same_text(found: &str, expected: &Value) {
    let words = |line: &str| -> Value {
        line.split([' ', ':'])
            .map(|word| word.parse::<f64>().map_or(json!(word), Value::from))
            .collect()
    };
    let expected = expected.as_array().unwrap().iter().map(|line| words(line.as_str().unwrap()));
    assert_close(&found.lines().map(words).collect(), &expected.collect(), 1e-12);
}

#[test]
fn exports_are_those_for_which_libsvm_gave_our_predictions() {
    let sandbox = Sandbox::copy_of(&fixtures("models"));
    let cases: Vec<Value> = serde_json::from_str(&sandbox.read("libsvm.json")).unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let (file, flags) = (case["file"].as_str().unwrap(), case["flags"].as_str().unwrap());
        let export =
            sandbox.json(&format!("export {file} {flags} --format libsvm --out model.txt"));
        assert_same_text(&sandbox.read("model.txt"), &case["model"]);
        if flags.contains("--data-out") {
            assert_same_text(&sandbox.read("rows.txt"), &case["rows"]);
        }
        let label = |line: &String| match export["classes"].as_array() {
            Some(classes) => {
                export["labels"][classes.iter().position(|it| it == line).unwrap()].clone()
            }
            None => line.parse::<f64>().unwrap().into(),
        };
        let ours = sandbox.lines(&format!("predict {file} query.csv")).iter().map(label).collect();
        assert_close(&ours, &case["svm_predict"], 1e-10);
    }
}

#[test]
fn integer_classes_keep_their_values_and_a_plane_absorbs_its_scaling() {
    let sandbox = Sandbox::with(&[("d.csv", "a,y\n0,-1\n4,+1.0\n")]);
    sandbox.run("fit svc d.csv --target y --kernel linear --scale --c inf --save m.json");
    sandbox.run("export m.json --format libsvm --out m.txt");
    let header = ["svm_type c_svc", "kernel_type linear", "nr_class 2", "total_sv 1"];
    let plane = ["rho -1", "label -1 1", "nr_sv 0 1", "SV", "-1 1:0.5"];
    assert_same_text(&sandbox.read("m.txt"), &json!([&header[..], &plane].concat()));
}

#[test]
fn prepared_rows_carry_their_labels_and_leave_out_dropped_ones() {
    let sandbox = Sandbox::with(&[("d.csv", "a,b,y\n0,u,no\nNA,u,no\n2,v,yes\n")]);
    sandbox.run("fit svc d.csv --target y --missing drop --save m.json");
    let export = sandbox
        .json("export m.json d.csv --format libsvm --number-classes --out m.txt --data-out d.txt");
    assert_has(
        &export,
        json!({ "features": ["a", "b=u", "b=v"], "labels": [0, 1], "dropped_rows": 1 }),
    );
    assert_eq!(sandbox.read("d.txt"), "0 2:1\n1 1:2 3:1\n");
    sandbox.write("d.csv", "a,b,y\n0,u,NA\n0,v,maybe\n");
    sandbox
        .run("export m.json d.csv --format libsvm --number-classes --out m.txt --data-out d.txt");
    assert_eq!(sandbox.read("d.txt"), "2 2:1\n2 3:1\n");
}

#[test]
fn what_libsvm_has_no_form_for_is_refused() {
    let far: String = (0..40).map(|i| format!("{},{},{}\n", 100_000 + i, i % 5, i * i)).collect();
    let sandbox = Sandbox::with(&[("d.csv", TWO_CLASSES), ("far.csv", &format!("a,b,y\n{far}"))]);
    for (fit, flags, cause) in [
        ("ridge d.csv --target a", "", "only svc, svr and one-class"),
        ("svc d.csv --target y", "", "\"no\" is not one; --number-classes"),
        ("svr d.csv --target a", "", "text columns"),
        ("svr d.csv --target a --drop y --scale", "", "cannot hold --scale"),
        ("svr d.csv --target a --drop y --poly 2", "", "cannot hold --poly"),
        (
            "svr d.csv --target a --kernel laplacian",
            "d.csv --data-out r.txt",
            "no laplacian kernel",
        ),
        ("svr far.csv --target y --kernel poly --degree 2 --coef0 1 --c 1000", "", "rounding"),
        ("svr d.csv --target a", "d.csv", "--data-out"),
        ("svr d.csv --target a", "--data-out r.txt", "DATA"),
        ("svr d.csv --target a", "d.csv --data-out ./m.txt", "two outputs"),
        ("svr d.csv --target a", "d.csv --data-out d.csv", "also an input"),
    ] {
        sandbox.run(&format!("fit {fit} --save m.json"));
        sandbox.refuses(&format!("export m.json {flags} --format libsvm --out m.txt"), cause);
    }
}

#[test]
fn a_libsvm_file_keeps_its_labels_and_its_indices() {
    let rows = "1 1:2 2:1 3:1\n-1 1:-1 3:2\n1 1:3 2:1\n-1 1:-2 2:4\n";
    let sandbox = Sandbox::with(&[("train", rows)]);
    assert_eq!(sandbox.json("cv svc train --folds 2 --save m.json")["split"], "stratified");
    assert_eq!(sandbox.json("score m.json train")["metrics"]["accuracy"], 1.0);
    sandbox.run("export m.json train --format libsvm --out m.txt --data-out rows.txt");
    assert_eq!(sandbox.read("rows.txt"), rows);

    sandbox.run("fit svc train --drop f2 --save m.json");
    sandbox.refuses("export m.json --format libsvm --out m.txt", "numbered features");
    sandbox.run("fit kde train --save m.json");
    assert!(sandbox.json("score m.json train")["metrics"]["log_density"].is_f64());
}
