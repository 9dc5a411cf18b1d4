//! A headless Chromium.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

const NAMES: [&str; 5] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];

pub(super) fn find() -> Result<PathBuf> {
    NAMES.iter().find_map(|name| which::which(name).ok()).with_context(|| {
        format!(
            "--pdf needs a Chromium on PATH ({}); without one, print index.html from a browser",
            NAMES.join(", ")
        )
    })
}

/// The browser, with its profile in a scratch folder.
pub(super) fn headless(browser: &Path, scratch: &Path) -> Command {
    let mut command = Command::new(browser);
    // Chromium's sandbox refuses to start as root, as in most containers.
    #[cfg(unix)]
    if rustix::process::geteuid().is_root() {
        command.arg("--no-sandbox");
    }
    command
        .args(["--headless", "--disable-gpu", "--disable-background-networking"])
        .arg(format!("--user-data-dir={}", scratch.join("profile").display()));
    command
}
