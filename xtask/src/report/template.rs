//! Filling in the Markdown templates.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use mercer_document::Svg;
use mercer_document::template::Gallery;
use minijinja::{Environment, Value};

use super::chapter::Source;
use super::notation;
use super::sheet::Sheet;

pub(super) fn environment() -> Result<Environment<'static>> {
    let mut environment = mercer_document::template::environment();
    notation::register(&mut environment);
    Ok(environment)
}

pub(super) fn render(
    environment: &Environment<'_>,
    name: &str,
    template: &str,
    values: Value,
) -> Result<String> {
    let rendered = environment.render_named_str(name, template, values);
    rendered.map_err(|error| anyhow!("{error}"))
}

/// A part's Markdown. The figures that it shows are numbered, drawn and added to the chapter's.
pub(super) fn fill(
    template: &Source,
    sheet: &Sheet,
    prefix: &str,
    figures: &mut BTreeMap<String, Svg>,
) -> Result<String> {
    let gallery = Gallery { figures: &sheet.figures, prefix, drawn: figures };
    let values = Value::from(sheet.values.clone());
    gallery
        .fill(environment()?, template.name, template.text, values)
        .map_err(|error| anyhow!("{error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(text: &'static str) -> Result<String> {
        let mut sheet = Sheet::default();
        sheet.show("pair", [0.5, -1e-12]);
        sheet.show("broken", f64::NAN);
        fill(&Source { name: "part.md", text }, &sheet, "figures/a-1", &mut BTreeMap::new())
    }

    #[test]
    fn numbers_are_written_for_people() {
        let cases = [
            ("<< pair[0] >> << pair[1] >> << 2 / 3 >> << 7 >>", "0.5 0 0.667 7"),
            ("<< pair[1] | fixed(2) >> << 12345 | thousands >>", "0.00 12,345"),
            ("<< (-7 / 15) | fraction >> << 0.1234 | fraction >>", r"-\frac{7}{15} 0.123"),
            ("<< [0, -1, 0.5, 1] | combination(['a', 'b', 'c', '']) >>", r"-b + \frac{1}{2}c + 1"),
            ("<< {'value': 0.12345, 'standard_error': 0.0021} | pm >>", r"0.1235 \pm 0.0021"),
            ("<< [1, 2, 3] | listed >>; << pair | point >>", r"1, 2 and 3; (1/2, 0)"),
            ("<< pair | tuple >> << 'a|b' | text >>", r"(0.5,\; 0) a\|b"),
            ("<< [pair, [1, 2]] | matrix >>", r"\begin{pmatrix} 0.5 & 0 \\ 1 & 2 \end{pmatrix}"),
            ("<< 0.00075912 | significant(3) >> << 1979.2 | significant(3) >>", "0.000759 1979"),
            ("<< pair[1] | significant(2) >>", r"-1.0 \times 10^{-12}"),
        ];
        for (template, expected) in cases {
            assert_eq!(filled(template).unwrap(), expected);
        }
    }

    #[test]
    fn naming_a_missing_value_fails_with_the_template_and_line() {
        let faults = [
            "\n<< absent >>",
            "\n<< pair[2] >>",
            "\n<< broken >>",
            "\n<< absent | fixed(2) >>",
            "\n<< absent | point >>",
            "\n<< absent | listed >>",
            "\n<% if absent %><% endif %>",
            "\n<% if absent > 1 %><% endif %>",
            "\n<% for item in absent %><% endfor %>",
            "\n<% filter figure('absent') %><% endfilter %>",
        ];
        for template in faults {
            let error = filled(template).expect_err(template).to_string();
            assert!(error.contains("part.md:2"), "{error}");
        }
    }
}
