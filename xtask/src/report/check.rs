//! `--check`: whether the saved report is stale.

use std::path::Path;

use anyhow::{Result, ensure};

use super::{Files, Results, results};

/// Fails if the report in `out` has other results, or other files, than this run would leave.
pub(super) fn report(
    out: &Path,
    files: &Files,
    results: &Results,
    rebuilt: impl Fn(&str) -> bool,
) -> Result<()> {
    ensure!(
        out.join(results::FILE).exists(),
        "{} has no {} to check",
        out.display(),
        results::FILE
    );
    let mut saved = results::load(out)?;
    saved.retain(|key, _| rebuilt(key));
    let mut faults = results.differences(&saved);
    faults.extend(files.absent_from(out).map(|path| format!("{path} is missing")));
    faults.extend(files.stale_in(out)?.iter().map(|path| format!("{path} is no longer drawn")));
    ensure!(
        faults.is_empty(),
        "the report in {} is stale; run `cargo xtask report`\n  {}",
        out.display(),
        faults.join("\n  ")
    );
    Ok(())
}
