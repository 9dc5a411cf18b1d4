//! Kernel ridge, kernel PCA, and landmarks.

use serde_json::json;

use crate::sandbox::{Sandbox, assert_close, assert_has, fixtures};

#[test]
fn kernel_ridge_solves_its_equations_about_the_mean_target() {
    let sandbox = Sandbox::with(&[("d.csv", "a,y,z\n1,1,7\n2,5,3\n"), ("q.csv", "a\n4\n")]);
    // K + I is [[2, 2], [2, 5]] and y − ȳ is (−2, 2), so a is (−7/3, 4/3), and the slope 1/3.
    for flags in ["", "--landmarks 1"] {
        let fit =
            format!("fit kernel-ridge d.csv --target y,z --kernel linear {flags} --save m.json");
        assert_has(&sandbox.json(&fit), json!({ "model": "kernel-ridge", "kernel": "linear" }));
        let (header, rows) = sandbox.sheet("predict m.json q.csv");
        assert_close(&json!([header, rows]), &json!(["y,z", [[13.0 / 3.0, 11.0 / 3.0]]]), 1e-12);
    }
    sandbox.refuses("fit kernel-ridge d.csv --target y --landmarks 0", "landmarks");
    sandbox.refuses("fit kernel-ridge d.csv --target y --lambda -1", "lambda");
}

#[test]
fn linear_kernel_pca_gives_what_pca_gives() {
    let sandbox = Sandbox::copy_of(&fixtures("models"));
    let [pca, kernel] = ["pca", "kernel-pca --kernel linear"].map(|model| {
        let (name, flags) = model.split_once(' ').unwrap_or((model, ""));
        let data = "train.csv --drop kind --scale --components 2 --save m.json";
        let fit = sandbox.json(&format!("fit {name} {data} {flags}"));
        json!([fit["explained_variance"], sandbox.sheet("transform m.json train.csv")])
    });
    assert_close(&kernel, &pca, 1e-9);
    sandbox.refuses("predict m.json train.csv", "mercer transform");
}

#[test]
fn landmarks_approximate_follow_the_seed_and_are_exact_when_every_row_is_one() {
    let sandbox = Sandbox::copy_of(&fixtures("models"));
    for (fit, fact) in [
        ("kernel-ridge train.csv --target height --lambda 0.1,1", "leave_one_out_error"),
        ("kernel-pca train.csv", "explained_variance"),
        ("kernel-kmeans train.csv --k 3", "inertia"),
    ] {
        let with =
            |flags| sandbox.json(&format!("fit {fit} --drop kind --scale {flags}"))[fact].take();
        assert_close(&with("--landmarks 1000"), &with(""), 1e-8);
        assert_ne!(with("--landmarks 5"), with(""));
        assert_ne!(with("--landmarks 5"), with("--landmarks 5 --seed 1"));
    }
}

#[test]
fn the_number_of_landmarks_can_be_searched() {
    let sandbox = Sandbox::copy_of(&fixtures("models"));
    let data = "train.csv --target height --drop kind --scale --lambda 0.01 --folds 3";
    let search = sandbox.json(&format!("cv kernel-ridge {data} --grid landmarks=1,100"));
    assert_eq!(search["best"]["landmarks"], 100);
}
