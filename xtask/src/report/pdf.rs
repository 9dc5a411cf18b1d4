//! Printing the page with a headless browser.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub(super) const FILE: &str = "report.pdf";

const BROWSERS: [&str; 5] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];

pub(super) fn find_browser() -> Result<PathBuf> {
    BROWSERS.iter().find_map(|name| which::which(name).ok()).with_context(|| {
        format!(
            "--pdf needs a Chromium on PATH ({}); without one, print index.html from a browser",
            BROWSERS.join(", ")
        )
    })
}

pub(super) fn print(browser: &Path, html: &[u8]) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    let [page, pdf, profile] = ["page.html", FILE, "profile"].map(|name| folder.path().join(name));
    fs::write(&page, html)?;
    let mut command = Command::new(browser);
    // Chromium's sandbox refuses to start as root, as in most containers.
    #[cfg(unix)]
    if rustix::process::geteuid().is_root() {
        command.arg("--no-sandbox");
    }
    let output = command
        .args(["--headless", "--disable-gpu", "--disable-background-networking"])
        .args(["--no-pdf-header-footer", "--generate-pdf-document-outline"])
        .arg(format!("--user-data-dir={}", profile.display()))
        .arg(format!("--print-to-pdf={}", pdf.display()))
        .arg(&page)
        .output()
        .with_context(|| format!("cannot run {}", browser.display()))?;
    ensure!(
        output.status.success() && pdf.exists(),
        "{} printed nothing ({}): {}",
        browser.display(),
        output.status,
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(fs::read(pdf)?)
}
