//! Writing Markdown that a [`Page`](crate::Page) and a git host both show as meant.

use pulldown_cmark::{Event, Options, Parser, TagEnd};

/// The only raw HTML that a page lets through, each on a line of its own.
pub(crate) const FOLD_TAGS: [&str; 3] = ["<details><summary>", "</summary>", "</details>"];

pub(crate) fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH)
}

/// Markdown that shows exactly this text on one line, in a paragraph, heading or table cell.
///
/// ```
/// assert_eq!(mercer_document::markdown::escape("a|b $5"), r"a\|b \$5");
/// ```
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.trim().chars() {
        if letter.is_ascii_punctuation() {
            escaped.push('\\');
        }
        escaped.push(if letter.is_control() { ' ' } else { letter });
    }
    escaped.trim_start().into()
}

/// The text of some paragraphs, a line to each, without their markup.
///
/// ```
/// assert_eq!(mercer_document::markdown::plain("**A**\nb\\!\n\n> `c`"), "A b!\nc");
/// ```
pub fn plain(markdown: &str) -> String {
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) => Some(text),
        Event::SoftBreak => Some(" ".into()),
        Event::End(TagEnd::Paragraph) => Some("\n".into()),
        _ => None,
    };
    let pieces: Vec<_> = parser(markdown).filter_map(text).collect();
    pieces.iter().map(|piece| &**piece).collect::<String>().trim_end().into()
}

/// A figure with a caption. The description is plain text; the caption is one Markdown paragraph.
pub fn figure(path: &str, description: &str, caption: &str) -> String {
    format!("![{}]({path})\\\n{}", escape(description), caption.trim())
}

/// Markdown that is folded away under its title on screen, and open in print.
pub fn folded(title: &str, body: &str) -> String {
    let [open, close_title, close] = FOLD_TAGS;
    format!("{open}\n\n{title}\n\n{close_title}\n\n{body}\n\n{close}")
}

/// A folded listing.
pub fn folded_code(title: &str, language: &str, code: &str) -> String {
    folded(title, &fenced(language, code))
}

/// A block of code, in a fence that nothing in the code can close.
pub fn fenced(language: &str, code: &str) -> String {
    let longest_run = code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", code.trim_matches('\n'))
}

/// Rewrites `$…$` and `$$…$$` in the forms that git hosts protect from Markdown's own escapes and
/// emphasis. A page reads both. Each `$$…$$` must stand on lines of its own, outside any list.
///
/// ```
/// assert_eq!(mercer_document::markdown::protect_formulas(r"so $a\,b$."), r"so $`a\,b`$.");
/// ```
pub fn protect_formulas(markdown: &str) -> String {
    let (mut protected, mut copied) = (String::new(), 0);
    for (event, range) in parser(markdown).into_offset_iter() {
        let formula = match event {
            Event::InlineMath(latex) => format!("$`{}`$", unprotected(&latex).replace('\n', " ")),
            Event::DisplayMath(latex) => fenced("math", latex.trim()),
            _ => continue,
        };
        protected += &markdown[copied..range.start];
        protected += &formula;
        copied = range.end;
    }
    protected + &markdown[copied..]
}

pub(crate) fn unprotected(inline_formula: &str) -> &str {
    inline_formula.trim_matches('`')
}
