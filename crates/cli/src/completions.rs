use clap::{Args, CommandFactory};
use clap_complete::Shell;
use mercer_core::Result;

use crate::Cli;
use crate::output::to_stdout;

pub(crate) const EXAMPLES: &str = "\
Examples:
  source <(mercer completions bash)
  mercer completions zsh > ~/.zfunc/_mercer
  mercer completions fish > ~/.config/fish/completions/mercer.fish";

#[derive(Args)]
pub(crate) struct Completions {
    /// The shell to write the script for
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(&self) -> Result<()> {
        // The generator panics if it cannot write, as to a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "mercer", &mut script);
        to_stdout(|out| out.write_all(&script))
    }
}
