//! One section, from Markdown to HTML.

use std::collections::BTreeMap;

use math_core::{LatexToMathML, MathDisplay};
use pulldown_cmark::{CodeBlockKind, Event, Tag, html::push_html};

use super::{Outline, escaped};
use crate::markdown::{FOLD_TAGS, parser, unprotected};
use crate::{Error, Result, Svg};

pub(super) fn render(
    name: &str,
    markdown: &str,
    figures: &BTreeMap<String, Svg>,
    outline: &mut Outline,
) -> Result<String> {
    let anchor = escaped(&outline.section(name));
    let events: Vec<Event<'_>> = parser(markdown).collect();
    let body = Renderer { name, figures, outline, math: LatexToMathML::default() }.html(&events)?;
    Ok(format!("<section id=\"{anchor}\">\n{body}</section>\n"))
}

struct Renderer<'a> {
    name: &'a str,
    figures: &'a BTreeMap<String, Svg>,
    outline: &'a mut Outline,
    math: LatexToMathML,
}

impl Renderer<'_> {
    fn html(&mut self, mut events: &[Event<'_>]) -> Result<String> {
        let mut rewritten = Vec::new();
        while let [event, rest @ ..] = events {
            events = rest;
            let markup = match event {
                Event::InlineMath(latex) => {
                    self.formula(unprotected(latex), MathDisplay::Inline)?
                }
                Event::DisplayMath(latex) => self.formula(latex, MathDisplay::Block)?,
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))) if &**kind == "math" => {
                    let latex = text_of(take_inside(&mut events));
                    self.formula(&latex, MathDisplay::Block)?
                }
                Event::Start(Tag::Heading { level, .. }) => {
                    let inside = take_inside(&mut events);
                    let (text, html) = (text_of(inside), self.html(inside)?);
                    let id = self.outline.heading(self.name, *level as usize, &text, &html);
                    format!("<{level} id=\"{}\">{html}</{level}>\n", escaped(&id))
                }
                Event::Start(Tag::Paragraph) if starts_with_image(rest) => {
                    self.figure(take_inside(&mut events))?
                }
                Event::Start(Tag::Image { dest_url, .. }) => {
                    self.image(dest_url, &text_of(take_inside(&mut events)))?
                }
                Event::Start(Tag::Link { dest_url, .. }) => {
                    format!("<a href=\"{}\">", escaped(&self.outline.link(self.name, dest_url)))
                }
                Event::Html(line) if FOLD_TAGS.contains(&line.trim_end()) => line.to_string(),
                Event::Html(text) | Event::InlineHtml(text) => escaped(text),
                other => {
                    rewritten.push(other.clone());
                    continue;
                }
            };
            rewritten.push(Event::InlineHtml(markup.into()));
        }
        let mut html = String::new();
        push_html(&mut html, rewritten.into_iter());
        Ok(html)
    }

    fn formula(&self, latex: &str, display: MathDisplay) -> Result<String> {
        let refuse = |reason: String| Error::Formula { latex: latex.trim().into(), reason };
        let converted = self.math.convert_with_local_state(latex, display);
        let converted = converted.map_err(|error| refuse(error.error_message()))?;
        if converted.warnings.has_any() {
            return Err(refuse("it refers to a label that it does not define".into()));
        }
        Ok(converted.mathml)
    }

    fn figure(&mut self, paragraph: &[Event<'_>]) -> Result<String> {
        let mut caption = &paragraph[1..];
        let image_length = take_inside(&mut caption).len() + 2;
        let image = self.html(&paragraph[..image_length])?;
        let caption = self.html(caption.strip_prefix(&[Event::HardBreak]).unwrap_or(caption))?;
        Ok(format!("<figure>{image}<figcaption>{caption}</figcaption></figure>\n"))
    }

    fn image(&self, path: &str, description: &str) -> Result<String> {
        let svg = self.figures.get(path).ok_or_else(|| Error::MissingFigure(path.into()))?;
        Ok(format!(
            "<span role=\"img\" aria-label=\"{}\">{}</span>",
            escaped(description),
            svg.as_str()
        ))
    }
}

fn starts_with_image(events: &[Event<'_>]) -> bool {
    matches!(events.first(), Some(Event::Start(Tag::Image { .. })))
}

/// Takes the contents and the end of the element that has just started, and gives the contents.
fn take_inside<'a, 'b>(events: &mut &'a [Event<'b>]) -> &'a [Event<'b>] {
    let mut depth = 1;
    let closes = |event: &Event<'_>| {
        depth += i32::from(matches!(event, Event::Start(_)));
        depth -= i32::from(matches!(event, Event::End(_)));
        depth == 0
    };
    let end = events.iter().position(closes).expect("the parser closes every element");
    let inside = &events[..end];
    *events = &events[end + 1..];
    inside
}

fn text_of(events: &[Event<'_>]) -> String {
    let text = |event: &Event<'_>| match event {
        Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => Some(text.to_string()),
        _ => None,
    };
    events.iter().filter_map(text).collect()
}
