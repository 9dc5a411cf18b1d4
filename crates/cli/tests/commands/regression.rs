use serde_json::json;

use crate::sandbox::{Sandbox, assert_close, assert_has};

/// `y = 1 + 2a` with residuals 1, −1, −1, 1, and `z = −y`.
const LINE: &str = "a,y,z\n0,2,-2\n1,2,-2\n2,4,-4\n3,8,-8\n";

/// Orthogonal columns with `y = 3a + 0.05b`.
const SQUARE: &str = "a,b,y\n1,10,3.5\n1,-10,2.5\n-1,10,-2.5\n-1,-10,-3.5\n";

#[test]
fn ols_has_the_textbook_inference_with_and_without_scaling() {
    let sandbox = Sandbox::with(&[("d.csv", LINE), ("q.csv", "a\n1.5\n")]);
    // With two degrees of freedom, |T| < t has the probability t / √(2 + t²).
    let p = 1.0 - (10_f64 / 12.0).sqrt();
    for scale in ["", "--scale"] {
        let fit = sandbox.json(&format!("fit ols d.csv --target y --drop z --save m.json {scale}"));
        assert_has(
            &fit,
            json!({
                "coefficients": [2], "intercept": 1, "aliased": [],
                "standard_errors": [0.4_f64.sqrt()], "intercept_standard_error": 1.4_f64.sqrt(),
                "t_values": [10_f64.sqrt()], "p_values": [p], "f_statistic": 10, "f_p_value": p,
                "residual_sd": 2_f64.sqrt(), "r_squared": 20.0 / 24.0, "adjusted_r_squared": 0.75,
            }),
        );
        let (header, rows) = sandbox.sheet("predict m.json q.csv --interval 0.6");
        let radius = (2.0 * 1.25 * 1.125_f64).sqrt();
        assert_eq!(header, "prediction,lower,upper");
        assert_close(&rows, &json!([[4, 4.0 - radius, 4.0 + radius]]), 1e-12);
    }
    sandbox.refuses("predict m.json q.csv --interval 95", "between 0 and 1");
    let page = sandbox.run("fit ols d.csv --target y --drop z");
    assert!(page.contains("Response: y") && page.contains("\na      "), "{page}");
    assert!(page.contains("\nMultiple R-squared: 0.8333, Adjusted R-squared: 0.7500\n"), "{page}");
}

#[test]
fn aliased_columns_are_named_and_what_is_undefined_is_null() {
    let sandbox = Sandbox::with(&[("d.csv", "a,twice,y\n1,2,1\n2,4,3\n")]);
    let fit = sandbox.json("fit ols d.csv --target y");
    assert_has(&fit, json!({ "coefficients": [2, 0], "aliased": ["twice"], "residual_sd": null }));
    let fit = sandbox.json("fit ols d.csv --target y --no-intercept");
    assert_has(&fit, json!({ "coefficients": [1.4, 0], "intercept": 0 }));
    assert_has(&fit, json!({ "standard_errors": [0.2, null], "intercept_standard_error": null }));
}

#[test]
fn several_targets_are_fitted_as_each_alone() {
    let sandbox = Sandbox::with(&[("d.csv", LINE), ("y.csv", "y,z\n2,-2\n2,-2\n4,-4\n8,-8\n")]);
    for model in ["ridge --lambda 1,2", "lasso --scale", "ols"] {
        let fit = |targets: &str| {
            let fit =
                sandbox.json(&format!("fit {model} d.csv --columns a --save m.json {targets}"));
            (json!([fit["coefficients"], fit["intercept"]]), sandbox.sheet("predict m.json d.csv"))
        };
        let ((y, (_, of_y)), (z, (_, of_z))) = (fit("--target y"), fit("--target z"));
        for targets in ["--target y,z", "--target-file y.csv"] {
            let (both, (header, rows)) = fit(targets);
            assert_close(&both, &json!([[y[0], z[0]], [y[1], z[1]]]), 1e-12);
            assert_close(&rows[3], &json!([of_y[3][0], of_z[3][0]]), 1e-12);
            assert_eq!(header, "y,z");
        }
    }
    let (header, _) = sandbox.sheet("predict m.json d.csv --interval 0.9");
    assert_eq!(header, "y,y_lower,y_upper,z,z_lower,z_upper");
    sandbox.refuses("fit knn-regression d.csv --target y,z", "one target column");
    sandbox.refuses("fit ols d.csv --target y,y", "twice");
}

#[test]
fn one_target_is_not_taken_for_several() {
    let sandbox = Sandbox::with(&[("d.csv", "a,\"mass, kg\"\n0,1\n1,3\n")]);
    let fit = sandbox.command("fit ols d.csv --json --target").arg("mass, kg").output().unwrap();
    assert_has(&serde_json::from_slice(&fit.stdout).unwrap(), json!({ "coefficients": [2] }));
    for (targets, cause) in [(",y\n0,1\n1,3\n", "numbers the rows"), ("1,5\n3,25\n", "decimal")] {
        sandbox.write("y.csv", targets);
        sandbox.refuses("fit ols d.csv --target-file y.csv", cause);
    }
}

#[test]
fn penalised_coefficients_are_in_the_data_s_units() {
    let sandbox = Sandbox::with(&[("d.csv", SQUARE)]);
    for (flags, coefficients) in [
        ("ridge", [2.4, 20.0 / 401.0]),
        ("ridge --lambda 4 --scale", [1.5, 0.025]),
        ("lasso --lambda 8", [2.0, 0.04]),
        ("lasso --lambda 8 --scale", [2.0, 0.0]),
        ("lasso --lambda 8 --scale --l1-ratio 0.5", [1.25, 0.0]),
    ] {
        let fit = sandbox.json(&format!("fit {flags} d.csv --target y"));
        assert_has(&fit, json!({ "coefficients": coefficients, "intercept": 0 }));
    }
    assert_eq!(sandbox.json("fit ridge d.csv --target y --lambda 9,0.01,1")["lambda"], 0.01);
    sandbox.refuses("fit ridge d.csv --target y --lambda -1,1", "not negative");
    sandbox.refuses("fit lasso d.csv --target y --l1-ratio 2", "from 0 to 1");
}

#[test]
fn a_penalty_matrix_goes_by_name_or_position() {
    let sandbox = Sandbox::with(&[("d.csv", SQUARE)]);
    let fit = "fit ridge d.csv --target y --penalty-matrix p.csv";
    for matrix in ["2,0\n", "2,0,\n", "b,a\n0,2\n", "a,b,\n2,0,\n0,0,\n"] {
        sandbox.write("p.csv", matrix);
        assert_has(&sandbox.json(fit), json!({ "coefficients": [1.5, 0.05] }));
    }
    for (matrix, cause) in [
        ("1,0,0\n", "rows of 2 numbers"),
        ("a,b\n", "rows of 2 numbers"),
        ("1,O\n0,1\n", "no column \"a\""),
        ("1,0\n0,\n", "line 2"),
    ] {
        sandbox.write("p.csv", matrix);
        sandbox.refuses(fit, cause);
    }
    sandbox.write("p.csv", "0,1,2,3,4\n1,0,0,0,0\n");
    sandbox.refuses(&format!("{fit} --poly 2"), "looks like a header");
}

#[test]
fn knn_regression_averages_five_neighbours_by_default() {
    let sandbox =
        Sandbox::with(&[("d.csv", "a,y\n0,1\n1,2\n3,3\n7,4\n15,5\n31,60\n"), ("q.csv", "a\n0\n")]);
    for (k, mean) in [("", 3.0), ("--k 2", 1.5)] {
        sandbox.run(&format!("fit knn-regression d.csv --target y --save m.json {k}"));
        assert_eq!(sandbox.numbers("predict m.json q.csv"), json!([mean]));
    }
}
