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
fn each_help_page_has_an_example_of_its_own_command() {
    let sandbox = Sandbox::with(&[]);
    let mut commands = sandbox.listed("--help", "Commands:");
    commands.retain(|command| command != "help");
    for model in sandbox.listed("fit --help", "Models:") {
        commands.extend(["fit", "cv"].map(|command| format!("{command} {model}")));
    }
    assert!(commands.len() > 50);
    for command in commands {
        let help = sandbox.run(&format!("{command} --help"));
        let (_, examples) = help.split_once("\nExample").expect(&command);
        assert!(examples.contains(&format!("mercer {command} ")), "{command}");
    }
}

#[test]
fn completions_know_the_commands_models_and_flags() {
    let sandbox = Sandbox::with(&[]);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = sandbox.run(&format!("completions {shell}"));
        assert!(
            ["export", "kernel-kmeans", "time-ordered"].iter().all(|word| script.contains(word)),
            "{shell}"
        );
    }
    sandbox.refuses("completions dos", "possible values");
}

#[test]
fn coefficients_stand_beside_their_names() {
    let sandbox = Sandbox::with(&[("d.csv", "a,幅,y\n-1,0,-2\n1,0,2\n")]);
    let summary = sandbox.run("fit ridge d.csv --target y --lambda 2");
    assert!(
        summary.ends_with("\nfeature  coefficient\na                  1\n幅                 0\n"),
        "{summary}"
    );
}

#[test]
fn messages_hold_no_control_characters() {
    let sandbox = Sandbox::with(&[]);
    for arguments in
        ["show \x1b[2J\x07\u{202e}.json", "fit \x07\u{9b}2J", "fit kmeans d.csv --k \x08"]
    {
        let message = sandbox.refusal(arguments);
        assert!(!message.contains(['\x1b', '\x07', '\x08', '\u{9b}', '\u{202e}']), "{message:?}");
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
    for arguments in [
        "fit gaussian d.csv --save m.json",
        "predict m.json d.csv",
        "show m.json",
        "score m.json d.csv --json",
        "cv gaussian d.csv",
        "completions bash",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(arguments).stdout(Stdio::from(writer)).output().unwrap();
        assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
    }
}
