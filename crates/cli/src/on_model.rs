use clap::{ArgMatches, Args, Command, FromArgMatches, Subcommand};

use crate::models::ModelFlags;

/// `MODEL [the command's arguments] [the model's flags]`.
///
/// Each model is a subcommand, so it has its own help and refuses the flags of the others.
pub(crate) struct OnModel<C> {
    pub(crate) model: ModelFlags,
    pub(crate) command: C,
}

impl<C: Args> FromArgMatches for OnModel<C> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let model = ModelFlags::from_arg_matches(matches)?;
        let (_, arguments) = matches.subcommand().expect("the model is a subcommand");
        Ok(Self { model, command: C::from_arg_matches(arguments)? })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

impl<C: Args> Subcommand for OnModel<C> {
    fn augment_subcommands(command: Command) -> Command {
        ModelFlags::augment_subcommands(command)
            .disable_help_subcommand(true)
            .mut_subcommands(|model| C::augment_args(model).allow_negative_numbers(true))
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        ModelFlags::has_subcommand(name)
    }
}
