use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_close, assert_has, csv, fixtures};

/// A number from 0 to 1 that looks random, for each row and column.
fn noise(row: usize, column: usize) -> f64 {
    let mixed = (row as u64 * 1009 + column as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 44) as f64 / f64::from(1 << 20)
}

/// y = 3a − 2b + noise, with gaps in a useless column.
fn plane(i: usize) -> String {
    let (a, b) = (10.0 * noise(i, 0), noise(i, 1));
    let c = if i.is_multiple_of(7) { "NA".into() } else { noise(i, 2).to_string() };
    format!("{a},{b},{c},{}", 3.0 * a - 2.0 * b + 10.0 * (noise(i, 3) - 0.5))
}

fn study(data: &str, flags: &str) -> (Sandbox, Value) {
    let sandbox = Sandbox::with(&[("d.csv", data)]);
    let found = sandbox.json(&format!("study d.csv {flags} --out s.html"));
    (sandbox, found)
}

fn held_out(found: &Value) -> Vec<usize> {
    serde_json::from_value(found["prediction"]["held_out"]["rows"].clone()).unwrap()
}

fn arguments(found: &Value) -> &str {
    found["command"].as_str().unwrap().strip_prefix("mercer ").unwrap()
}

#[track_caller]
fn assert_says(sandbox: &Sandbox, phrases: &[&str]) {
    let page = Vec::from_iter(sandbox.read("s.html").split_whitespace()).join(" ");
    phrases.iter().for_each(|phrase| assert!(page.contains(phrase), "the page lacks {phrase:?}"));
}

#[test]
fn the_command_fitted_to_the_other_rows_has_the_held_out_error() {
    let penguins = std::fs::read_to_string(fixtures("penguins.csv")).unwrap();
    for target in ["species", "sex", "body_mass_g"] {
        let (sandbox, found) = study(&penguins, &format!("--target {target} --seed 3"));
        let (test, (header, rows)) = (held_out(&found), penguins.split_once('\n').unwrap());
        for (name, wanted) in [("d.csv", false), ("test.csv", true)] {
            let own = rows.lines().enumerate().filter(|(row, _)| test.contains(row) == wanted);
            sandbox.write(name, &csv(header, own.map(|(_, line)| line.into())));
        }
        sandbox.run(&format!("{} --save m.json", arguments(&found)));
        let metrics = &sandbox.json("score m.json test.csv")["metrics"];
        let error =
            metrics["accuracy"].as_f64().map_or(metrics["rmse"].clone(), |it| json!(1.0 - it));
        assert_close(&error, &found["prediction"]["held_out"]["error"]["value"], 1e-9);
        assert_eq!(found["prediction"]["beats_baseline"], true);
        assert_says(&sandbox, &["Would more rows help?", "<em>optimism</em>"]);
        assert_eq!(sandbox.read("s.html").matches("<figure").count(), 6);
        // Every row that lacks a measurement lacks its sex too.
        assert_eq!(sandbox.read("s.html").contains("Filled in"), target != "sex");
    }
}

#[test]
fn the_held_out_rows_have_no_part_in_the_choice() {
    let (_, before) = study(&csv("a,b,c,y", (0..100).map(plane)), "--target y");
    let test = held_out(&before);
    let spoilt = |i| if test.contains(&i) { format!("{i}.5,-70,900,{i}000.5") } else { plane(i) };
    let (_, after) = study(&csv("a,b,c,y", (0..100).map(spoilt)), "--target y");
    for part in ["ranking", "learning_curve", "optimism"] {
        // Errors are squared in a unit that all the rows set, which changes only their rounding.
        assert_close(&after["prediction"][part], &before["prediction"][part], 1e-12);
    }
    assert_ne!(before["prediction"]["held_out"]["error"], after["prediction"]["held_out"]["error"]);
}

#[test]
fn noise_beats_no_baseline_even_if_every_row_is_repeated() {
    let row = |i| format!("{},{},{}", noise(i, 0), noise(i, 1), noise(i, 2) < 0.5);
    let (sandbox, found) = study(&csv("a,b,y", (0..360).map(|i| row(i / 3))), "--target y");
    assert_has(&found["prediction"], json!({ "beats_baseline": false, "repeated_rows": 240 }));
    let test = held_out(&found);
    assert!(test.iter().all(|row| test.contains(&(row / 3 * 3))));
    assert_says(&sandbox, &["better than a trivial guess"]);
}

#[test]
fn coefficients_are_those_of_least_squares_with_intervals_of_the_right_width() {
    let (sandbox, found) = study(&csv("a,b,c,y", (0..400).map(plane)), "--target y --drop c");
    let fit = sandbox.json("fit ols d.csv --target y --drop c");
    for (j, name) in ["a", "b"].into_iter().enumerate() {
        let term = &found["prediction"]["coefficients"]["terms"][j];
        assert_eq!(term["feature"], name);
        assert_close(&term["per_unit"]["value"], &fit["coefficients"][j], 1e-9);
        let [low, high] = ["low", "high"].map(|end| term["per_unit"][end].as_f64().unwrap());
        // The jackknife's 40 groups give a standard error to about 11%.
        let ratio = (high - low) / (4.0 * fit["standard_errors"][j].as_f64().unwrap());
        assert!((0.7..1.4).contains(&ratio), "{name}: {ratio}");
    }
}

#[test]
fn useless_and_leaking_columns_are_left_out_with_their_reasons() {
    let row = |i: usize| {
        let class = if i == 7 { "rare" } else { ["u", "v"][i * i / 3 % 2] };
        format!("{i},n{i}x,5,,2024-01-{:02},{},is-{class},{class}", 1 + i % 28, noise(i, 0))
    };
    let data = csv("id,name,same,void,day,a,copy,y", (0..80).map(row));
    let (sandbox, found) = study(&data, "--target y");
    let left_out = found["preparation"]["left_out"].as_array().unwrap();
    let reasons = Vec::from_iter(left_out.iter().map(|it| it["reason"].as_str().unwrap()));
    assert_eq!(reasons, ["serial", "identifier", "constant", "empty", "dates", "copy-of-target"]);
    assert_eq!(sandbox.json(arguments(&found))["features"], json!(["a"]));
    assert_says(&sandbox, &["Rare: “rare”"]);
}

#[test]
fn too_many_levels_are_left_out_by_the_name_of_their_limit() {
    let row = |i: usize| format!("v{},{},5", i % 1001, noise(i, 0));
    let sandbox = Sandbox::with(&[("many.csv", &csv("a,y,same", (0..3003).map(row)))]);
    let causes = "\"a\" is past the limit of 1000 categories, \"same\" is constant";
    sandbox.refuses("study many.csv --target y --out s.html", causes);
    sandbox.refuses("study many.csv --target a --out s.html", "classes is 1000");
    sandbox.run("study many.csv --out s.html");
    assert!(sandbox.read("s.html").contains("past the limit for categories"));
}

#[test]
fn clusters_are_distinct_only_where_there_are_some() {
    let cloud = |spacing: f64| {
        let row = move |i| {
            let [x, y] = [1, 2].map(|own| spacing * f64::from(i % 3 == own) + noise(i, own));
            format!("{x},{y}")
        };
        csv("a,b", (0..150).map(row))
    };
    let (sandbox, found) = study(&cloud(4.0), "");
    assert_has(&found["clustering"]["best"], json!({ "k": 3, "verdict": "distinct" }));
    let centers = sandbox.json(arguments(&found))["centers"].take();
    let means = found["clustering"]["means"].as_array().unwrap();
    let first = means.iter().find(|it| it["feature"] == "a").unwrap();
    assert_close(&(0..3).map(|k| centers[k][0].clone()).collect(), &first["values"], 1e-12);

    assert_says(&study(&cloud(0.0), "").0, &["finds no distinct clusters"]);
    for prefix in ["level", ""] {
        let cell = |i, j| format!("{prefix}{}", (3.0 * noise(i, j)).floor());
        let grid = csv("a,b", (0..150).map(|i| format!("{},{}", cell(i, 0), cell(i, 1))));
        assert_ne!(study(&grid, "").1["clustering"]["best"]["verdict"], "distinct");
    }
}

#[test]
fn a_page_depends_on_the_seed_and_not_on_the_threads() {
    let page = |flags| study(&csv("a,b,c,y", (0..60).map(plane)), flags).0.read("s.html");
    assert_eq!(page("--target y --threads 1"), page("--target y --threads 3"));
    assert_ne!(page("--target y --seed 1"), page("--target y"));
}

#[test]
fn the_page_says_where_it_took_a_sample() {
    let row = |i| format!("{},{},{}", noise(i, 0), noise(i, 1), noise(i, 0) + noise(i, 2) < 1.0);
    let (sandbox, _) = study(&csv("a,b,y", (0..6500).map(row)), "--target y");
    assert_says(&sandbox, &["sample of 5,000 of the other 5,200", "sample of 2,000 rows"]);
}

#[test]
fn too_few_rows_are_only_described_and_mistyped_data_is_refused() {
    let (sandbox, found) = study("a,b,y\n1,2.5,u\n2,1.5,v\n3,7,u\n", "--target y");
    assert_eq!(found["command"], Value::Null);
    assert_says(&sandbox, &["at least 10 different rows"]);

    sandbox.write("d.csv", &(csv("a,b,c,y", (0..30).map(plane)) + "1,oops,2,3\n"));
    sandbox.refuses("study d.csv --target y --out s.html", "line 32, column \"b\"");
    sandbox.refuses("study d.csv --target y --drop b --out d.csv", "input");
    sandbox.refuses("study d.csv --target a,y --drop b --out s.html", "one target");
}

#[cfg(unix)]
#[test]
fn names_stay_text_on_the_page_and_in_the_shell() {
    let header = "<script>a</script>,$x^2$ ![i](u),\"it's\t$(touch made)\",-y";
    let row = |i| {
        let class = ["=1+1", "</svg><img>"][usize::from(noise(i, 0) + noise(i, 2) < 1.0)];
        format!("{},{},7,{class}", noise(i, 0), noise(i, 1))
    };
    let (sandbox, found) = study(&csv(header, (0..80).map(row)), "--target=-y");
    let page = sandbox.read("s.html");
    for markup in ["<script>a", "<img", "<math", "href=\"http", "src=\"http"] {
        assert!(!page.contains(markup), "{markup}");
    }
    assert_says(&sandbox, &["&lt;script&gt;a&lt;/script&gt;", "$x^2$ ![i](u)"]);

    let script = format!("\"$0\" {} --json", arguments(&found));
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_mercer")]).current_dir(sandbox.path(""));
    let fit: Value = serde_json::from_slice(&shell.output().unwrap().stdout).unwrap();
    assert_eq!(fit["features"], json!(["<script>a</script>", "$x^2$ ![i](u)"]));
    assert!(!sandbox.path("made").exists());
}
