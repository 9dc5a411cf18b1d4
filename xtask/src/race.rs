//! `cargo xtask race` and `sweep`: the release binary against its peers, on the same data.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::in_workspace;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Rows or models [default: all], and the script's flags, which `-- --help` lists
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

pub(crate) fn run(script: &str, args: &Args) -> Result<()> {
    let target = in_workspace("target");
    let python = install_peers(&target.join("peers"))?;
    let cargo = env::var_os("CARGO").unwrap_or("cargo".into());
    succeed(
        Command::new(cargo)
            .args(["build", "--release", "--package", "mercer-cli"])
            .args(["--bins", "--examples", "--target-dir"])
            .arg(&target)
            .current_dir(in_workspace("")),
    )?;
    succeed(
        Command::new(python)
            .arg(in_workspace("xtask/race").join(script))
            .arg("--mercer")
            .arg(target.join("release/mercer").with_extension(env::consts::EXE_EXTENSION))
            .args(&args.arguments)
            // These would hold the peers' BLAS to an older processor's kernels.
            .env_remove("OPENBLAS_CORETYPE")
            .env_remove("OPENBLAS_L2_SIZE"),
    )
}

/// The Python of a virtual environment that has the pinned peers.
fn install_peers(environment: &Path) -> Result<PathBuf> {
    let python = environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let (wanted, installed) =
        (in_workspace("xtask/race/requirements.txt"), environment.join("requirements.txt"));
    if fs::read(&installed).ok() != Some(fs::read(&wanted)?) {
        succeed(Command::new("python3").args(["-m", "venv", "--clear"]).arg(environment))?;
        succeed(
            Command::new(&python).args(["-m", "pip", "install", "--requirement"]).arg(&wanted),
        )?;
        fs::copy(wanted, installed)?;
    }
    Ok(python)
}

fn succeed(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot start {program}"))?;
    ensure!(status.success(), "{program} ended with {status}");
    Ok(())
}
