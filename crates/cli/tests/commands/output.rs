use std::process::Stdio;

use crate::sandbox::{Sandbox, TWO_CLASSES};

#[test]
fn the_summary_is_short_and_quiet_removes_it() {
    let sandbox = Sandbox::with(&[("d.csv", "a,b\n0,10\n1,10\n1,40\n")]);
    let expected = "\
model       gaussian
rows        3
features    a, b
mean        0.666667, 20
covariance  0.222222  3.33333
             3.33333      200
written to  m.json
";
    assert_eq!(sandbox.run("fit gaussian d.csv --save m.json"), expected);
    assert_eq!(sandbox.run("--quiet fit gaussian d.csv"), "");
    assert_eq!(sandbox.lines("predict m.json d.csv --quiet").len(), 3);
}

#[test]
fn each_help_page_has_an_example() {
    for command in [
        "",
        "fit",
        "predict",
        "transform",
        "fit ols",
        "fit ridge",
        "fit lasso",
        "fit logistic",
        "fit lda",
        "fit knn",
        "fit knn-regression",
        "fit pca",
        "fit gaussian",
        "fit kmeans",
        "fit kernel-kmeans",
        "fit svc",
        "fit svr",
    ] {
        assert!(
            Sandbox::with(&[]).run(&format!("{command} --help")).contains("Example"),
            "{command}"
        );
    }
}

#[test]
fn inputs_and_earlier_results_survive_a_refusal() {
    let sandbox = Sandbox::with(&[("d.csv", TWO_CLASSES), ("y.csv", "0\n0\n1\n1\n")]);
    sandbox.run("fit svc d.csv --target y --save m.json");
    for (arguments, cause) in [
        ("fit svc d.csv --target y --save ./d.csv", "also an input"),
        ("fit svc d.csv --target-file y.csv --save y.csv", "also an input"),
        ("predict m.json d.csv --out d.csv", "also an input"),
        ("fit svc d.csv --target y --c 0 --save m.json", "is 0"),
        ("fit svc d.csv --target y --save absent/m.json", "folder does not exist"),
        ("fit svc d.csv --target y --save .", "is a folder"),
    ] {
        sandbox.refuses(arguments, cause);
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::with(&[("d.csv", TWO_CLASSES), ("m.json", "old")]);
    let mode = |name| sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777;
    std::fs::set_permissions(sandbox.path("m.json"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("d.csv", sandbox.path("to-data")).unwrap();
    symlink("m.json", sandbox.path("to-model")).unwrap();
    sandbox.refuses("fit gaussian d.csv --save to-data", "also an input");
    sandbox.run("fit svc d.csv --target y --save to-model");
    sandbox.run("predict m.json d.csv --out p.csv");
    assert_eq!((mode("m.json"), mode("p.csv")), (0o640, mode("d.csv")));
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let sandbox = Sandbox::with(&[("d.csv", &format!("a\n{}", "1\n2\n".repeat(5000)))]);
    for arguments in ["fit gaussian d.csv --save m.json", "predict m.json d.csv"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(arguments).stdout(Stdio::from(writer)).output().unwrap();
        assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
    }
}
