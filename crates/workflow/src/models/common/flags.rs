//! From a model's name and flags to its estimator.

use std::ffi::OsString;
use std::path::Path;

use clap::error::ErrorKind;
use clap::{ArgMatches, Args, Command};
use mercer_core::{Error, Result};
use mercer_tables::{Header, Table};

use crate::models::{ENTRIES, Estimator};

/// One model's flags. The doc comments of the struct and its fields are the model's help.
pub(crate) trait Flags: Sync {
    fn estimator(&self, setup: &mut Setup<'_>) -> Result<Estimator>;
}

/// What flags need from the rest of a command.
pub(crate) struct Setup<'a> {
    pub(crate) seed: u64,
    read: &'a mut dyn FnMut(&Path) -> Result<Table>,
}

impl Setup<'_> {
    /// The file that a flag names, if it was given.
    pub(crate) fn file(&mut self, path: Option<&Path>) -> Result<Option<Table>> {
        path.map(&mut *self.read).transpose()
    }
}

/// Calls the builder method of each flag that was given, so that defaults stay the library's.
macro_rules! given {
    ($parameters:expr, $flags:expr => $($flag:ident),+) => {{
        let parameters = $parameters;
        $(let parameters = match $flags.$flag {
            Some(value) => parameters.$flag(value),
            None => parameters,
        };)+
        parameters
    }};
}
pub(crate) use given;

/// A model on the command line.
pub(crate) struct Entry {
    name: &'static str,
    describe: fn(Command) -> Command,
    parse: fn(&ArgMatches) -> Result<ModelFlags, clap::Error>,
}

impl Entry {
    pub(crate) const fn of<F: Args + Flags + 'static>(name: &'static str) -> Self {
        Self {
            name,
            describe: F::augment_args,
            parse: |matches| Ok(ModelFlags(Box::new(F::from_arg_matches(matches)?))),
        }
    }

    fn named(name: &str) -> Result<&'static Self, clap::Error> {
        let unknown = || {
            clap::Error::raw(ErrorKind::InvalidSubcommand, format!("there is no model {name:?}"))
        };
        ENTRIES.iter().find(|entry| entry.name == name).ok_or_else(unknown)
    }

    fn command(&self) -> Command {
        (self.describe)(Command::new(self.name))
    }
}

/// The flags of any one model, for a program whose command line has the models as subcommands.
pub struct ModelFlags(Box<dyn Flags>);

impl ModelFlags {
    /// A command for each model, with its flags and its help.
    pub fn commands() -> impl Iterator<Item = Command> {
        ENTRIES.iter().map(Entry::command)
    }

    /// The flags that one of those commands was given.
    pub fn from_matches(model: &str, matches: &ArgMatches) -> Result<Self, clap::Error> {
        (Entry::named(model)?.parse)(matches)
    }

    /// The estimator that they describe. `read` opens the files that they name.
    pub fn estimator(
        &self,
        seed: u64,
        read: &mut dyn FnMut(&Path) -> Result<Table>,
    ) -> Result<Estimator> {
        self.0.estimator(&mut Setup { seed, read })
    }
}

impl Estimator {
    /// The estimator that `mercer fit` makes of a model's name and flags, such as `"svc"` and
    /// `["--c", "10"]`. The seed is that of its random choices.
    ///
    /// ```
    /// use mercer_workflow::Estimator;
    ///
    /// assert!(Estimator::parse("svc", ["--c", "10"], 0)?.classifies());
    /// let fault = |model| Estimator::parse(model, ["--c", "10"], 0).err().map(|it| it.to_string());
    /// assert!(fault("ols").is_some_and(|message| message.contains("'--c'")));
    /// assert!(fault("forest").is_some_and(|message| message.contains("no model")));
    /// # Ok::<(), mercer_core::Error>(())
    /// ```
    pub fn parse<F: Into<OsString> + Clone>(
        model: &str,
        flags: impl IntoIterator<Item = F>,
        seed: u64,
    ) -> Result<Self> {
        let parsed = Entry::named(model).and_then(|entry| {
            let command = entry.command().no_binary_name(true).disable_help_flag(true);
            (entry.parse)(&command.try_get_matches_from(flags)?)
        });
        let fault = |error: clap::Error| {
            Error::Input(error.to_string().trim_start_matches("error: ").trim_end().into())
        };
        parsed.map_err(fault)?.estimator(seed, &mut |path| Table::read(path, Header::Optional))
    }
}
