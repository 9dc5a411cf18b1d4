use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_close, assert_has, csv, fixtures};

/// Two distant classes, sorted, and a column that is `rare` in one row alone.
fn sorted_classes() -> Sandbox {
    let row = |i: usize| {
        let kind = if i == 7 { "rare" } else { ["red", "blue"][i % 2] };
        format!("{},{kind},{}", i + i / 20 * 100, if i < 20 { "no" } else { "yes" })
    };
    Sandbox::with(&[("d.csv", &csv("a,kind,y", (0..25).map(row)))])
}

#[test]
fn penguins_go_from_tuning_to_a_score() {
    let sandbox =
        Sandbox::with(&[("p.csv", &std::fs::read_to_string(fixtures("penguins.csv")).unwrap())]);
    let flags = "svc p.csv --target species --scale --missing drop";
    let cv =
        sandbox.json(&format!("cv {flags} --grid c=0.001,1 --grid gamma=0.1,50 --save best.json"));
    assert_has(
        &cv,
        json!({ "best": { "c": 1, "gamma": 0.1 }, "rows": 333, "dropped_rows": 11, "split": "stratified" }),
    );
    assert_eq!(
        cv["metrics"],
        sandbox.json(&format!("cv {flags} --c 1 --gamma 0.1 --threads 1"))["metrics"]
    );
    assert_ne!(
        cv["fold_metrics"],
        sandbox.json(&format!("cv {flags} --c 1 --gamma 0.1 --seed 1"))["fold_metrics"]
    );
    sandbox.run(&format!("fit {flags} --c 1 --gamma 0.1 --save fit.json"));
    assert_eq!(sandbox.read("best.json"), sandbox.read("fit.json"));
    assert!(sandbox.json("score best.json p.csv")["metrics"]["accuracy"].as_f64() > Some(0.98));
}

#[test]
fn each_fold_scores_as_a_fit_to_its_own_rows_would() {
    // The drift makes the means and scales of the early rows unlike those of all.
    let row = |i: usize| {
        let b = if i % 4 == 1 { "NA".into() } else { (i * i * 7 % 31 + 3 * i).to_string() };
        format!("{},{b},{},{},{}", i * i, ["u", "v"][i % 2], 1 + i % 3, i * 5 % 7 + i)
    };
    let file = |rows: std::ops::Range<usize>| csv("a,b,kind,w,y", rows.map(row));
    let sandbox = Sandbox::with(&[("d.csv", &file(0..18))]);
    let flags = "--target y --weights w --scale --poly 2 --missing mean --lambda 3";
    let cv = sandbox.json(&format!("cv ridge d.csv {flags} --time-ordered --folds 2"));
    let [first, second] = [6, 12].map(|start| {
        sandbox.write("past.csv", &file(0..start));
        sandbox.write("next.csv", &file(start..start + 6));
        sandbox.run(&format!("fit ridge past.csv {flags} --save m.json"));
        sandbox.json("score m.json next.csv")["metrics"]["rmse"].as_f64().unwrap()
    });
    assert_close(&cv["fold_metrics"]["rmse"], &json!([first, second]), 1e-12);
    assert_has(&cv["metrics"], json!({ "rmse": first.midpoint(second) }));
    assert_has(&cv["metrics_sd"], json!({ "rmse": (first - second).abs() / 2f64.sqrt() }));
}

#[test]
fn every_fold_gets_its_share_of_each_class() {
    for seed in 0..4 {
        let cv = sorted_classes()
            .json(&format!("cv centroid d.csv --target y --columns a --seed {seed}"));
        assert_close(&cv["fold_metrics"]["recall"], &json!([1, 1, 1, 1, 1]), 0.0);
    }
}

#[test]
fn a_category_that_a_fold_lacks_does_not_stop_it() {
    let sandbox = sorted_classes();
    for model in [
        "lda",
        "knn --k 1 --scale",
        "logistic --lambda 0.1 --poly 2",
        "svc --kernel linear --missing mean",
    ] {
        let cv = sandbox.json(&format!("cv {model} d.csv --target y --save m.json"));
        assert!(cv["metrics"]["accuracy"].as_f64() > Some(0.95), "{model}: {cv}");
    }
    sandbox.write("new.csv", "a,kind\n1,green\n");
    sandbox.refuses("predict m.json new.csv", "not a category that the fit saw");

    // It is predicted as the levels' mean, rather than as the reference level.
    sandbox.write("d.csv", "kind,y\na,0\nb,6\nb,6\nc,4\nc,4\n");
    assert_has(
        &sandbox.json("cv ols d.csv --target y --time-ordered --folds 1")["metrics"],
        json!({ "rmse": 0 }),
    );
}

#[test]
fn a_class_that_a_fold_lacks_counts_as_an_error() {
    let sandbox = sorted_classes();
    sandbox.write("d.csv", &(sandbox.read("d.csv") + "500,red,odd\n"));
    for model in
        ["lda --priors no=1,yes=1,odd=1", "svc --kernel linear --class-weight odd=2", "knn --k 1"]
    {
        let cv = sandbox.json(&format!("cv {model} d.csv --target y --columns a --folds 2"));
        assert_has(&cv["metrics"], json!({ "accuracy": 25.0 / 26.0 }));
    }
    let summary = sandbox.run("cv lda d.csv --target y --columns a");
    assert!(summary.contains("log_loss is undefined or infinite in 1 of 5 folds"), "{summary}");
    sandbox.refuses("cv svc d.csv --target y --class-weight even=2", "not a class");
}

#[test]
fn a_group_stays_in_one_fold_and_is_no_feature() {
    // Each row's twin has its target, and every other row's differs by at least 1.
    let row = |i: usize| format!("{}{},{},{}", ["p", "P"][i % 2], i / 2, i / 2, i / 2);
    let sandbox = Sandbox::with(&[("d.csv", &csv("id,a,y", (0..60).map(row)))]);
    let command = "cv knn-regression d.csv --target y --k 1";
    let mae = |flags: &str| sandbox.json(&format!("{command} {flags}"))["metrics"]["mae"].as_f64();
    assert!(mae("--drop id") < Some(0.5) && mae("--group id --save m.json") >= Some(1.0));
    assert_eq!(sandbox.json("show m.json")["columns"], json!(["a"]));
    sandbox.refuses(&format!("{command} --group id --folds 31"), "--folds 31: ");
    sandbox.refuses(&format!("{command} --group id --time-ordered"), "cannot be used with");

    sandbox.write("d.csv", &(sandbox.read("d.csv") + ",1,1\n"));
    sandbox.refuses(
        &format!("{command} --group id"),
        "line 62, column \"id\": \"\" is a missing group",
    );
    assert_eq!(sandbox.json(&format!("{command} --group id --missing drop"))["dropped_rows"], 1);
}

#[test]
fn failed_folds_are_reported() {
    let sandbox = sorted_classes();
    let in_time = "cv knn-regression d.csv --target a --columns kind --time-ordered --folds 4";
    sandbox.refuses(&format!("{in_time} --k 6 --save m.json"), "fold 1 of 4 failed: ");
    sandbox.refuses(&format!("{in_time} --k 11"), "2 of 4 folds failed (1, 2); in fold 1: ");
    sandbox.refuses(
        &format!("{in_time} --grid k=30,40"),
        "every setting of the grid failed; with k=30",
    );

    let grid = format!("{in_time} --grid k=6,2");
    let cv = sandbox.json(&grid);
    assert_has(&cv, json!({ "best": { "k": 2 }, "failed_settings": 1 }));
    assert!(cv["grid"][0]["error"].as_str().unwrap().starts_with("fold 1 of 4 failed"));
    assert!(sandbox.run(&grid).contains("k=6: fold 1 of 4 failed"));
    let quiet = sandbox.command(&format!("{grid} --quiet")).output().unwrap();
    assert!(quiet.stderr.starts_with(b"warning: k=6: fold 1 of 4 failed"));
}

#[test]
fn a_fault_in_the_data_is_not_blamed_on_a_fold() {
    let sandbox = sorted_classes();
    sandbox.write("d.csv", &(sandbox.read("d.csv") + "NA,red,no\n"));
    let flags = "lda d.csv --target y";
    assert_eq!(
        sandbox.refusal(&format!("cv {flags} --time-ordered")),
        sandbox.refusal(&format!("fit {flags}"))
    );
}

#[test]
fn a_grid_takes_required_flags_switches_and_kernels() {
    let row = |i: i32| format!("{},{}", i % 3 * 100 + i, (i % 3 * 100 + i).pow(2));
    let sandbox = Sandbox::with(&[("d.csv", &csv("a,y", (0..45).map(row)))]);
    let best = |command: &str| sandbox.json(&format!("cv {command}"))["best"].clone();
    assert_eq!(best("kmeans d.csv --drop y --grid k=1,2,3,4"), json!({ "k": 3 }));
    assert_eq!(
        best("kmeans d.csv --drop y --grid k=2,3,4 --rank-by mean_inertia"),
        json!({ "k": 4 })
    );
    assert_eq!(best("ols d.csv --target y --grid poly=1,2"), json!({ "poly": 2 }));
    assert_eq!(
        best("ols d.csv --target y --grid no-intercept=true,false"),
        json!({ "no-intercept": false })
    );

    let cv =
        sandbox.json("cv svr d.csv --target y --scale --grid kernel=linear,rbf --grid gamma=1,2");
    let tried: Value =
        cv["grid"].as_array().unwrap().iter().map(|it| it["flags"].clone()).collect();
    assert_eq!(
        tried,
        json!([{ "kernel": "linear" }, { "kernel": "rbf", "gamma": 1 }, { "kernel": "rbf", "gamma": 2 }])
    );
}

#[test]
fn a_wrong_grid_is_refused_by_name() {
    let sandbox = sorted_classes();
    let hundred = format!("{}1", "1,".repeat(100));
    for (flags, cause) in [
        ("--grid c", "such as c=0.1,1,10"),
        ("--grid c=1,,2", "such as c=0.1,1,10"),
        ("--grid k=1,2", "cannot vary \"k\"; for svc it can vary c, nu, tol"),
        ("--grid save=a,b", "cannot vary \"save\""),
        ("--grid c=1,two", "invalid value 'two'"),
        ("--grid c=1 --grid c=2", "names c twice"),
        ("--grid c=1,2 --c 3", "leave out --c"),
        ("--grid scale=1,0", "true and false"),
        ("--grid c=1,2 --rank-by rmse", "--rank-by can take accuracy"),
        ("--kernel linear --grid gamma=1,2", "no --gamma"),
        ("--folds 1", "--folds 1: "),
        (&format!("--grid c={hundred} --grid gamma={hundred}"), "the limit is 10000"),
    ] {
        sandbox.refuses(&format!("cv svc d.csv --target y {flags}"), cause);
    }
    sandbox.refuses("cv kmeans d.csv --grid restarts=1,2", "needs --k");
    sandbox.refuses("cv kmeans d.csv --k 2 --grid scale=true,false", "only with a target");
}

#[test]
fn every_model_can_be_cross_validated() {
    let row = |i: usize| {
        format!("{},{},{},{}", i % 2 * 20 + i * 7 % 11, i * 5 % 13, ["p", "q"][i % 3 % 2], i % 7)
    };
    let sandbox = Sandbox::with(&[("d.csv", &csv("a,b,class,value", (0..60).map(row)))]);
    for model in sandbox.listed("cv --help", "Models:") {
        let (flags, metric) = match model.as_str() {
            "logistic" | "centroid" | "naive-bayes" | "lda" | "qda" | "knn" | "svc" => {
                ("--target class", "f1")
            }
            "one-class" => ("", "outlier_gap"),
            "gaussian" | "kde" => ("", "log_density"),
            "mixture" | "kmeans" | "kernel-kmeans" | "kmedoids" => ("--k 2", "silhouette"),
            "mean-shift" => ("", "silhouette"),
            "pca" => ("--components 1", "explained_variance_ratio"),
            "klines" => ("--target value --k 2", "rmse"),
            _ => ("--target value", "r2"),
        };
        let cv = sandbox.json(&format!("cv {model} d.csv --columns a,b {flags}"));
        assert!(cv["metrics"][metric].is_f64() && cv["metrics_sd"][metric].is_f64(), "{cv}");
    }
}
