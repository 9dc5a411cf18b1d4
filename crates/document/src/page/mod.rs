//! Pages: Markdown, formulas, figures and fonts in one HTML file.

mod outline;
mod section;
mod style;

use std::collections::BTreeMap;

use outline::Outline;
use pulldown_cmark_escape::escape_html;

use crate::{Result, Svg};

/// The page may load nothing and run nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; font-src data:";

/// Sections of Markdown that become one HTML file, with a table of contents and no outside parts.
///
/// Formulas become MathML. A paragraph that starts with an image is a figure, and the rest of it is
/// the caption. Raw HTML is shown as text. A bad formula, a missing figure or a dead link is an
/// error.
#[derive(Clone, Debug)]
pub struct Page {
    title: String,
    sections: Vec<(String, String)>,
    figures: BTreeMap<String, Svg>,
}

impl Page {
    /// An empty page, with the plain-text title that the browser shows for it.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), sections: Vec::new(), figures: BTreeMap::new() }
    }

    /// Adds a section, which starts a new sheet in print. Links to `NAME.md` and `NAME.md#heading`
    /// lead to it, as they do between files on a git host.
    pub fn section(mut self, name: impl Into<String>, markdown: impl Into<String>) -> Self {
        self.sections.push((name.into(), markdown.into()));
        self
    }

    /// Supplies the figure that the Markdown shows as the image at `path`.
    pub fn figure(mut self, path: impl Into<String>, svg: Svg) -> Self {
        self.figures.insert(path.into(), svg);
        self
    }

    /// The whole file.
    pub fn html(&self) -> Result<String> {
        let mut outline = Outline::default();
        let mut body = String::new();
        for (name, markdown) in &self.sections {
            body += &section::render(name, markdown, &self.figures, &mut outline)?;
        }
        outline.check_links()?;
        let (title, contents) = (escaped(&self.title), outline.contents());
        let style = style::sheet(body.contains("<math"));
        Ok(format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n\
             {contents}<main>\n{body}</main>\n</body>\n</html>\n"
        ))
    }
}

/// Text as HTML, fit for an element or a quoted attribute.
fn escaped(text: &str) -> String {
    let mut html = String::new();
    escape_html(&mut html, text).expect("writing to a string cannot fail");
    html
}
