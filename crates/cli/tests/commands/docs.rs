//! The shell blocks of the README and the manual, run as a reader would run them.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::sandbox::{Sandbox, fixtures};

/// Stops at the first failure, with a trace. Cargo's commands would build the workspace again, so
/// they do nothing.
const PREAMBLE: &str = r#"set -euxo pipefail; cargo() { :; }; cp -R "$FIXTURES" fixtures"#;

/// A page's `sh` blocks, end to end.
fn script(page: &Path) -> String {
    let (mut script, mut in_shell) = (String::new(), false);
    for event in Parser::new(&fs::read_to_string(page).unwrap()) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) => in_shell = &*name == "sh",
            Event::End(TagEnd::CodeBlock) => in_shell = false,
            Event::Text(code) if in_shell => script += &code,
            _ => {}
        }
    }
    script
}

#[test]
fn every_pages_commands_succeed_in_order() {
    let root = fixtures("..");
    let readme = root.join("README.md");
    assert!(script(&readme).contains("\nmercer "), "the README's commands were not found");
    let manual = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = manual.filter(|path| path.extension().is_some_and(|ending| ending == "md"));

    let programs = Path::new(env!("CARGO_BIN_EXE_mercer")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    for page in pages.chain([readme]) {
        let sandbox = Sandbox::with(&[]);
        let output = Command::new("bash")
            .args(["-c", &format!("{PREAMBLE}\n{}", script(&page))])
            .env("PATH", &path)
            .env("FIXTURES", fixtures(""))
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        let trace = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{}:\n{trace}", page.display());
    }
}
