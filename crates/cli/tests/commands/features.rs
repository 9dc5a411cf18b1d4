use serde_json::json;

use crate::sandbox::{Sandbox, assert_close, assert_has};

const GROUPS: &str = "g,h,y\np,u,1\np,v,3\nq,u,5\nq,v,7\nq,v,7\np,u,1\n";

#[test]
fn only_models_without_a_penalty_have_reference_levels() {
    let sandbox = Sandbox::with(&[("d.csv", GROUPS), ("q.csv", "g,h\np,v\n,u\n")]);
    for (model, expected) in [
        ("ols", json!({ "features": ["g=q", "h=v"], "coefficients": [4, 2], "intercept": 1 })),
        (
            "ols --no-intercept",
            json!({ "features": ["g=p", "g=q", "h=v"], "coefficients": [1, 5, 2] }),
        ),
        ("ridge --lambda 0", json!({ "coefficients": [4, 2] })),
        ("lasso --lambda 0", json!({ "coefficients": [4, 2] })),
        ("ridge", json!({ "features": ["g=p", "g=q", "h=u", "h=v"] })),
    ] {
        assert_has(&sandbox.json(&format!("fit {model} d.csv --target y")), expected);
    }
    for model in ["logistic", "lda"] {
        let fit = sandbox.json(&format!("fit {model} d.csv --target g --columns h"));
        assert_has(&fit, json!({ "features": ["h=v"] }));
    }
    sandbox.run("fit ols d.csv --target y --missing mean --save m.json");
    assert_close(&sandbox.numbers("predict m.json q.csv"), &json!([3, 3]), 1e-12);
    sandbox.run("fit gaussian d.csv --columns g --save m.json");
    let density = -0.5 - (std::f64::consts::TAU / 4.0).ln() / 2.0;
    assert_close(&sandbox.numbers("predict m.json d.csv"), &json!(vec![density; 6]), 1e-12);
}

#[test]
fn monomials_take_at_most_one_level_from_a_category() {
    let sandbox = Sandbox::with(&[("d.csv", "g,a,h\np,1,u\nq,2,v\nr,3,v\nq,4,u\n")]);
    let names = ["g=q", "g=r", "a", "h=v", "a^2", "a*g=q", "a*g=r", "a*h=v", "g=q*h=v", "g=r*h=v"];
    let mean = [2, 1, 10, 2, 30, 6, 3, 5, 1, 1].map(|sum| f64::from(sum) / 4.0);
    assert_has(
        &sandbox.json("fit gaussian d.csv --poly 2"),
        json!({ "features": names, "mean": mean }),
    );
    let fit = sandbox.json("fit pca d.csv --poly 9 --columns h");
    assert_has(&fit, json!({ "features": ["h=u", "h=v"] }));
}

#[test]
fn monomials_are_taken_before_scaling() {
    let sandbox = Sandbox::with(&[("d.csv", "a,y\n1,6\n2,17\n3,34\n5,86\n"), ("q.csv", "a\n10\n")]);
    for model in ["ols", "ridge --lambda 1e-13"] {
        let fit =
            sandbox.json(&format!("fit {model} d.csv --target y --poly 2 --scale --save m.json"));
        assert_has(
            &fit,
            json!({ "features": ["a", "a^2"], "coefficients": [2, 3], "intercept": 1 }),
        );
        assert_close(&sandbox.numbers("predict m.json q.csv"), &json!([321]), 1e-10);
    }
    let fit = sandbox.json("fit pca d.csv --columns a --poly 3 --scale --components 3");
    let variances = fit["explained_variance"].as_array().unwrap().iter();
    assert_close(&json!(variances.map(|v| v.as_f64().unwrap()).sum::<f64>()), &json!(4), 1e-12);
}

#[test]
fn faults_among_monomials_are_named() {
    let data = "a,b,c,d,g\n1,2,3,4,p\n2,,1,0,q\n3,1,1,1,p\n";
    let sandbox = Sandbox::with(&[("d.csv", data)]);
    for (flags, cause) in [
        ("--poly 2", "line 3, column \"b\""),
        ("--poly 2 --drop g --scale", "line 3, column \"b\""),
        ("--poly 0", "from 1 to 100"),
        ("--poly 100", "the limit is 10000;"),
    ] {
        sandbox.refuses(&format!("fit pca d.csv {flags}"), cause);
    }
}

#[test]
fn scaling_in_place_gives_the_model_that_a_copy_would() {
    let values: Vec<f64> = (0..90).map(|i| f64::from(i * i % 17 * (1 + i % 3 * 50))).collect();
    let sandbox = Sandbox::with(&[]);
    sandbox.write_npy("x.npy", &[30, 3], &values);
    // Only `fit` overwrites the file's numbers.
    sandbox.run("fit pca x.npy --scale --save in-place.json");
    sandbox.run("cv pca x.npy --scale --save copied.json");
    assert_eq!(sandbox.read("in-place.json"), sandbox.read("copied.json"));
}

#[test]
fn a_name_with_a_comma_is_found_in_any_list() {
    let sandbox = Sandbox::with(&[("d.csv", "\"size,cm\",a,b\n1,0,2\n2,1,0\n1,5,1\n")]);
    let features =
        |flags: &str| sandbox.json(&format!("fit pca d.csv {flags}"))["features"].clone();
    assert_eq!(features("--drop a,size,cm"), json!(["b"]));
    assert_eq!(
        features("--columns size,cm,b --categorical size,cm"),
        json!(["size,cm=1", "size,cm=2", "b"])
    );
}

#[test]
fn an_empty_column_that_drops_every_row_is_named() {
    let sandbox = Sandbox::with(&[("d.csv", "a,notes\n1,NA\n2,NA\n")]);
    sandbox.refuses(
        "fit pca d.csv --missing drop",
        "column \"notes\" is empty; leave it out with --drop",
    );
}
