//! The Rust blocks of the README and the manual, as doctests. `main.rs` checks that no page is missing.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme: "README.md",
    architecture: "docs/architecture.md",
    choosing: "docs/choosing.md",
    cli: "docs/cli.md",
    coming_from: "docs/coming-from.md",
    extending: "docs/extending.md",
    files: "docs/files.md",
    large_data: "docs/large-data.md",
    model_files: "docs/model-files.md",
    numerics: "docs/numerics.md",
    performance: "docs/performance.md",
    pieces: "docs/pieces.md",
    report: "docs/report.md",
    scoring: "docs/scoring.md",
    study: "docs/study.md",
}
