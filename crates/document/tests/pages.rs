//! Pages, read back from their HTML.

use mercer_core::testing::strategies::seeded;
use mercer_document::markdown::{escape, figure, folded_code, protect_formulas};
use mercer_document::{Error, Figure, Page, Plot, Result};
use proptest::prelude::*;
use roxmltree::Document;

/// The `main` element of a page, which is also well-formed XML.
fn body(markdown: &str) -> Result<String> {
    let svg = Figure::from(Plot::new("x", "y")).svg()?;
    let html = Page::new("t").figure("f.svg", svg).section("one", markdown).html()?;
    Ok(html[html.find("<main>").unwrap()..html.find("</body>").unwrap()].into())
}

fn text_in(body: &str, tag: &str) -> String {
    let document = Document::parse(body).unwrap();
    let element = document.descendants().find(|node| node.has_tag_name(tag)).unwrap();
    assert!(element.children().all(|child| child.is_text()), "markup in {body}");
    element.text().unwrap().into()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn escaped_text_stays_text(text in "[!-~]([ -~]{0,20}[!-~])?") {
        let escaped = escape(&text);
        prop_assert_eq!(&text_in(&body(&escaped)?, "p"), &text);
        prop_assert_eq!(&text_in(&body(&format!("# {escaped}"))?, "h1"), &text);
        prop_assert_eq!(&text_in(&body(&format!("| {escaped} |\n|-|"))?, "th"), &text);
        prop_assert_eq!(&text_in(&body(&figure("f.svg", &text, &escaped))?, "figcaption"), &text);
    }
}

#[test]
fn raw_html_and_titles_are_shown_as_text() {
    let html = Page::new("<b>").section("s", "<script>1</script>\n\na <b>c</b>").html().unwrap();
    assert!(!html.contains("<script") && !html.contains("<b>"));
    assert!(html.contains("&lt;script&gt;") && html.contains("<title>&lt;b&gt;</title>"));
}

#[test]
fn code_is_folded_and_cannot_close_its_fence() {
    let code = "a < b\n```\n</details> $x$\n";
    let body = body(&folded_code("The code", "rust", code)).unwrap();
    assert!(body.contains("<details><summary>"));
    assert_eq!(text_in(&body, "code"), code);
}

#[test]
fn protected_formulas_render_as_the_plain_ones_do() {
    let plain = "So $a_1\\,b_2 < \\{c\\}$ and\n\n$$\n\\sum_i x_i\n$$\n\n| $x$ |\n|-|\n";
    let formulas = |markdown: &str| -> Vec<String> {
        let body = body(markdown).unwrap();
        body.split("<math").skip(1).map(|rest| rest.split("</math>").take(1).collect()).collect()
    };
    assert_eq!(formulas(plain).len(), 3);
    assert!(protect_formulas(plain).contains("```math\n\\sum_i x_i\n```"));
    assert_eq!(formulas(&protect_formulas(plain)), formulas(plain));
}

#[test]
fn a_formula_that_does_not_render_is_an_error() {
    for latex in [r"\nosuch", r"\frac{1}", r"\left( x", r"\eqref{nowhere}"] {
        let error = body(&format!("$${latex}$$")).unwrap_err();
        assert!(matches!(&error, Error::Formula { latex: named, .. } if named == latex), "{error}");
    }
}

#[test]
fn missing_figures_and_dead_links_are_errors() {
    assert_eq!(body("![a](g.svg)"), Err(Error::MissingFigure("g.svg".into())));
    for target in ["two.md", "#nowhere", "javascript:void"] {
        assert_eq!(body(&format!("[a]({target})")), Err(Error::DeadLink(target.into())));
    }
}

#[test]
fn links_and_contents_lead_to_headings() {
    let page = Page::new("t").section("a", "[on](b.md#the-end-1)");
    let html = page.section("b", "# The end\n## The end").html().unwrap();
    assert_eq!(html.matches(r##"href="#b.the-end-1""##).count(), 2);
    assert!(html.contains(r#"<h2 id="b.the-end-1">"#));
}

#[test]
fn the_maths_font_is_embedded_where_there_are_formulas() {
    let embeds = |markdown| {
        let html = Page::new("t").section("s", markdown).html().unwrap();
        html.contains(r#"@font-face { font-family: "Page Math""#)
    };
    assert!(embeds("$x$") && !embeds("x"));
}
