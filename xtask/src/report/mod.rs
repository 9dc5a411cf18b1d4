//! `cargo xtask report`. Everything is built in memory first, so an error leaves no trace.

mod browser;
mod chapter;
mod check;
#[cfg(test)]
mod example;
mod files;
mod fixture;
mod inputs;
mod notation;
mod numbers;
mod pdf;
mod prelude;
mod results;
mod sheet;
mod template;

mod gaussians_clusters;
mod learning_theory;
mod mle_kernels;
mod regression_projections;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use chapter::{Chapter, Text};
use clap::builder::PossibleValuesParser;
use files::Files;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use inputs::Inputs;
use mercer_document::Page;
use minijinja::context;
use results::Results;

use crate::in_workspace;

/// The chapters, in the report's order.
const CHAPTERS: [&Chapter; 4] = [
    &mle_kernels::CHAPTER,
    &regression_projections::CHAPTER,
    &gaussians_clusters::CHAPTER,
    &learning_theory::CHAPTER,
];

const TITLE: &str = "Statistical learning, worked with Mercer";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The chapters to build; the others stay as they are [default: all]
    #[arg(value_name = "CHAPTER", value_parser = PossibleValuesParser::new(CHAPTERS.map(|c| c.name)))]
    chapters: Vec<String>,
    /// The folder of input data
    #[arg(long, value_name = "DIR", default_value_os_t = in_workspace("fixtures"))]
    fixtures: PathBuf,
    /// The folder of the report
    #[arg(long, value_name = "DIR", default_value_os_t = in_workspace("reports"))]
    out: PathBuf,
    /// The seed of every simulation
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write nothing, and fail if the saved results are stale
    #[arg(long)]
    check: bool,
    /// Also print report.pdf, with a Chromium on PATH
    #[arg(long, conflicts_with = "check")]
    pdf: bool,
}

impl Args {
    fn builds(&self, chapter: &str) -> bool {
        self.chapters.is_empty() || self.chapters.iter().any(|name| name == chapter)
    }
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let browser = args.pdf.then(browser::find).transpose()?;
    let inputs = Inputs::new(&args.fixtures, args.seed);
    let mut results = Results::default();
    let mut texts = Vec::new();
    let progress = progress_bar(args)?;
    for chapter in CHAPTERS {
        if args.builds(chapter.name) {
            texts.push(chapter.build(&inputs, &mut results, &progress)?);
        } else {
            texts.extend(chapter.load(&args.out)?);
        }
    }
    let mut files = assemble(&texts)?;
    drop(progress);
    let rebuilt = |key: &str| args.builds(key.split('.').next().unwrap_or(key));

    if args.check {
        check::report(&args.out, &files, &results, rebuilt)?;
        eprintln!("{} results in {} are up to date", results.len(), args.out.display());
        return Ok(());
    }
    let mut kept =
        if args.chapters.is_empty() { Default::default() } else { results::load(&args.out)? };
    kept.retain(|key, _| !rebuilt(key));
    files.add(results::FILE, results.json_beside(kept));
    if let Some(browser) = browser {
        files.add(pdf::FILE, pdf::print(&browser, files.page())?);
    }
    files.write(&args.out)?;
    eprintln!("wrote {}", args.out.join(files::PAGE).display());
    Ok(())
}

/// A bar over the parts to build. It shows only on a terminal, and leaves no trace.
fn progress_bar(args: &Args) -> Result<ProgressBar> {
    let built = CHAPTERS.iter().filter(|chapter| args.builds(chapter.name));
    let parts = built.map(|chapter| chapter.parts.len() as u64).sum();
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}")?;
    let bar = ProgressBar::new(parts).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(200));
    Ok(bar)
}

/// The chapters and a front page, both as Markdown files and as one page.
fn assemble(texts: &[Text]) -> Result<Files> {
    let entry = |text: &Text| {
        let Chapter { name, title, summary, .. } = *text.chapter;
        let (problems, figures) = (text.problems(), text.figures.len());
        context!(name, title, summary, problems, figures, cover => text.cover())
    };
    let chapters: Vec<_> = texts.iter().map(entry).collect();
    let values = context!(title => TITLE, signature => files::SIGNATURE, chapters);
    let front =
        template::render(&template::environment()?, "front.md", include_str!("front.md"), values)?;

    let mut page = Page::new(TITLE).section("README", &front);
    let mut files = Files::default();
    files.add(files::FRONT, front);
    for text in texts {
        page = page.section(text.chapter.name, &text.markdown);
        files.add(&text.chapter.file(), text.markdown.as_str());
        for (path, svg) in &text.figures {
            page = page.figure(path, svg.clone());
            files.add(path, svg.as_str());
        }
    }
    files.add(files::PAGE, page.html()?);
    Ok(files)
}
