use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches, Subcommand};
use mercer_workflow::ModelFlags;

/// `MODEL [the command's arguments] [the model's flags]`.
///
/// Each model is a subcommand, so it has its own help and refuses the flags of the others.
pub(crate) struct OnModel<C> {
    pub(crate) name: String,
    pub(crate) model: ModelFlags,
    pub(crate) command: C,
    /// The arguments that were typed, by their fields' names.
    pub(crate) given: Vec<String>,
}

/// A command that takes a model.
pub(crate) trait ModelCommand: Args {
    /// Changes a model's subcommand, once it has this command's arguments.
    fn adapt(model: Command) -> Command {
        model
    }
}

impl<C: Args> FromArgMatches for OnModel<C> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let (name, arguments) = matches.subcommand().expect("the model is a subcommand");
        let model = ModelFlags::from_matches(name, arguments)?;
        let typed = |id: &String| arguments.value_source(id) == Some(ValueSource::CommandLine);
        let given = arguments.ids().map(ToString::to_string).filter(typed).collect();
        Ok(Self { name: name.into(), model, command: C::from_arg_matches(arguments)?, given })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

impl<C: ModelCommand> Subcommand for OnModel<C> {
    fn augment_subcommands(command: Command) -> Command {
        command
            // Giving every model its arguments would take longer than a small fit does.
            .subcommands(ModelFlags::commands().map(|model| model.defer(with_arguments::<C>)))
            .disable_help_subcommand(true)
            .subcommand_value_name("MODEL")
            .subcommand_help_heading("Models")
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        ModelFlags::commands().any(|model| model.get_name() == name)
    }
}

fn with_arguments<C: ModelCommand>(model: Command) -> Command {
    // The arguments' own doc comments would replace the model's.
    let about = model.get_about().cloned().unwrap_or_default();
    C::adapt(C::augment_args(model).about(about).allow_negative_numbers(true))
}
