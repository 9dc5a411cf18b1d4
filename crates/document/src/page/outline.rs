//! A page's headings, and the links that lead to them.

use std::collections::{HashMap, HashSet};

use super::escaped;
use crate::{Error, Result};

/// Deeper headings stay out of the contents.
const DEEPEST_LISTED: usize = 3;

#[derive(Default)]
pub(super) struct Outline {
    entries: String,
    anchors: HashSet<String>,
    repeats: HashMap<String, usize>,
    /// Each link within the page, as written and as an anchor.
    links: Vec<(String, String)>,
}

impl Outline {
    /// The anchor of a section.
    pub(super) fn section(&mut self, name: &str) -> String {
        self.claim(slug(name))
    }

    /// The anchor of a heading, which joins the contents as `html`.
    pub(super) fn heading(
        &mut self,
        section: &str,
        level: usize,
        text: &str,
        html: &str,
    ) -> String {
        let anchor = self.claim(format!("{}.{}", slug(section), slug(text)));
        if level <= DEEPEST_LISTED {
            let anchor = escaped(&anchor);
            self.entries += &format!("<a class=\"level-{level}\" href=\"#{anchor}\">{html}</a>\n");
        }
        anchor
    }

    /// Where a link in `section` leads on the page.
    pub(super) fn link(&mut self, section: &str, target: &str) -> String {
        if target.starts_with("https://") || target.starts_with("http://") {
            return target.into();
        }
        let (file, heading) = target.split_once('#').unwrap_or((target, ""));
        let section = slug(if file.is_empty() { section } else { file.trim_end_matches(".md") });
        let anchor = if heading.is_empty() { section } else { format!("{section}.{heading}") };
        self.links.push((target.into(), anchor.clone()));
        format!("#{anchor}")
    }

    pub(super) fn check_links(&self) -> Result<()> {
        match self.links.iter().find(|(_, anchor)| !self.anchors.contains(anchor)) {
            Some((target, _)) => Err(Error::DeadLink(target.clone())),
            None => Ok(()),
        }
    }

    pub(super) fn contents(&self) -> String {
        format!("<nav aria-label=\"Contents\">\n<p>Contents</p>\n{}</nav>\n", self.entries)
    }

    /// Numbers repeated anchors from 1, as git hosts do.
    fn claim(&mut self, wanted: String) -> String {
        let repeats = self.repeats.entry(wanted.clone()).or_default();
        let mut anchor = wanted.clone();
        while !self.anchors.insert(anchor.clone()) {
            *repeats += 1;
            anchor = format!("{wanted}-{repeats}");
        }
        anchor
    }
}

/// A heading as git hosts write it in a link.
fn slug(text: &str) -> String {
    let kept = |letter: &char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    text.to_lowercase().replace(' ', "-").chars().filter(kept).collect()
}
