use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use npyz::WriterBuilder;
use serde_json::Value;

/// Two classes that a line at `a = 2` separates.
pub(crate) const TWO_CLASSES: &str = "a,b,y\n0,0,no\n1,0,no\n3,0,yes\n4,1,yes\n";

/// An empty folder to run commands in.
pub(crate) struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub(crate) fn copy_of(folder: &Path) -> Self {
        let sandbox = Self::with(&[]);
        for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), sandbox.0.path().join(file.file_name())).unwrap();
        }
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn write_npy<T: npyz::AutoSerialize + Copy>(
        &self,
        name: &str,
        shape: &[u64],
        values: &[T],
    ) {
        let file = fs::File::create(self.path(name)).unwrap();
        let options = npyz::WriteOptions::new().default_dtype().shape(shape);
        let mut writer = options.writer(file).begin_nd().unwrap();
        writer.extend(values.iter().copied()).unwrap();
        writer.finish().unwrap();
    }

    /// The shape and the values of an array, which must have the type `T`.
    pub(crate) fn read_npy<T: npyz::Deserialize>(&self, name: &str) -> (Vec<u64>, Vec<T>) {
        let file = npyz::NpyFile::new(fs::File::open(self.path(name)).unwrap()).unwrap();
        (file.shape().to_vec(), file.into_vec().unwrap())
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mercer"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub(crate) fn run(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8_lossy(&stderr);
        assert!(status.success() && stderr.is_empty(), "mercer {arguments}: {stderr}");
        String::from_utf8(stdout).unwrap()
    }

    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// The first word of each line under a heading of a help page.
    pub(crate) fn listed(&self, arguments: &str, heading: &str) -> Vec<String> {
        let help = self.run(arguments);
        let lines = help.lines().skip_while(|line| *line != heading).skip(1);
        lines.map_while(|line| line.split_whitespace().next()).map(String::from).collect()
    }

    /// The lines below the header.
    #[track_caller]
    pub(crate) fn lines(&self, arguments: &str) -> Vec<String> {
        self.run(arguments).lines().skip(1).map(String::from).collect()
    }

    #[track_caller]
    pub(crate) fn numbers(&self, arguments: &str) -> Value {
        self.lines(arguments).iter().map(|line| line.parse::<f64>().unwrap()).collect()
    }

    /// The header, and the numbers below it.
    #[track_caller]
    pub(crate) fn sheet(&self, arguments: &str) -> (String, Value) {
        let text = self.run(arguments);
        let (header, rows) = text.split_once('\n').unwrap();
        let row =
            |line: &str| line.split(',').map(|cell| cell.parse::<f64>().ok()).collect::<Value>();
        (header.into(), rows.lines().map(row).collect())
    }

    /// The message of a command that must fail, print no result and change no file.
    #[track_caller]
    pub(crate) fn refusal(&self, arguments: &str) -> String {
        let before = self.files();
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let message = String::from_utf8(stderr).unwrap();
        assert_eq!((status.code(), stdout.len()), (Some(2), 0), "mercer {arguments}: {message}");
        assert_eq!(self.files(), before, "mercer {arguments}");
        message
    }

    #[track_caller]
    pub(crate) fn refuses(&self, arguments: &str, cause: &str) {
        let message = self.refusal(arguments);
        assert!(message.contains(cause), "mercer {arguments}: {message:?} lacks {cause:?}");
    }

    fn files(&self) -> std::collections::BTreeMap<PathBuf, Vec<u8>> {
        let paths = fs::read_dir(self.0.path()).unwrap().map(|file| file.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }
}

pub(crate) fn csv(header: &str, rows: impl IntoIterator<Item = String>) -> String {
    std::iter::once(header.into()).chain(rows).map(|line: String| line + "\n").collect()
}

pub(crate) fn fixtures(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}

/// Whether nested lists and objects agree, where `allowed` gives the tolerance for each expected number.
pub(crate) fn agree(found: &Value, expected: &Value, allowed: &dyn Fn(f64) -> f64) -> bool {
    match (found, expected, found.as_f64().zip(expected.as_f64())) {
        (Value::Array(found), Value::Array(expected), _) => {
            found.len() == expected.len()
                && found.iter().zip(expected).all(|(a, b)| agree(a, b, allowed))
        }
        (Value::Object(found), Value::Object(expected), _) => {
            found.keys().eq(expected.keys())
                && found.values().zip(expected.values()).all(|(a, b)| agree(a, b, allowed))
        }
        (_, _, Some((found, expected))) => (found - expected).abs() <= allowed(expected),
        _ => found == expected,
    }
}

/// Checks the fields of a fit that `expected` names.
#[track_caller]
pub(crate) fn assert_has(fit: &Value, expected: Value) {
    for (name, expected) in expected.as_object().unwrap() {
        assert_close(fit.get(name).expect(name), expected, 1e-9);
    }
}

#[track_caller]
pub(crate) fn assert_close(found: &Value, expected: &Value, tolerance: f64) {
    let allowed = |value: f64| tolerance * value.abs().max(1.0);
    assert!(agree(found, expected, &allowed), "{found} is not {expected}");
}
