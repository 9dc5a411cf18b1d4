use serde_json::json;

use crate::sandbox::{Sandbox, assert_close, assert_has};

/// About (1, 2): ±10 along (0.6, 0.8), and ±5 along (0.8, −0.6).
const CROSS: &str = "a,b\n7,10\n-5,-6\n5,-1\n-3,5\n";

#[test]
fn pca_keeps_a_count_a_share_or_all() {
    let sandbox = Sandbox::with(&[("d.csv", CROSS)]);
    let (all, first) = (json!([[0.6, 0.8], [0.8, -0.6]]), json!([[0.6, 0.8]]));
    for (count, components) in [("1", &first), ("0.7", &first), ("0.9", &all)] {
        let fit = sandbox.json(&format!("fit pca d.csv --components {count}"));
        assert_has(&fit, json!({ "components": components }));
    }
    let fit = sandbox.json("fit pca d.csv --whiten --save m.json");
    assert_has(&fit, json!({ "explained_variance": [200.0 / 3.0, 50.0 / 3.0] }));
    assert_close(&sandbox.sheet("transform m.json d.csv").1[2], &json!([0, 1.5_f64.sqrt()]), 1e-12);
    assert_has(&sandbox.json("fit pca d.csv --scale"), json!({ "mean": [1, 2] }));
    for count in ["0", "3", "1.0", "-1", "nan"] {
        sandbox.refuses(&format!("fit pca d.csv --components {count}"), "components");
    }
    sandbox.refuses("predict m.json d.csv", "use `mercer transform`");
}

#[test]
fn scores_keep_their_rows_and_their_precision() {
    let sandbox = Sandbox::with(&[("d.csv", CROSS), ("q.csv", "b,id,a\n10,1,7\n,2,0\n2,3,1\n")]);
    sandbox.run("fit pca d.csv --missing drop --save m.json");
    let (header, rows) = sandbox.sheet("transform m.json q.csv --keep id");
    assert_eq!(header, "id,pc1,pc2");
    assert_close(&rows, &json!([[1, 10, 0], [2, null, null], [3, 0, 0]]), 1e-12);

    sandbox.write_npy("q.npy", &[2, 2], &[7_f32, 10., f32::NAN, 0.]);
    assert_eq!(sandbox.json("transform m.json q.npy --out s.npy")["dropped_rows"], 1);
    let (shape, scores) = sandbox.read_npy::<f32>("s.npy");
    assert_close(&json!([shape, scores]), &json!([[2, 2], [10, 0, null, null]]), 1e-6);
    sandbox.run("transform m.json d.csv --out s.npy");
    assert_eq!(sandbox.read_npy::<f64>("s.npy").0, [4, 2]);
    sandbox.refuses("transform m.json d.csv --json", "--out");
}
