//! The report's folder.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::CHAPTERS;

pub(super) const FRONT: &str = "README.md";
pub(super) const PAGE: &str = "index.html";
pub(super) const FIGURES: &str = "figures";

/// The sentence on the front page by which a folder is known to hold a report.
pub(super) const SIGNATURE: &str =
    "`cargo xtask report` writes this report; nothing in it is edited by hand.";

/// The contents of each file, by its path within the folder.
#[derive(Default)]
pub(super) struct Files(BTreeMap<String, Vec<u8>>);

impl Files {
    pub(super) fn add(&mut self, path: &str, contents: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), contents.into());
    }

    pub(super) fn page(&self) -> &[u8] {
        &self.0[PAGE]
    }

    /// The files that belong in git, but are not in `out`.
    pub(super) fn absent_from(&self, out: &Path) -> impl Iterator<Item = &String> {
        self.0.keys().filter(|path| *path != PAGE && !out.join(path).exists())
    }

    /// The chapters' figures in `out` that are not among these files.
    pub(super) fn stale_in(&self, out: &Path) -> Result<Vec<String>> {
        let saved = CHAPTERS.iter().map(|chapter| chapter.saved_figures(out));
        let mut paths = saved.collect::<Result<Vec<_>>>()?.concat();
        paths.retain(|path| !self.0.contains_key(path));
        Ok(paths)
    }

    /// Replaces the report in `out`. No file moves into place until all are written.
    pub(super) fn write(&self, out: &Path) -> Result<()> {
        let holds_report = read(&out.join(FRONT))?.is_some_and(|front| front.contains(SIGNATURE));
        for path in self.0.keys().map(|path| out.join(path)).filter(|path| path.exists()) {
            ensure!(
                holds_report && path.is_file(),
                "{} is not part of a report; move it, or choose another --out",
                path.display()
            );
        }
        let stale = self.stale_in(out)?;
        let replace = || -> io::Result<()> {
            fs::create_dir_all(out.join(FIGURES))?;
            let staging = tempfile::tempdir_in(out)?;
            fs::create_dir(staging.path().join(FIGURES))?;
            for (path, contents) in &self.0 {
                fs::write(staging.path().join(path), contents)?;
            }
            for path in self.0.keys() {
                fs::rename(staging.path().join(path), out.join(path))?;
            }
            stale.iter().try_for_each(|path| fs::remove_file(out.join(path)))
        };
        replace().with_context(|| format!("cannot write to {}", out.display()))
    }
}

/// The text of a file, if it exists.
pub(super) fn read(path: &Path) -> Result<Option<String>> {
    if_present(fs::read_to_string(path), path)
}

/// The paths, from `out`, of what a folder holds, if it exists.
pub(super) fn list(out: &Path, folder: &str) -> Result<Vec<String>> {
    let path = out.join(folder);
    let entries = if_present(fs::read_dir(&path), &path)?.into_iter().flatten();
    entries.map(|entry| Ok(format!("{folder}/{}", entry?.file_name().display()))).collect()
}

fn if_present<T>(outcome: io::Result<T>, path: &Path) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}
