//! `svc --calibrate`.

use serde_json::json;

use crate::sandbox::{Sandbox, TWO_CLASSES, assert_has, fixtures};

const DATA: &str =
    "d.csv --target species --columns bill_length_mm,body_mass_g --scale --missing drop";

fn penguins() -> Sandbox {
    Sandbox::with(&[("d.csv", &std::fs::read_to_string(fixtures("penguins.csv")).unwrap())])
}

#[test]
fn the_class_is_the_most_probable_one() {
    let sandbox = penguins();
    for curve in ["sigmoid", "isotonic"] {
        let fit = format!(
            "fit svc {DATA} --class-weight Gentoo=9 --calibrate {curve} --save m.json --plot m.svg"
        );
        assert_has(&sandbox.json(&fit), json!({"model": "svc", "calibration": curve}));
        let (header, rows) = sandbox.sheet("predict m.json d.csv --proba");
        assert_eq!(header, "Adelie,Chinstrap,Gentoo");
        let mut compared = 0;
        for (row, class) in
            rows.as_array().unwrap().iter().zip(sandbox.lines("predict m.json d.csv"))
        {
            let Some(chosen) = header.split(',').position(|name| name == class) else { continue };
            assert!((0..3).all(|other| row[other].as_f64() <= row[chosen].as_f64()));
            compared += 1;
        }
        assert_eq!(compared, 342);
        let held_out = sandbox.json(&format!("cv svc {DATA} --calibrate {curve}"));
        assert!(held_out["metrics"]["log_loss"].as_f64().unwrap() < 0.25);
    }
}

#[test]
fn the_machine_is_the_one_without_calibration() {
    let sandbox = penguins();
    sandbox.run(&format!("fit svc {DATA} --save plain.json"));
    sandbox.run(&format!("fit svc {DATA} --calibrate sigmoid --save m.json"));
    let [plain, calibrated] =
        ["plain", "m"].map(|it| sandbox.run(&format!("predict {it}.json d.csv --decision")));
    assert_eq!(plain, calibrated);
    sandbox.refuses("predict plain.json d.csv --proba", "fit it with --calibrate");
    sandbox.refuses("export m.json --format libsvm --out m.txt", "without --calibrate");
}

#[test]
fn a_class_of_one_row_is_named() {
    let sandbox = Sandbox::with(&[("d.csv", &format!("{TWO_CLASSES}9,9,rare\n"))]);
    sandbox
        .refuses("fit svc d.csv --target y --calibrate sigmoid", "class \"rare\" has a single row");
}

#[test]
fn it_goes_with_nu_and_landmarks_but_not_with_a_precomputed_kernel() {
    let sandbox = penguins();
    for flags in ["--nu 0.2", "--landmarks 30", "--kernel linear"] {
        sandbox.run(&format!("fit svc {DATA} {flags} --calibrate sigmoid --save m.json"));
        assert!(sandbox.json("score m.json d.csv")["metrics"]["log_loss"].as_f64().unwrap() < 0.25);
    }
    let precomputed = "fit svc d.csv --target species --kernel precomputed --calibrate sigmoid";
    sandbox.refuses(precomputed, "--kernel precomputed does not allow");
}
