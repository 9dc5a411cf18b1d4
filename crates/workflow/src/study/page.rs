//! From the findings to words.

use mercer_core::{Error, Result};
use mercer_document::notation::{fixed, listed, readable, thousands};
use mercer_document::{Page, markdown, template};
use minijinja::Environment;
use minijinja::value::{Serde, Value};

use super::Figures;
use crate::picture::undrawable;

const BRIEF: &str = include_str!("brief.md");
const PAGE: &str = concat!(
    "# A study of << name >>\n\n## In brief\n\n",
    include_str!("brief.md"),
    include_str!("profile.md"),
    include_str!("components.md"),
    "<% if prediction and prediction.obstacle is undefined %>\n",
    include_str!("ranking.md"),
    include_str!("holdout.md"),
    include_str!("coefficients.md"),
    include_str!("curve.md"),
    "<% elif clustering and clustering.obstacle is undefined %>\n",
    include_str!("clusters.md"),
    "<% endif %>\n",
    include_str!("command.md"),
);

const MOST_LISTED: usize = 8;
const LONGEST_NAME: usize = 60;

/// The page, and its opening as plain text.
pub(super) fn write(
    name: &str,
    findings: &serde_json::Value,
    figures: &Figures,
) -> Result<(String, String)> {
    let classifies = findings["target"]["classes"].as_array().is_some_and(|all| !all.is_empty());
    let mut drawn = Default::default();
    let mut fill = |text| {
        let gallery = template::Gallery { figures, prefix: "figure", drawn: &mut drawn };
        let filled = gallery.fill(environment(classifies), "study", text, Serde(findings).into());
        filled.map_err(|error| Error::Input(format!("cannot write the page: {error}")))
    };
    let (body, brief) = (fill(PAGE)?, fill(BRIEF)?);
    let page = Page::new(format!("A study of {name}")).section("study", body);
    let page = drawn.into_iter().fold(page, |page, (path, svg)| page.figure(path, svg));
    Ok((page.html().map_err(undrawable)?, markdown::plain(&brief)))
}

/// Whatever a template prints is escaped, unless a filter here has marked it as Markdown.
fn environment(classifies: bool) -> Environment<'static> {
    let mut environment = template::environment();
    environment.set_formatter(|out, _, value| {
        let text = match value.as_str() {
            Some(text) if value.is_safe() => text.into(),
            Some(text) => markdown::escape(text),
            None => readable(value.clone().try_into()?, 3),
        };
        Ok(out.write_str(&text)?)
    });
    let error = move |value: f64| if classifies { percent(value) } else { readable(value, 3) };
    environment.add_filter("error", error);
    environment.add_filter("percent", percent);
    environment.add_filter("exp", |log: f64| log.exp().min(f64::MAX));
    environment.add_filter("measured", measured);
    environment.add_filter("short", short);
    environment.add_filter("with_article", |title: &str| {
        if title.ends_with("machine") { format!("a {title}") } else { title.into() }
    });
    environment.add_filter("score", |value: f64| fixed(value, 2).replace('-', "−"));
    environment.add_filter("quoted", |name: &str| format!("“{}”", short(name)));
    environment.add_filter("count", |count: u64, one: &str, several: Option<&str>| {
        match (count, several) {
            (1, _) => format!("1 {one}"),
            (_, Some(several)) => format!("{} {several}", thousands(count)),
            (_, None) => format!("{} {one}s", thousands(count)),
        }
    });
    environment.add_filter("listed", |mut items: Vec<String>| {
        if items.len() > MOST_LISTED {
            let others = items.split_off(MOST_LISTED - 2).len();
            items.push(format!("{} others", thousands(others as u64)));
        }
        listed(&items)
    });
    environment
        .add_filter("shell", |line: &str| Value::from_safe_string(markdown::fenced("sh", line)));
    environment.add_filter("folded", |body: &str, title: &str| {
        Value::from_safe_string(markdown::folded(&markdown::escape(title), body) + "\n")
    });
    environment
}

fn short(name: &str) -> String {
    match name.char_indices().nth(LONGEST_NAME) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.into(),
    }
}

/// A value of a column: no zeros that it may not have been measured to, and no comma in a year.
fn measured(value: f64) -> String {
    match readable(value, 4) {
        text if text.contains('×') => text,
        text if text.contains('.') => text.trim_end_matches('0').trim_end_matches('.').into(),
        text if value.abs() < 1e4 => text.replace(',', ""),
        text => text,
    }
}

/// With enough decimals that only 0 and 1 look like them.
fn percent(share: f64) -> String {
    let nearest = 100.0 * share.abs().min((1.0 - share).abs());
    let digits = match nearest {
        ..1e-9 => 0,
        ..0.01 => 4,
        ..0.1 => 2,
        _ => 1,
    };
    fixed(100.0 * share, digits).replace('-', "−") + "%"
}
