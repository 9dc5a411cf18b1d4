//! Printing the page with a headless browser.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::browser;

pub(super) const FILE: &str = "report.pdf";

pub(super) fn print(browser: &Path, html: &[u8]) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    let [page, pdf] = ["page.html", FILE].map(|name| folder.path().join(name));
    fs::write(&page, html)?;
    let output = browser::headless(browser, folder.path())
        .args(["--no-pdf-header-footer", "--generate-pdf-document-outline"])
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
