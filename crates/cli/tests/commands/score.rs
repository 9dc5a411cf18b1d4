use serde_json::json;

use crate::sandbox::{Sandbox, TWO_CLASSES, assert_close, assert_has};

#[test]
fn two_classes_are_scored_for_the_later_one() {
    // The model says no, no, no, yes, yes.
    let test = "a,y\n0,no\n0.5,yes\n1,yes\n3,no\n4,yes\n";
    let sandbox = Sandbox::with(&[("d.csv", TWO_CLASSES), ("t.csv", test)]);
    sandbox.run("fit svc d.csv --target y --columns a --kernel linear --save m.json");
    let score = sandbox.json("score m.json t.csv");
    assert_has(
        &score,
        json!({ "rows": 5, "classes": ["no", "yes"], "confusion": [[1, 1], [2, 1]] }),
    );
    assert_has(
        &score["metrics"],
        json!({
            "accuracy": 0.4, "balanced_accuracy": 5.0 / 12.0, "precision": 0.5, "recall": 1.0 / 3.0,
            "f1": 0.4, "auc": 4.0 / 6.0,
        }),
    );
    assert!(
        sandbox
            .run("score m.json t.csv")
            .contains("true \\ predicted  no  yes\nno                 1    1\n")
    );
}

#[test]
fn an_unseen_class_is_an_error_of_the_model_and_a_respelt_one_of_the_file() {
    let sandbox =
        Sandbox::with(&[("d.csv", TWO_CLASSES), ("t.csv", "a,b,y\n0,0,no\n4,1,yes\n4,1,maybe\n")]);
    sandbox.run("fit logistic d.csv --target y --lambda 1 --save m.json");
    let score = sandbox.json("score m.json t.csv");
    assert_eq!(score["unseen_classes"], json!(["maybe"]));
    assert_has(
        &score["metrics"],
        json!({ "accuracy": 2.0 / 3.0, "f1": 5.0 / 9.0, "log_loss": null }),
    );
    for (rows, cause) in
        [("0,0,no\n4,1,Yes\n", "knows as \"yes\""), ("0,0,0\n4,1,1\n", "none that the model knows")]
    {
        sandbox.write("t.csv", &format!("a,b,y\n{rows}"));
        sandbox.refuses("score m.json t.csv", cause);
    }
}

#[test]
fn values_are_scored_from_a_column_or_a_file() {
    let sandbox = Sandbox::with(&[
        ("d.csv", "a,y,z\n0,0,0\n1,1,2\n2,2,4\n"),
        ("t.csv", "z,truth,a,y\n0,1,0,0\n2,1,1,1\n4,4,2,2\n"),
        ("y.csv", "1\n1\n4\n"),
    ]);
    sandbox.run("fit ols d.csv --target y --columns a --save m.json");
    for target in ["--target truth", "--target-file y.csv"] {
        let expected = json!({ "rmse": (5.0f64 / 3.0).sqrt(), "mae": 1, "r2": 1.0 / 6.0 });
        assert_has(&sandbox.json(&format!("score m.json t.csv {target}"))["metrics"], expected);
    }
    sandbox.refuses("score m.json t.csv --target a", "one of the model's features");
    sandbox.refuses("score m.json t.csv --target y,z", "2 targets, but 1");

    sandbox.run("fit ols d.csv --target y,z --save m.json");
    assert_has(&sandbox.json("score m.json t.csv --target z,y")["metrics"], json!({ "rmse": 0 }));
    sandbox.run("fit ols d.csv --target-file y.csv --columns a --save m.json");
    sandbox.refuses("score m.json t.csv", "needs --target");
}

#[test]
fn weights_score_as_repeated_rows() {
    let rows = [("0,1,n", 2), ("1,0,y", 1), ("2,3,n", 3), ("2,2,y", 1), ("9,9,n", 0), ("4,3,y", 2)];
    let weighted: String = rows.iter().map(|(row, weight)| format!("{row},{weight}\n")).collect();
    let repeated: String =
        rows.iter().map(|&(row, weight)| format!("{row}\n").repeat(weight)).collect();
    let sandbox = Sandbox::with(&[
        ("w.csv", &format!("a,b,y,w\n{weighted}")),
        ("r.csv", &format!("a,b,y\n{repeated}")),
    ]);
    for model in [
        "logistic --target y --lambda 1",
        "ridge --target b",
        "gaussian",
        "klines --target b --k 1",
        "kde",
    ] {
        sandbox.run(&format!("fit {model} w.csv --columns a --weights w --save m.json"));
        let [weighted, repeated, once] = ["w.csv", "r.csv", "w.csv --no-weights"]
            .map(|data| sandbox.json(&format!("score m.json {data}")));
        assert_has(&weighted["metrics"], repeated["metrics"].clone());
        assert_eq!(
            [&weighted["weights_column"], &repeated["weights_column"]],
            [&json!("w"), &json!(null)]
        );
        assert_ne!(weighted["metrics"], once["metrics"]);
    }
    sandbox.write("w.csv", "a,w\n1,1\n2,-1\n");
    sandbox.refuses("score m.json w.csv", "line 3, column \"w\": \"-1\" is negative");
}

#[test]
fn models_without_a_target_have_metrics_of_their_own() {
    let sandbox = Sandbox::with(&[("d.csv", "a,b,y\n-6,1,l\n-4,-1,l\n4,-1,r\n6,1,r\n")]);
    let metrics = |model: &str, flags: &str| {
        sandbox.run(&format!("fit {model} d.csv --save m.json"));
        sandbox.json(&format!("score m.json d.csv {flags}"))["metrics"].clone()
    };
    let silhouette = (9.0 / 11.0 + 7.0 / 9.0) / 2.0;
    let expected = json!({ "silhouette": silhouette, "mean_inertia": 1, "adjusted_rand": 1 });
    assert_has(&metrics("kmeans --k 2 --columns a", "--target y"), expected);
    assert_has(
        &metrics("kmeans --k 1 --columns a", ""),
        json!({ "silhouette": null, "mean_inertia": 26 }),
    );
    let expected = json!({ "explained_variance_ratio": 26.0 / 27.0, "reconstruction_error": 1 });
    assert_has(&metrics("pca --components 1 --whiten --drop y", ""), expected);
    let normal = json!(-0.5 * (std::f64::consts::TAU * 26.0).ln() - 0.5);
    for model in ["mixture --k 1 --scale --columns a", "gaussian --columns a"] {
        assert_close(&metrics(model, "")["log_density"], &normal, 1e-6);
    }
    sandbox.refuses("score m.json d.csv --target y", "takes no --target");
}

#[test]
fn rows_are_dropped_as_in_the_fit() {
    let sandbox = Sandbox::with(&[("d.csv", "a,y\n0,0\n1,NA\nNA,1\n2,2\n")]);
    for (flags, dropped) in [("--missing drop", 2), ("--missing mean --drop-unlabelled", 1)] {
        sandbox.run(&format!("fit ols d.csv --target y {flags} --save m.json"));
        let score = sandbox.json("score m.json d.csv");
        assert_has(&score, json!({ "rows": 4 - dropped, "dropped_rows": dropped }));
        assert_has(&score["metrics"], json!({ "rmse": 0 }));
    }
}
