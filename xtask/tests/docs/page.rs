//! A Markdown page, as a git host reads it.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
pub(crate) struct Page {
    /// From the workspace's root.
    pub name: String,
    /// Each block's language and code.
    pub blocks: Vec<(String, String)>,
    /// The relative addresses of its links and figures.
    pub links: Vec<String>,
    pub anchors: Vec<String>,
}

pub(crate) fn in_workspace(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(name)
}

/// The names of a folder's files that end so.
pub(crate) fn files(folder: &Path, ending: &str) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(ending)).collect()
}

impl Page {
    /// The README, and then the manual.
    pub(crate) fn all() -> Vec<Self> {
        let manual = files(&in_workspace("docs"), ".md").into_iter();
        let names = ["README.md".into()].into_iter().chain(manual.map(|n| format!("docs/{n}")));
        names.map(|name| Self { name: name.clone(), ..Self::read(&in_workspace(&name)) }).collect()
    }

    pub(crate) fn read(path: &Path) -> Self {
        let markdown = fs::read_to_string(path).unwrap();
        let (mut page, mut language, mut text) = (Self::default(), String::new(), String::new());
        for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. })
                    if !dest_url.contains("://") =>
                {
                    page.links.push(dest_url.to_string());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    language = match kind {
                        CodeBlockKind::Fenced(language) => language.to_string(),
                        CodeBlockKind::Indented => String::new(),
                    };
                }
                Event::Text(piece) | Event::Code(piece) => text += &piece,
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::End(TagEnd::CodeBlock) => page.blocks.push((language.clone(), text.clone())),
                _ => {}
            }
        }
        page
    }

    /// The file that one of its links leads to, and the anchor there.
    pub(crate) fn follow<'a>(&self, link: &'a str) -> (PathBuf, Option<&'a str>) {
        let (file, anchor) = link.split_once('#').map_or((link, None), |(a, b)| (a, Some(b)));
        let own = in_workspace(&self.name);
        (if file.is_empty() { own } else { own.with_file_name(file) }, anchor)
    }
}

fn anchor(heading: &str) -> String {
    let kept = |letter: &char| letter.is_alphanumeric() || "-_ ".contains(*letter);
    heading.to_lowercase().chars().filter(kept).collect::<String>().replace(' ', "-")
}
