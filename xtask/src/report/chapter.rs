//! A chapter is a list of parts; a part is a template beside the Rust that fills it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use mercer_document::{Svg, markdown};

use super::sheet::Sheet;
use super::{Inputs, Results, files, template};

pub(super) struct Chapter {
    /// As on the command line, in file names and in the keys of results.
    pub name: &'static str,
    pub title: &'static str,
    /// Markdown for the front page.
    pub summary: &'static str,
    /// The figure for the front page, as `PART-NAME`.
    pub cover: &'static str,
    pub parts: &'static [Part],
    /// The code that several parts share, which is listed at the end.
    pub helpers: &'static [Source],
}

pub(super) struct Part {
    pub key: &'static str,
    pub template: Source,
    pub code: Source,
    pub work: fn(&Inputs, &mut Sheet) -> Result<()>,
}

/// A file that was compiled in, so a listing is always the code that ran.
pub(super) struct Source {
    pub name: &'static str,
    pub text: &'static str,
}

/// `NAME.EXTENSION`, from the folder of the file that uses the macro.
macro_rules! source {
    ($name:ident, $extension:literal) => {
        $crate::report::chapter::Source {
            name: concat!(stringify!($name), ".", $extension),
            text: include_str!(concat!(stringify!($name), ".", $extension)),
        }
    };
}

/// The part whose template is `MODULE.md` and whose values come from `MODULE::work`.
macro_rules! part {
    ($key:literal, $module:ident) => {
        $crate::report::chapter::Part {
            key: $key,
            template: $crate::report::chapter::source!($module, "md"),
            code: $crate::report::chapter::source!($module, "rs"),
            work: $module::work,
        }
    };
}

pub(super) use {part, source};

/// A finished chapter, with its figures by path.
pub(super) struct Text {
    pub chapter: &'static Chapter,
    pub markdown: String,
    pub figures: BTreeMap<String, Svg>,
}

impl Text {
    /// The path of the cover figure. Other data may give a chapter without it.
    pub(super) fn cover(&self) -> Option<String> {
        let path = format!("{}{}.svg", self.chapter.figure_prefix(), self.chapter.cover);
        self.figures.contains_key(&path).then_some(path)
    }

    /// The titles of the problems, from headings such as `## 2. Title`.
    pub(super) fn problems(&self) -> Vec<String> {
        let headings = self.markdown.lines().filter_map(|line| line.strip_prefix("## "));
        headings.filter_map(|heading| Some(heading.split_once(". ")?.1.into())).collect()
    }
}

impl Chapter {
    pub(super) fn build(
        &'static self,
        inputs: &Inputs,
        results: &mut Results,
        progress: &ProgressBar,
    ) -> Result<Text> {
        let (mut blocks, mut figures) = (vec![format!("# {}", self.title)], BTreeMap::new());
        for part in self.parts {
            progress.set_message(format!("{} {}", self.name, part.key));
            let mut build = || {
                let mut sheet = Sheet::default();
                (part.work)(&inputs.for_part(self.name, part.key), &mut sheet)?;
                let prefix = self.figure_prefix() + part.key;
                blocks.push(template::fill(&part.template, &sheet, &prefix, &mut figures)?);
                blocks.push(part.code.listing());
                results.extend(&format!("{}.{}", self.name, part.key), sheet.results)
            };
            build().with_context(|| format!("{}, part {}", self.name, part.key))?;
            progress.inc(1);
        }
        if !self.helpers.is_empty() {
            blocks.push("## Code that the parts share".into());
            blocks.extend(self.helpers.iter().map(Source::listing));
        }
        let blocks: Vec<&str> = blocks.iter().map(|block| block.trim()).collect();
        let markdown = markdown::protect_formulas(&blocks.join("\n\n")) + "\n";
        Ok(Text { chapter: self, markdown, figures })
    }

    /// The chapter as an earlier run left it in `out`, if one did.
    pub(super) fn load(&'static self, out: &Path) -> Result<Option<Text>> {
        let Some(markdown) = files::read(&out.join(self.file()))? else { return Ok(None) };
        let mut figures = BTreeMap::new();
        for path in self.saved_figures(out)? {
            let svg = files::read(&out.join(&path))?.map(Svg::trusted);
            figures.extend(svg.map(|svg| (path, svg)));
        }
        Ok(Some(Text { chapter: self, markdown, figures }))
    }

    /// The paths of this chapter's figures in `out`.
    pub(super) fn saved_figures(&self, out: &Path) -> Result<Vec<String>> {
        let mut paths = files::list(out, files::FIGURES)?;
        paths.retain(|path| path.starts_with(&self.figure_prefix()) && path.ends_with(".svg"));
        Ok(paths)
    }

    pub(super) fn file(&self) -> String {
        format!("{}.md", self.name)
    }

    fn figure_prefix(&self) -> String {
        format!("{}/{}-", files::FIGURES, self.name)
    }
}

impl Source {
    /// The code below the imports, folded.
    fn listing(&self) -> String {
        let text = self.text.replace("\r\n", "\n");
        let is_preamble = |block: &&str| block.starts_with("use ") || block.starts_with("//!");
        let code: Vec<&str> = text.split("\n\n").skip_while(is_preamble).collect();
        markdown::folded_code(&format!("The Rust: `{}`", self.name), "rust", &code.join("\n\n"))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use indicatif::ProgressBar;

    use crate::in_workspace;
    use crate::report::{CHAPTERS, Inputs, Results, example};

    #[test]
    fn the_manuals_example_builds_with_its_results_and_its_cover() {
        let (inputs, mut results) = (Inputs::new(&in_workspace("fixtures"), 0), Results::default());
        let text = example::CHAPTER.build(&inputs, &mut results, &ProgressBar::hidden()).unwrap();
        assert_eq!(text.problems(), ["A total"]);
        assert!(text.markdown.contains("The 5 points add up to"), "{}", text.markdown);
        assert!(text.cover().is_some());
        assert_eq!(results.len(), 2);
    }

    #[test]
    fn a_chapter_that_is_not_rebuilt_is_read_back_with_its_own_figures() {
        let (chapter, folder) = (CHAPTERS[0], tempfile::tempdir().unwrap());
        let out = folder.path();
        assert!(chapter.load(out).unwrap().is_none());

        let own = chapter.figure_prefix() + "1-a.svg";
        fs::create_dir(out.join("figures")).unwrap();
        for path in [&chapter.file(), &own, "figures/another-1-a.svg"] {
            fs::write(out.join(path), path).unwrap();
        }
        let text = chapter.load(out).unwrap().unwrap();
        assert_eq!(text.markdown, chapter.file());
        let figures: Vec<_> = text.figures.values().map(|svg| svg.as_str()).collect();
        assert_eq!(figures, [own]);
    }
}
