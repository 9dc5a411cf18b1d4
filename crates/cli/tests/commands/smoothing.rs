use std::f64::consts::TAU;

use serde_json::json;

use crate::sandbox::{Sandbox, assert_close, assert_has};

#[test]
fn a_log_density_is_in_the_data_s_units() {
    let sandbox = Sandbox::with(&[("d.csv", "a\n-10\n10\n"), ("q.csv", "a\n0\n")]);
    let expected = json!([-0.5 - TAU.ln() / 2.0 - 10_f64.ln()]);
    for flags in ["--bandwidth 10", "--bandwidth 1 --scale"] {
        sandbox.run(&format!("fit kde d.csv {flags} --save m.json"));
        assert_close(&sandbox.numbers("predict m.json q.csv"), &expected, 1e-12);
    }
}

#[test]
fn a_bandwidth_is_a_number_a_rule_or_by_leave_one_out() {
    let sandbox = Sandbox::with(&[("d.csv", "a\n-10\n10\n")]);
    for (model, rule) in [("kde", (2_f64 / 3.0).powf(0.2)), ("mean-shift", 0.4_f64.powf(1.0 / 7.0))]
    {
        for flags in ["", "--bandwidth rule"] {
            let fit = sandbox.json(&format!("fit {model} d.csv {flags}"));
            assert_has(&fit, json!({ "bandwidth": 10.0 * rule }));
        }
    }
    // Each row is likeliest when the other is one bandwidth away; the search is to 1/32 of an octave.
    assert_close(&sandbox.json("fit kde d.csv --bandwidth loo")["bandwidth"], &json!(20), 0.022);
    for bad in ["0", "-1", "nan", "wide"] {
        sandbox.refuses(&format!("fit kde d.csv --bandwidth {bad}"), "bandwidth");
    }
}

#[test]
fn smoothers_take_one_target_or_several() {
    let sandbox = Sandbox::with(&[("d.csv", "a,y,z\n0,1,0\n2,3,-4\n"), ("q.csv", "a\n1\n50\n")]);
    for (model, far) in [("nadaraya-watson", [3, -4]), ("local-linear", [51, -100])] {
        let fit = format!("fit {model} d.csv --columns a --bandwidth 1 --save m.json");
        sandbox.refuses(&fit, "needs --target");
        assert_has(
            &sandbox.json(&format!("{fit} --target y,z")),
            json!({ "model": model, "bandwidth": 1 }),
        );
        let (header, rows) = sandbox.sheet("predict m.json q.csv");
        assert_close(&json!([header, rows]), &json!(["y,z", [[2, -2], far]]), 1e-9);
        sandbox.run(&format!("{fit} --target y"));
        let (header, rows) = sandbox.sheet("predict m.json q.csv");
        assert_close(&json!([header, rows]), &json!(["prediction", [[2], [far[0]]]]), 1e-9);
    }
}
