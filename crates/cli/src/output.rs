//! Writing that leaves a file whole or untouched.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use mercer_core::{Error, Result};
use mercer_workflow::printable;
use tempfile::NamedTempFile;

use crate::inputs::Inputs;

/// A path that may be written to.
pub(crate) struct Destination {
    /// As the user gave it.
    pub(crate) name: PathBuf,
    /// With links followed, so that a link stays one.
    path: PathBuf,
    existing: Option<fs::Metadata>,
}

/// Contents that are written, but not yet in their place.
pub(crate) struct Staged {
    pub(crate) destination: Destination,
    temporary: Option<NamedTempFile>,
}

impl Destination {
    /// Looks for what would stop the writing, before any work is spent.
    pub(crate) fn new(name: &Path, inputs: &Inputs) -> Result<Self> {
        let path =
            fs::canonicalize(name).or_else(|_| std::path::absolute(name).map(in_real_folder));
        let path = path.map_err(|error| cannot_write(name, error))?;
        let existing = fs::metadata(&path).ok();
        let is_input = |input| fs::canonicalize(input).is_ok_and(|input| input == path);
        let refuse = |reason| Err(cannot_write(name, reason));
        match &existing {
            _ if inputs.paths.iter().any(is_input) => refuse("it is also an input"),
            Some(file) if file.is_dir() => refuse("it is a folder"),
            Some(file) if file.permissions().readonly() => refuse("it is read-only"),
            None if !path.parent().is_some_and(Path::is_dir) => refuse("its folder does not exist"),
            _ => Ok(Self { name: name.into(), path, existing }),
        }
    }

    /// Refuses to be the same file as another output.
    pub(crate) fn apart_from(self, other: &Self) -> Result<Self> {
        match self.path == other.path {
            true => Err(cannot_write(&self.name, "two outputs would go there")),
            false => Ok(self),
        }
    }

    pub(crate) fn stage(
        self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Staged> {
        let temporary = match &self.existing {
            // A device or a pipe must not be replaced.
            Some(file) if !file.is_file() => {
                File::create(&self.path).and_then(|file| buffered(file, write)).map(|()| None)
            }
            _ => self.write_beside(write).map(Some),
        };
        let temporary = temporary.map_err(|error| cannot_write(&self.name, error))?;
        Ok(Staged { destination: self, temporary })
    }

    fn write_beside(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<NamedTempFile> {
        let folder = self.path.parent().unwrap_or(&self.path);
        // Made as any new file is, where a temporary one would be private.
        let temporary = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Some(existing) = &self.existing {
            temporary.as_file().set_permissions(existing.permissions())?;
        }
        buffered(temporary.as_file(), write)?;
        temporary.as_file().sync_all()?;
        Ok(temporary)
    }
}

impl Staged {
    pub(crate) fn commit(self) -> Result<()> {
        let Destination { name, path, .. } = self.destination;
        let moved = self.temporary.map(|file| file.persist(path)).transpose();
        moved.map(drop).map_err(|error| cannot_write(&name, error.error))
    }
}

/// The one name of a file that does not exist yet.
fn in_real_folder(path: PathBuf) -> PathBuf {
    let folder = path.parent().and_then(|folder| fs::canonicalize(folder).ok());
    folder.zip(path.file_name()).map_or(path.clone(), |(folder, name)| folder.join(name))
}

/// A file or a pipe gets users' text exactly. A terminal would obey its control characters.
pub(crate) fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let out = io::stdout().lock();
    let written = match out.is_terminal() {
        false => buffered(out, write),
        true => buffered(out, |out| {
            let mut text = Vec::new();
            write(&mut text)?;
            out.write_all(printable_lines(&String::from_utf8_lossy(&text)).as_bytes())
        }),
    };
    written.map_err(|error| cannot_write("standard output", error))
}

/// A message may quote a file's name or an argument, and those may hold anything.
pub(crate) fn to_stderr(message: &str) {
    // If it is closed, the exit status is all that is left to give.
    io::stderr().write_all(printable_lines(message).as_bytes()).ok();
}

fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// A reader that has closed the pipe has all that it wants, so that is no error.
fn buffered(
    out: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

fn cannot_write(name: impl AsRef<Path>, reason: impl Display) -> Error {
    Error::Input(format!("cannot write {}: {reason}", name.as_ref().display()))
}
