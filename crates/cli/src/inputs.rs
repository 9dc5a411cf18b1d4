//! The reading of files, and the time that it takes.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use mercer_core::Result;
use mercer_tables::{Header, Table};
use mercer_workflow::Target;

/// The files that a command has read, and how long that took.
#[derive(Default)]
pub(crate) struct Inputs {
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) time: Duration,
}

impl Inputs {
    pub(crate) fn read<T>(&mut self, path: &Path, parse: impl FnOnce(&Path) -> T) -> T {
        let (parsed, time) = timed(|| parse(path));
        // Standard input may be redirected from a file, which must not become an output.
        self.paths.push(if path == "-" { "/dev/stdin".into() } else { path.into() });
        self.time += time;
        parsed
    }

    /// A file whose shape is checked against the data or the flags, so it needs no header.
    pub(crate) fn side_file(&mut self, path: &Path) -> Result<Table> {
        self.read(path, |path| Table::read(path, Header::Optional))
    }

    /// The target that `--target-file` or `--target` gives.
    pub(crate) fn target(
        &mut self,
        file: Option<&Path>,
        columns: Option<&[String]>,
    ) -> Result<Option<Target>> {
        Ok(match file {
            Some(path) => Some(Target::File(Box::new(self.side_file(path)?))),
            None => columns.map(|names| Target::Columns(names.to_vec())),
        })
    }
}

pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}
