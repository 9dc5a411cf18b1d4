use std::path::Path;

/// A format that results are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Comma-separated UTF-8 text.
    Csv,
    /// A NumPy array.
    Npy,
}

impl Format {
    /// The format that a file's extension asks for: CSV by default, and `None` if it names one that
    /// is not supported.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str().unwrap_or_default() {
            "npy" => Some(Self::Npy),
            "gz" | "json" | "npz" | "ods" | "parquet" | "tsv" | "xls" | "xlsx" | "zip" => None,
            _ => Some(Self::Csv),
        }
    }
}
