use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_close, fixtures};

/// The committed model files: how each was made, and what it predicts for `query.csv`.
fn saved_models() -> (Sandbox, Vec<Value>) {
    let sandbox = Sandbox::copy_of(&fixtures("models"));
    let models: Vec<Value> = serde_json::from_str(&sandbox.read("index.json")).unwrap();
    assert!(!models.is_empty());
    (sandbox, models)
}

/// The command that applies a file of this model to `query.csv`.
fn apply(model: &Value, file: &str) -> String {
    format!("{} {file} query.csv", model["applied_by"].as_str().unwrap())
}

#[track_caller]
fn assert_predicts(sandbox: &Sandbox, file: &str, model: &Value, tolerance: f64) {
    let lines = sandbox.lines(&apply(model, file));
    let cells = lines.iter().flat_map(|line| line.split(','));
    let found = cells.map(|cell| cell.parse::<f64>().map_or(json!(cell), Value::from));
    assert_close(&found.collect(), &model["predictions"], tolerance);
}

#[test]
fn files_saved_by_earlier_releases_predict_what_they_did() {
    let (sandbox, models) = saved_models();
    for model in models {
        assert_predicts(&sandbox, model["file"].as_str().unwrap(), &model, 1e-10);
    }
}

#[test]
fn the_recorded_commands_still_make_those_models() {
    let (sandbox, models) = saved_models();
    for model in models {
        sandbox.run(&format!("{} --save again.json", model["made_by"].as_str().unwrap()));
        // Two solutions agree only to the solver's tolerance.
        assert_predicts(&sandbox, "again.json", &model, 1e-3);
    }
}

#[test]
fn a_file_is_exact_on_reload() {
    let (sandbox, models) = saved_models();
    for model in models {
        sandbox.run(&format!("{} --save again.json", model["made_by"].as_str().unwrap()));
        let mut saved = Vec::new();
        mercer_workflow::Pipeline::load(&sandbox.path("again.json"))
            .unwrap()
            .save(&mut saved)
            .unwrap();
        assert_eq!(saved, sandbox.read("again.json").as_bytes());
    }
}

#[test]
fn foreign_newer_and_damaged_files_are_refused_by_name() {
    let (sandbox, _) = saved_models();
    let good = sandbox.read("svc.json");
    for (text, cause) in [
        ("a,b\n1,2\n", "this is not a model file"),
        (r#"{"format": "other", "version": 1}"#, "this is not a model file"),
        (r#"{"format": "mercer-model", "version": 2}"#, "a newer Mercer"),
        (&good[..good.len() / 2], "the model is damaged"),
        (&good.replace("\"scales\":[", "\"scales\":[1,"), "the model is damaged"),
    ] {
        sandbox.write("bad.json", text);
        sandbox.refuses("predict bad.json query.csv", &format!("bad.json: {cause}"));
    }
}

#[test]
fn no_change_to_one_part_of_a_file_causes_a_panic() {
    let (sandbox, models) = saved_models();
    for model in models {
        let file = sandbox.read(model["file"].as_str().unwrap());
        for damaged in damages(&serde_json::from_str(&file).unwrap()) {
            sandbox.write("bad.json", &damaged.to_string());
            let output =
                sandbox.command(&(apply(&model, "bad.json") + " --threads 1")).output().unwrap();
            assert!(matches!(output.status.code(), Some(0 | 2)), "{output:?} from {damaged}");
        }
    }
}

/// Copies of a value with one list cut short or one integer changed.
fn damages(value: &Value) -> Vec<Value> {
    let within = |part: &Value, put: &dyn Fn(&mut Value, Value)| -> Vec<Value> {
        let replace = |damaged| {
            let mut copy = value.clone();
            put(&mut copy, damaged);
            copy
        };
        damages(part).into_iter().map(replace).collect()
    };
    match value {
        Value::Number(number) if number.is_u64() => vec![json!(0), json!(1), json!(u32::MAX)],
        Value::Array(items) if !items.is_empty() => {
            [vec![json!([]), json!(items[1..])], within(&items[0], &|copy, part| copy[0] = part)]
                .concat()
        }
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(key, part)| within(part, &|copy, part| copy[key] = part))
            .collect(),
        _ => Vec::new(),
    }
}
