use mercer_tables::{Header, Table};
use mercer_workflow::{Estimator, LibsvmOptions, Piece, Pipeline, Question};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_close, assert_has, fixtures};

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
    for mut model in models {
        sandbox.run(&format!("{} --save again.json", model["made_by"].as_str().unwrap()));
        if let Some(refitted) = model.get("refitted") {
            model["predictions"] = refitted.clone();
        }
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
        Pipeline::load(&sandbox.path("again.json")).unwrap().save(&mut saved).unwrap();
        assert_eq!(saved, sandbox.read("again.json").as_bytes());
    }
}

#[test]
fn a_large_matrix_is_packed_exactly_and_checked() {
    let (sandbox, values) =
        (Sandbox::with(&[]), Vec::from_iter((0..5000).map(|i| f64::sin(i.into()))));
    sandbox.write_npy("x.npy", &[2500, 2], &values);
    sandbox.write_npy("y.npy", &[2500], &values[..2500]);
    sandbox.run("fit knn-regression x.npy --target-file y.npy --k 1 --save m.json");
    sandbox.run("predict m.json x.npy --out found.npy");
    assert_eq!(sandbox.read_npy::<f64>("found.npy").1, values[..2500]);

    // Three values take 32 characters, and the first is zero.
    let (good, start) = (sandbox.read("m.json"), r#""values":"AAAAAAAAAA"#);
    let changed = |new: &str| good.replace(start, &format!(r#""values":"{new}"#));
    let resealed = |new| sealed(serde_json::from_str(&changed(new)).unwrap());
    for (text, cause) in [
        (changed("AAAAAAAAAB"), "does not match its checksum"),
        (resealed(&format!("{}AAAAAAAAAA", "/".repeat(32))), "a number is not finite"),
        (resealed("AAAAAA"), "the last number is cut short"),
    ] {
        sandbox.write("bad.json", &text);
        sandbox.refuses("show bad.json", cause);
    }
}

#[test]
fn foreign_newer_and_damaged_files_are_refused_by_name() {
    let (sandbox, _) = saved_models();
    let good = sandbox.read("svc.json");
    let resealed = |old, new| sealed(serde_json::from_str(&good.replace(old, new)).unwrap());
    for (text, cause) in [
        ("a,b\n1,2\n", "this is not a model file"),
        (r#"{"format": "other", "version": 1}"#, "this is not a model file"),
        (r#"{"format": "mercer-model", "version": 3}"#, "a newer Mercer"),
        (&good[..good.len() / 2], "the model is damaged"),
        (&good.replace("0.25", "0.26"), "the model is damaged: it does not match its checksum"),
        (&good.replace("fern", "barn"), "the model is damaged: it does not match its checksum"),
        (&good.replace("checksum", "sum"), "the model is damaged: it does not match its checksum"),
        (&resealed("\"scales\":[", "\"scales\":[1,"), "the model is damaged: its scales"),
        (&resealed("\"svc\"", "\"forest\""), "this Mercer does not understand the model"),
    ] {
        sandbox.write("bad.json", text);
        for command in [
            "predict bad.json query.csv",
            "show bad.json",
            "score bad.json train.csv",
            "export bad.json --format libsvm --out m",
        ] {
            sandbox.refuses(command, &format!("bad.json: {cause}"));
        }
    }
}

#[test]
fn every_model_has_a_saved_file() {
    let (sandbox, models) = saved_models();
    let saved: Vec<_> = models.iter().map(|model| model["made_by"].as_str().unwrap()).collect();
    for name in sandbox.listed("fit --help", "Models:") {
        assert!(saved.iter().any(|command| command.starts_with(&format!("fit {name} "))), "{name}");
    }
}

#[test]
fn show_repeats_what_the_fit_reported() {
    let (sandbox, models) = saved_models();
    for model in models {
        let fit =
            sandbox.json(&format!("{} --save again.json", model["made_by"].as_str().unwrap()));
        let shown = sandbox.json("show again.json");
        for (name, value) in fit.as_object().unwrap().iter().filter(|(name, _)| *name != "seconds")
        {
            assert_eq!(&shown[name], value, "{name} of {}", model["file"]);
        }
        assert!(sandbox.run("show again.json").contains(fit["model"].as_str().unwrap()));
    }
}

#[test]
fn show_gives_the_preparation_and_the_rows_of_the_file() {
    let sandbox =
        Sandbox::with(&[("d.csv", "a,w,y\nNA,1,n\n0,1,n\n1,1,n\nNA,1,y\n3,2,y\n4,1,y\nNA,1,y\n")]);
    sandbox.run("fit svc d.csv --target y --weights w --missing drop --scale --kernel linear --c inf --save m.json");
    assert_has(
        &sandbox.json("show m.json"),
        json!({
            "columns": ["a"], "target_columns": ["y"], "weights_column": "w", "missing": "drop",
            "poly": null, "scaled": true, "rows": 4, "dropped_rows": 3, "support": [2, 4],
        }),
    );
}

#[test]
fn any_changed_digit_is_refused_unless_the_number_is_the_same() {
    let (sandbox, _) = saved_models();
    for file in ["svc.json", "ols.json"] {
        let good = sandbox.read(file).into_bytes();
        let value = |bytes: &[u8]| serde_json::from_slice::<Value>(bytes).ok();
        for at in (0..good.len()).filter(|&at| good[at].is_ascii_digit()) {
            let mut changed = good.clone();
            changed[at] ^= 1;
            assert_eq!(
                Pipeline::parse(&changed).is_ok(),
                value(&changed) == value(&good),
                "{file} at {at}"
            );
        }
    }
}

#[test]
fn a_file_that_an_editor_has_laid_out_again_still_opens() {
    let (sandbox, models) = saved_models();
    for model in models {
        let file: Value =
            serde_json::from_str(&sandbox.read(model["file"].as_str().unwrap())).unwrap();
        let text = format!("\u{feff}{file:#}").replace(".0,\n", ",\n").replace('\n', "\r\n");
        sandbox.write("pretty.json", &text);
        assert_predicts(&sandbox, "pretty.json", &model, 1e-10);
    }
}

#[test]
fn no_change_to_one_part_of_a_resealed_file_causes_a_panic() {
    let (sandbox, models) = saved_models();
    let table = Table::read(&sandbox.path("train.csv"), Header::Expected).unwrap();
    let (mut opened, mut panics) = (0, Vec::new());
    for model in models {
        let file = sandbox.read(model["file"].as_str().unwrap());
        for damaged in damages(&serde_json::from_str(&file).unwrap()).into_iter().map(sealed) {
            let attempt =
                || Pipeline::parse(damaged.as_bytes()).map(|it| use_in_every_way(&it, &table));
            match std::panic::catch_unwind(std::panic::AssertUnwindSafe(attempt)) {
                Ok(result) => opened += usize::from(result.is_ok()),
                Err(_) => panics.push(damaged),
            }
        }
    }
    assert!(opened > 0 && panics.is_empty(), "{}", panics.join("\n"));
}

#[test]
fn nor_does_such_a_change_to_a_summary() {
    let (sandbox, _) = saved_models();
    let table = Table::read(&sandbox.path("train.csv"), Header::Expected).unwrap();
    let estimators = [("ols", ""), ("lda", "--shrinkage 0.1 --priors equal"), ("pca", "")]
        .map(|(model, flags)| Estimator::parse(model, flags.split_whitespace(), 0).unwrap());
    let mut fitted = 0;
    for name in ["summary-values.json", "summary-classes.json"] {
        let good = Piece::load(&sandbox.path(name)).unwrap();
        for mut file in damages(&serde_json::from_str(&sandbox.read(name)).unwrap()) {
            file["checksum"] = format!("{:08x}", checksum(&file["piece"])).into();
            let Ok(piece) = Piece::parse(file.to_string().as_bytes()) else { continue };
            let pieces = [piece, good.clone()].map(|piece| (name.to_owned(), piece));
            for (estimator, count) in estimators.iter().flat_map(|it| [(it, 1), (it, 2)]) {
                let pipeline = Pipeline::fit_pieces(estimator, &pieces[..count], true);
                fitted += usize::from(pipeline.map(|it| use_in_every_way(&it, &table)).is_ok());
            }
        }
    }
    assert!(fitted > 0);
}

fn use_in_every_way(pipeline: &Pipeline, table: &Table) {
    use Question::{Decision, Interval, Prediction, Probability, Projection};
    for question in [Prediction, Decision, Probability, Interval(0.9), Projection] {
        pipeline.predict(table, question, None).ok();
    }
    pipeline.facts().and(pipeline.summary()).ok();
    pipeline.score_table(table, &pipeline.roles_in(table), None).ok();
    if let Ok(model) =
        pipeline.to_libsvm(LibsvmOptions { prepared_rows: true, number_classes: true })
    {
        model.write(&mut Vec::new()).unwrap();
    }
}

/// A file with the checksum of what it now holds.
fn sealed(mut file: Value) -> String {
    file["checksum"] = format!("{:08x}", checksum(&file["pipeline"])).into();
    file.to_string()
}

/// As the manual defines it.
fn checksum(value: &Value) -> u32 {
    let joined = |sums: Vec<u32>| sums.into_iter().flat_map(u32::to_le_bytes).collect();
    let (bytes, letter): (Vec<u8>, u8) = match value {
        Value::Null => (Vec::new(), b'z'),
        Value::Bool(yes) => (Vec::new(), if *yes { b't' } else { b'f' }),
        Value::Number(number) => ((number.as_f64().unwrap() + 0.0).to_le_bytes().into(), b'n'),
        Value::String(text) => (text.as_bytes().into(), b's'),
        Value::Array(items) => (joined(items.iter().map(checksum).collect()), b'l'),
        Value::Object(fields) => {
            let mut pairs: Vec<_> = fields
                .iter()
                .map(|(name, part)| [checksum(&json!(name)), checksum(part)])
                .collect();
            pairs.sort();
            (joined(pairs.concat()), b'o')
        }
    };
    crc32fast::hash(&[bytes, vec![letter]].concat())
}

/// Copies of a value with one list cut short or lengthened, or one number changed.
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
        Value::Number(_) => vec![json!(0.0), json!(-1.0), json!(1e308)],
        Value::Array(items) if !items.is_empty() => {
            let longer = [&items[..1], items].concat();
            [
                vec![json!([]), json!(items[1..]), json!(longer), Value::Null],
                within(&items[0], &|copy, part| copy[0] = part),
            ]
            .concat()
        }
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(key, part)| within(part, &|copy, part| copy[key] = part))
            .collect(),
        _ => Vec::new(),
    }
}
