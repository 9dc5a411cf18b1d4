//! A line on standard error that shows what a command is doing, if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use mercer_core::{Observer, Step};

use crate::Common;

/// Dropping it clears the line, which must happen before any result or error is printed.
pub(crate) struct Progress(ProgressBar);

impl Progress {
    pub(crate) fn new(common: &Common) -> Self {
        let target =
            if common.quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        let progress =
            Self(ProgressBar::with_draw_target(None, target).with_finish(ProgressFinish::AndClear));
        progress.wait("reading");
        if !progress.0.is_hidden() {
            progress.0.enable_steady_tick(Duration::from_millis(100));
        }
        progress
    }

    /// Begins work of unknown length.
    pub(crate) fn wait(&self, name: &str) {
        self.begin(name, "{spinner} {prefix} {elapsed} {wide_msg}");
    }

    /// Begins work of `total` steps.
    pub(crate) fn stage(&self, name: &str, total: usize) {
        self.0.set_length(total as u64);
        self.begin(name, "{spinner} {prefix} {wide_bar} {pos}/{len}, {eta} left");
    }

    pub(crate) fn advance(&self) {
        self.0.inc(1);
    }

    fn begin(&self, name: &str, template: &str) {
        self.0.set_style(ProgressStyle::with_template(template).expect("the templates are ours"));
        self.0.reset();
        self.0.set_prefix(name.to_owned());
        self.0.set_message("");
    }
}

impl Observer for Progress {
    fn observe(&self, Step { run, iteration, .. }: Step<'_>) {
        if !self.0.is_hidden() {
            self.0.set_message(format!("run {}, iteration {iteration}", run + 1));
        }
    }
}
