use serde_json::json;

use crate::sandbox::{Sandbox, TWO_CLASSES, assert_close};

fn fitted(data: &str, flags: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[("d.csv", data)]);
    sandbox.run(&format!("fit svc d.csv --target y --kernel linear --c inf --save m.json {flags}"));
    sandbox
}

#[test]
fn columns_are_found_by_name_and_can_be_kept() {
    let sandbox = fitted(TWO_CLASSES, "");
    sandbox.write("q.csv", "id,b,note,a\n007,9,\"=A1,B1\",-5\n008,0,,5\n");
    let expected = "id,note,prediction\n007,\"'=A1,B1\",no\n008,,yes\n";
    assert_eq!(sandbox.run("predict m.json q.csv --keep id,note"), expected);
    assert_eq!(sandbox.json("predict m.json q.csv --keep id --keep note --out p.csv")["rows"], 2);
    assert_eq!(sandbox.read("p.csv"), expected);
    assert_close(&sandbox.numbers("predict m.json q.csv --decision"), &json!([-7, 3]), 1e-3);
    sandbox.write("q.csv", "a,b\n");
    assert_eq!(sandbox.run("predict m.json q.csv --out -"), "prediction\n");
}

#[test]
fn classes_come_back_as_spelt_but_never_as_formulas() {
    let sandbox = fitted("a,y\n0,-1\n1,=1+1\n2,@x\n3,+1\n4,Émile\n", "");
    assert_eq!(sandbox.lines("predict m.json d.csv"), ["-1", "'=1+1", "'@x", "+1", "Émile"]);
    sandbox.run("predict m.json d.csv --out p.npy");
    assert_eq!(sandbox.read_npy::<String>("p.npy").1, ["-1", "=1+1", "@x", "+1", "Émile"]);
}

#[test]
fn many_classes_have_a_decision_for_each_pair_in_order_of_value() {
    let sandbox = fitted("a,y\n0,10\n2,9\n4,-1\n", "");
    assert!(
        sandbox.run("predict m.json d.csv --decision").starts_with("9 vs -1,10 vs -1,10 vs 9\n")
    );
    sandbox.run("predict m.json d.csv --decision --out p.npy");
    let (shape, decisions) = sandbox.read_npy::<f64>("p.npy");
    assert_eq!(shape, [3, 3]);
    assert_close(&json!(decisions[..3]), &json!([3, 1, 1]), 1e-6);
}

#[test]
fn arrays_go_by_position_and_integers_come_back_as_int64() {
    let sandbox = fitted(TWO_CLASSES, "");
    sandbox.write_npy("x.npy", &[4, 2], &[0_f32, 0., 1., 0., 3., 0., 4., 1.]);
    sandbox.write_npy("y.npy", &[4], &[7_i32, 7, -2, -2]);
    assert_eq!(sandbox.lines("predict m.json x.npy"), ["no", "no", "yes", "yes"]);

    sandbox.run("fit svc x.npy --target-file y.npy --columns 0 --save m.json");
    sandbox.run("predict m.json x.npy --out p.npy");
    assert_eq!(sandbox.read_npy::<i64>("p.npy"), (vec![4], vec![7, 7, -2, -2]));

    sandbox.write_npy("start.npy", &[2, 2], &[4., 0., 0., 0.]);
    sandbox.run("fit kmeans x.npy --k 2 --init start.npy --save m.json");
    sandbox.run("predict m.json x.npy --out p.npy");
    assert_eq!(sandbox.read_npy::<i64>("p.npy"), (vec![4], vec![1, 1, 0, 0]));
    sandbox.refuses("predict m.json y.npy", "the model takes 2");

    sandbox.write_npy("gap.npy", &[2, 2], &[0., 0., 1., f64::NAN]);
    sandbox.refuses("predict m.json gap.npy", "row 1, column \"x1\"");
    sandbox.refuses("fit gaussian gap.npy", "--missing");
}

#[test]
fn a_dropped_row_gets_an_empty_one_and_a_filled_one_the_training_mean() {
    let data = "a,y\n0,1\n1,1\n3,2\n8,2\n";
    let sandbox = fitted(data, "");
    sandbox.write("q.csv", "id,a\np,0\nq,\nr,-9\n");
    sandbox.refuses("predict m.json q.csv", "line 3, column \"a\"");
    sandbox.refuses("predict m.json q.csv --missing mean", "fitted with it");
    assert_eq!(
        sandbox.lines("predict m.json q.csv --keep id --missing drop"),
        ["p,1", "q,", "r,1"]
    );
    sandbox.run("predict m.json q.csv --missing drop --out p.npy");
    assert_eq!(json!(sandbox.read_npy::<f64>("p.npy").1), json!([1.0, null, 1.0]));

    let filling = fitted(data, "--missing mean");
    filling.write("q.csv", &sandbox.read("q.csv"));
    assert_close(&filling.numbers("predict m.json q.csv --decision"), &json!([-2, 1, -11]), 1e-6);
}

#[test]
fn what_the_model_cannot_answer_is_refused() {
    let sandbox = fitted("a,color,y\n0,red,no\n1,blue,yes\n", "");
    sandbox.run("fit gaussian d.csv --drop y --save g.json");
    sandbox.write("unseen.csv", "a,color\n0,red\n0,green\n");
    sandbox.write("word.csv", "a,color\nlow,red\n");
    sandbox.write("narrow.csv", "b,color\n0,red\n");
    for (arguments, cause) in [
        ("m.json unseen.csv --out p.csv", "line 3, column \"color\": \"green\" is not a category"),
        ("m.json word.csv", "line 2, column \"a\""),
        ("m.json narrow.csv", "no column \"a\""),
        ("m.json d.csv --keep id", "no column \"id\""),
        ("m.json d.csv --keep a --out p.npy", "--keep needs CSV"),
        ("m.json d.csv --out p.xlsx", "only CSV and .npy"),
        ("m.json d.csv --json", "--out"),
        ("m.json d.csv --proba", "no probabilities"),
        ("m.json d.csv --interval 0.95", "no intervals"),
        ("m.json d.csv --proba --decision", "cannot be used with"),
        ("g.json d.csv --decision", "no decision values"),
        ("g.json d.csv", "column \"color=red\" is constant"),
    ] {
        sandbox.refuses(&format!("predict {arguments}"), cause);
    }
}
