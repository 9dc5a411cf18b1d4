use serde_json::Value;

use crate::sandbox::{Sandbox, TWO_CLASSES, csv, fixtures};

/// The words of a picture, which must be well-formed.
fn words(sandbox: &Sandbox) -> Vec<String> {
    let svg = sandbox.read("p.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = document.descendants().filter(roxmltree::Node::is_text);
    texts.filter_map(|node| node.text()).map(|text| text.trim().into()).collect()
}

#[test]
fn every_model_is_drawn_and_is_the_same_for_it() {
    let sandbox = Sandbox::copy_of(&fixtures("models"));
    let models: Vec<Value> = serde_json::from_str(&sandbox.read("index.json")).unwrap();
    assert!(!models.is_empty());
    let fits = models.iter().map(|model| model["made_by"].as_str().unwrap());
    // A summary has no rows to draw.
    for fit in fits.filter(|fit| !fit.contains("summary-")) {
        sandbox.run(&format!("{fit} --save plain.json"));
        sandbox.run(&format!("{fit} --save drawn.json --plot p.svg"));
        assert_eq!(sandbox.read("plain.json"), sandbox.read("drawn.json"), "{fit}");
        let title = format!("{} fitted to ", fit.split(' ').nth(1).unwrap());
        assert!(words(&sandbox).iter().any(|text| text.starts_with(&title)), "{fit}");
    }
}

#[test]
fn the_picture_suits_the_model_and_the_number_of_features() {
    let row = |i: usize| format!("{i},{},{},{}", i * 7 % 13, i * i % 11, ["no", "yes"][i / 15]);
    let sandbox = Sandbox::with(&[("d.csv", &csv("a,b,<i>&c,y", (0..30).map(row)))]);
    for (fit, expected) in [
        ("svc --target y --columns a,<i>&c", &["<i>&c", "margins", "support vector"][..]),
        ("centroid --target y --columns b", &["b", "misclassified"]),
        ("ols --target a --columns b", &["95% interval for a new value"]),
        ("ols --target a", &["predicted a", "true value less prediction"]),
        ("kde --columns a", &["density"]),
        ("kmeans --k 2 --drop y", &["cluster 1", "centre"]),
        ("pca --drop y", &["running total"]),
    ] {
        sandbox.run(&format!("fit {fit} d.csv --plot p.svg"));
        let words = words(&sandbox);
        assert!(expected.iter().all(|text| words.contains(&(*text).into())), "{fit}: {words:?}");
    }
}

#[test]
fn a_picture_replaces_no_other_kind_of_file() {
    let sandbox = Sandbox::with(&[("d.csv", TWO_CLASSES)]);
    sandbox.refuses("fit svc d.csv --target y --plot p.png", "should end in .svg");
    sandbox.refuses("fit svc d.csv --target y --plot p.svg --save p.svg", "two outputs");
}
