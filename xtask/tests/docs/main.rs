//! The README and the manual stay true. Their Rust runs from `doctests.rs`, and their shell blocks
//! from the command line's tests.

mod page;

use std::fs;
use std::path::Path;
use std::process::Command;

use page::{Page, files, in_workspace};

/// Code that compiles only within its crate, and is tested there.
const EXCERPTS: [&str; 2] = ["rust,ignore", "jinja"];

fn xtask() -> Command {
    Command::new(env!("CARGO_BIN_EXE_xtask"))
}

#[test]
fn every_page_is_among_the_doctests_and_in_the_readme() {
    let pages = Page::all();
    for Page { name, .. } in &pages[1..] {
        let is_tested = include_str!("doctests.rs").contains(&format!("\"{name}\""));
        assert!(is_tested, "add {name} to xtask/tests/docs/doctests.rs");
        assert!(pages[0].links.contains(name), "add {name} to the README's table");
    }
}

#[test]
fn every_block_is_run_or_is_not_code() {
    for Page { name, blocks, .. } in Page::all() {
        for (language, code) in blocks {
            let known = ["rust", "sh", "text", "toml", "json"].iter().chain(&EXCERPTS);
            let known = Vec::from_iter(known.copied());
            assert!(known.contains(&&*language), "{name}: this needs one of {known:?}:\n{code}");
        }
    }
}

#[test]
fn an_excerpt_is_part_of_a_file_that_its_page_links_to() {
    for page in Page::all() {
        let linked = page.links.iter().flat_map(|link| fs::read_to_string(page.follow(link).0));
        let linked = Vec::from_iter(linked.map(|text| text.replace("\r\n", "\n")));
        for (_, code) in page.blocks.iter().filter(|block| EXCERPTS.contains(&&*block.0)) {
            let is_found = linked.iter().any(|file| file.contains(code));
            assert!(is_found, "{}: no linked file has this:\n{code}", page.name);
        }
    }
}

#[test]
fn links_and_figures_resolve() {
    for page in Page::all() {
        for link in &page.links {
            let (path, anchor) = page.follow(link);
            let has = |anchor| Page::read(&path).anchors.iter().any(|own| own == anchor);
            assert!(path.exists() && anchor.is_none_or(has), "{}: {link} is dead", page.name);
        }
    }
}

#[test]
fn every_figure_is_shown() {
    let links = Vec::from_iter(Page::all().into_iter().flat_map(|page| page.links));
    for figure in files(&in_workspace("docs/figures"), ".svg") {
        let is_shown = links.iter().any(|link| link.ends_with(&format!("figures/{figure}")));
        assert!(is_shown, "no page shows {figure}");
    }
}

#[test]
fn the_tasks_that_pages_name_exist() {
    for Page { name, blocks, .. } in Page::all() {
        let commands = blocks.iter().flat_map(|(_, code)| code.split("cargo xtask ").skip(1));
        for task in commands.filter_map(|rest| rest.split_whitespace().next()) {
            let help = xtask().args(["help", task]).output().unwrap();
            assert!(help.status.success(), "{name}: there is no task {task}");
        }
    }
}

/// The titles hold the scores. The drawings' last digits may differ between processors.
#[test]
fn the_gallery_has_the_scores_that_the_methods_get() {
    let titles = |path: &Path| {
        let svg = fs::read_to_string(path).unwrap();
        Vec::from_iter(svg.lines().filter(|line| !line.starts_with('<')).map(String::from))
    };
    let fresh = tempfile::tempdir().unwrap();
    let output = xtask().args(["gallery", "--out"]).arg(fresh.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    for name in files(fresh.path(), ".svg") {
        let found = titles(&fresh.path().join(&name));
        assert!(!found.is_empty(), "{name} has no titles");
        let saved = titles(&in_workspace("docs/figures").join(&name));
        assert_eq!(found, saved, "{name} is stale; run `cargo xtask gallery`");
    }
}
