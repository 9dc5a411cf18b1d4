use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Args, CommandFactory};
use mercer_core::Result;
use mercer_workflow::study::{Study, Watcher};

use crate::data::{DataFile, DataFlags};
use crate::inputs::{Inputs, timed};
use crate::output::Destination;
use crate::progress::Progress;
use crate::report::Report;
use crate::{Cli, Common};

pub(crate) const EXAMPLES: &str = "\
Examples:
  mercer study penguins.csv --target species --out study.html
  mercer study wine.csv --target quality --categorical quality --out study.html
  mercer study geyser.csv --out clusters.html

A study prepares the data itself, and its page says how. With a target it compares models; without one
it looks for clusters.";

#[derive(Args)]
#[command(
    mut_arg("target", |flag| flag.help("The column to predict")),
    mut_arg("scale", |flag| flag.help("Changes nothing, as a study always standardises"))
)]
pub(crate) struct Studying {
    /// Write the page here: one HTML file that needs no network
    #[arg(long, value_name = "FILE.html")]
    out: PathBuf,
    /// Take the target as a quantity, even if its values look like the codes of classes
    #[arg(long)]
    numeric: bool,
    #[command(flatten)]
    flags: DataFlags,
    #[command(flatten)]
    file: DataFile,
}

impl Studying {
    pub(crate) fn run(&self, common: &Common) -> Result<()> {
        let (mut inputs, progress) = (Inputs::default(), Progress::new(common));
        let roles = self.flags.roles(&mut inputs)?;
        let table = self.file.read(&mut inputs)?;
        let out = Destination::new(&self.out, &inputs)?;

        let (name, source) = source();
        let study = Study {
            name,
            source,
            roles,
            preparation: self.flags.preparation(),
            numeric: self.numeric,
            seed: common.seed,
        };
        let (findings, compute) = timed(|| study.run(&table, &progress));
        drop(progress);
        let findings = findings?;

        let staged = vec![out.stage(|out| out.write_all(findings.html.as_bytes()))?];
        let facts = if common.json { findings.facts } else { findings.summary };
        Report { facts, read: inputs.time, compute, staged }.finish(common)
    }
}

/// The data's name, and the user's own arguments that say how to read it and what its labels are.
fn source() -> (String, Vec<OsString>) {
    let matches = Cli::command().get_matches();
    let matches = matches.subcommand_matches("study").expect("this command is running");
    let path = Path::new(matches.get_raw("data").into_iter().flatten().next().unwrap_or_default());
    let (name, path) = match path.file_name().unwrap_or_default().to_string_lossy() {
        _ if path == "-" => ("standard input".into(), path.into()),
        name if is_like_a_flag(path.as_ref()) => (name.into(), Path::new(".").join(path)),
        name => (name.into(), path.into()),
    };

    let [file, flags] =
        [DataFile::augment_args, DataFlags::augment_args].map(|add| add(clap::Command::new("")));
    let labels = ["target", "target_file", "weights"];
    let labels = flags.get_arguments().filter(|flag| labels.contains(&flag.get_id().as_str()));
    let mut words = vec![path.into_os_string()];
    for flag in file.get_arguments().chain(labels) {
        let (id, Some(long)) = (flag.get_id().as_str(), flag.get_long()) else { continue };
        if matches.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        for values in matches.get_raw_occurrences(id).into_iter().flatten() {
            let value = Vec::from_iter(values).join(OsStr::new(","));
            let name = OsString::from(format!("--{long}"));
            words.extend(match flag.get_action().takes_values() {
                false => vec![name],
                true if is_like_a_flag(&value) || value.is_empty() => {
                    vec![[name, value].join(OsStr::new("="))]
                }
                true => vec![name, value],
            });
        }
    }
    (name, words)
}

fn is_like_a_flag(word: &OsStr) -> bool {
    word.as_encoded_bytes().starts_with(b"-")
}

impl Watcher for Progress {
    fn stage(&self, name: &'static str, steps: usize) {
        if steps > 1 { self.stage(name, steps) } else { self.wait(name) }
    }

    fn advance(&self) {
        self.advance();
    }
}
