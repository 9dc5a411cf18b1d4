//! `--grid`: every combination of some flags' values. Each is parsed as if it had been typed, so a
//! grid takes exactly the values that its flags do.

use std::ffi::OsString;

use clap::parser::ValueSource;
use clap::{Arg, CommandFactory, Parser};
use mercer_core::{Error, Result};
use mercer_workflow::{Dataset, ModelFlags, kernel_lacks};
use serde_json::Value;

use super::Cv;
use crate::on_model::OnModel;
use crate::{Cli, Command};

const MOST_SETTINGS: f64 = 10_000.0;

/// The data flags that leave the rows and columns as they are, so that scores stay comparable.
const DATA_FLAGS: [&str; 2] = ["poly", "scale"];

/// A flag, and the values to try.
#[derive(Clone)]
pub(super) struct Axis {
    flag: String,
    values: Vec<String>,
}

/// A value for each of some flags.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Setting(Vec<(String, String)>);

pub(super) fn axis(text: &str) -> Result<Axis, &'static str> {
    let expected = "expected a flag and its values, such as c=0.1,1,10";
    let (flag, values) = text.split_once('=').ok_or(expected)?;
    let values: Vec<String> = values.split(',').map(|value| value.trim().into()).collect();
    match values.iter().any(String::is_empty) {
        true => Err(expected),
        false => Ok(Axis { flag: flag.trim().trim_start_matches('-').into(), values }),
    }
}

/// Each setting, with the command that it makes. The last flag varies fastest.
pub(super) fn expand(axes: &[Axis]) -> Result<Vec<(Setting, Box<OnModel<Cv>>)>> {
    let flags = tunable_flags(axes)?;
    let count: f64 = axes.iter().map(|axis| axis.values.len() as f64).product();
    if count > MOST_SETTINGS {
        return Err(fault(format!("has {count} combinations, and the limit is {MOST_SETTINGS}")));
    }
    let mut settings = vec![Setting::default()];
    for Axis { flag, values } in axes {
        let longer = |Setting(start): &Setting, value: &String| {
            Setting([&start[..], &[(flag.clone(), value.clone())]].concat())
        };
        settings = settings
            .iter()
            .flat_map(|start| values.iter().map(|value| longer(start, value)))
            .collect();
    }
    let mut seen = std::collections::HashSet::new();
    let distinct =
        settings.into_iter().map(Setting::for_its_kernel).filter(|it| seen.insert(it.clone()));
    distinct.map(|setting| Ok((setting.clone(), setting.command(&flags)?))).collect()
}

/// A model without a target is scored on its own features, so those must be the same for every setting.
pub(super) fn refuse_incomparable(axes: &[Axis], data: &Dataset<'_>) -> Result<()> {
    match axes.iter().find(|axis| DATA_FLAGS.contains(&axis.flag.as_str())) {
        Some(Axis { flag, .. }) if !data.has_target() => Err(fault(format!(
            "can vary {flag} only with a target: scores of different features do not compare"
        ))),
        _ => Ok(()),
    }
}

impl Setting {
    /// A grid over kernels gives each one only the flags that it has.
    fn for_its_kernel(mut self) -> Self {
        if let Some((_, family)) = self.0.iter().find(|(flag, _)| flag == "kernel").cloned() {
            self.0.retain(|(flag, _)| !kernel_lacks(&family, flag));
        }
        self
    }

    fn command(&self, flags: &[Arg]) -> Result<Box<OnModel<Cv>>> {
        let mut arguments: Vec<OsString> = std::env::args_os().collect();
        let end = arguments.iter().position(|argument| argument == "--").unwrap_or(arguments.len());
        for (flag, value) in &self.0 {
            let is_switch =
                |arg: &Arg| arg.get_long() == Some(flag) && !arg.get_action().takes_values();
            let argument = match (flags.iter().any(is_switch), value.as_str()) {
                (false, _) => format!("--{flag}={value}"),
                (true, "true") => format!("--{flag}"),
                (true, "false") => continue,
                (true, _) => {
                    return Err(fault(format!("{flag} takes true and false, not {value:?}")));
                }
            };
            arguments.insert(end, argument.into());
        }
        match Cli::try_parse_from(arguments).map(|cli| cli.command) {
            Ok(Command::Cv(command)) => Ok(command),
            Ok(_) => unreachable!("more flags leave the command as it was"),
            Err(error) => {
                let message = error.to_string();
                let cause =
                    message.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
                Err(fault(format!(
                    "has an {}",
                    cause.split_whitespace().collect::<Vec<_>>().join(" ")
                )))
            }
        }
    }

    /// As `c=1 gamma=0.1`.
    pub(super) fn label(&self) -> String {
        self.0.iter().map(|(flag, value)| format!("{flag}={value}")).collect::<Vec<_>>().join(" ")
    }

    /// As an object, in which numbers and switches are not strings.
    pub(super) fn json(&self) -> Value {
        let typed =
            |value: &str| match (value.parse::<i64>(), value.parse::<f64>(), value.parse::<bool>())
            {
                (Ok(whole), ..) => Value::from(whole),
                (_, Ok(number), _) if number.is_finite() => number.into(),
                (.., Ok(switch)) => switch.into(),
                _ => value.into(),
            };
        self.0.iter().map(|(flag, value)| (flag, typed(value))).collect()
    }
}

/// The flags that a grid may vary for the model in use, if those are all that it varies.
fn tunable_flags(axes: &[Axis]) -> Result<Vec<Arg>> {
    let mut cli = Cli::command();
    let matches = cli.get_matches_mut();
    let (model, given) =
        matches.subcommand().and_then(|(_, cv)| cv.subcommand()).expect("cv has a model");
    let command =
        cli.find_subcommand("cv").and_then(|cv| cv.find_subcommand(model)).expect("it was parsed");
    let own = ModelFlags::commands().find(|own| own.get_name() == model).expect("it was parsed");
    let names: Vec<_> = own.get_arguments().filter_map(Arg::get_long).chain(DATA_FLAGS).collect();
    let tunable = command
        .get_arguments()
        .filter(|arg| arg.get_long().is_some_and(|long| names.contains(&long)));
    let flags: Vec<Arg> = tunable.cloned().collect();

    for (position, Axis { flag, .. }) in axes.iter().enumerate() {
        let Some(arg) = flags.iter().find(|arg| arg.get_long() == Some(flag)) else {
            return Err(fault(format!(
                "cannot vary {flag:?}; for {model} it can vary {}",
                names.join(", ")
            )));
        };
        if given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine) {
            return Err(fault(format!("varies {flag}, so leave out --{flag}")));
        }
        if axes[..position].iter().any(|earlier| earlier.flag == *flag) {
            return Err(fault(format!("names {flag} twice; give all its values at once")));
        }
    }
    Ok(flags)
}

fn fault(message: String) -> Error {
    Error::Input(format!("--grid {message}"))
}
