//! What a person at a terminal sees.

use std::fs::File;
use std::io::Read;
use std::process::Stdio;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::sandbox::{Sandbox, TWO_CLASSES};

/// What a successful command writes to a terminal on its standard output, or else its standard error.
fn on_screen(sandbox: &Sandbox, arguments: &str, stdout: bool) -> String {
    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&screen).and(unlockpt(&screen)).unwrap();
    let name = ptsname(&screen, Vec::new()).unwrap().into_string().unwrap();
    let terminal = Stdio::from(File::options().write(true).open(name).unwrap());
    let (out, err) = if stdout { (terminal, Stdio::null()) } else { (Stdio::null(), terminal) };
    let mut child =
        sandbox.command(arguments).env("TERM", "xterm").stdout(out).stderr(err).spawn().unwrap();
    let mut shown = Vec::new();
    // Linux ends a closed terminal's text with an error.
    File::from(screen).read_to_end(&mut shown).ok();
    assert!(child.wait().unwrap().success());
    String::from_utf8(shown).unwrap()
}

#[test]
fn progress_is_drawn_and_then_cleared_unless_quiet() {
    let sandbox = Sandbox::with(&[("d.csv", TWO_CLASSES)]);
    let command = "cv svc d.csv --target y --folds 2 --grid c=1,2,3";
    let shown = on_screen(&sandbox, command, false);
    assert!(shown.contains("cross-validating") && shown.contains("/6"), "{shown:?}");
    assert!(shown.ends_with("\x1b[2K"), "{shown:?}");
    assert!(on_screen(&sandbox, "fit svc d.csv --target y", false).contains("fitting"));
    assert_eq!(on_screen(&sandbox, &format!("{command} --quiet"), false), "");
}

#[test]
fn a_terminal_gets_no_control_character_from_the_data_and_a_pipe_gets_them_all() {
    let class = "ye\x1b[2J\x07\u{202e}s";
    let sandbox =
        Sandbox::with(&[("d.csv", &TWO_CLASSES.replace("yes", class).replace("a,", "a\x1b[31m,"))]);
    for command in [
        "fit svc d.csv --target y --save m.json",
        "show m.json",
        "score m.json d.csv",
        "predict m.json d.csv",
    ] {
        let shown = on_screen(&sandbox, command, true);
        assert!(
            shown.contains("ye [2J  s") && !shown.contains(['\x1b', '\x07', '\u{202e}']),
            "{shown:?}"
        );
    }
    assert_eq!(sandbox.lines("predict m.json d.csv")[3], class);
}
