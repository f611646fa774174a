//! Runs the built program in a folder of its own, and reads what it writes.

use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_terrella");

/// The recipe of the world that every folder starts with, as `w.terrella`.
pub const RECIPE: &str = "--seed 7 --cells 64 --radius-km 800 --land 0.5";

static WORLD: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = Folder::empty();
    folder
        .run(&format!("generate {RECIPE} --marker Αθήνα=10,179 --marker Ash=-20,30 -o w.terrella"));
    folder.bytes("w.terrella")
});

pub struct Folder(TempDir);

/// A grid of numbers, row by row.
#[derive(Debug, PartialEq)]
pub struct Grid {
    pub width: usize,
    pub values: Vec<f32>,
}

impl Grid {
    pub fn at(&self, column: usize, row: usize) -> f32 {
        self.values[row * self.width + column]
    }

    pub fn height(&self) -> usize {
        self.values.len() / self.width
    }
}

impl Folder {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with_world() -> Self {
        let folder = Self::empty();
        folder.put("w.terrella", &*WORLD);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `words` are split at their spaces.
    pub fn command(&self, program: &str, words: &str) -> Command {
        let mut command = Command::new(program);
        command.args(words.split_whitespace()).current_dir(&self.0).env_remove("RUST_BACKTRACE");
        command
    }

    /// Standard output, of a call that must succeed.
    pub fn run(&self, words: &str) -> String {
        let output = self.command(PROGRAM, words).output().unwrap();
        assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn run_json(&self, words: &str) -> Value {
        serde_json::from_str(&self.run(words)).unwrap()
    }

    /// Checks that a call fails with this status and cause, and leaves no new file.
    pub fn refuses(&self, words: &str, status: i32, cause: &str) {
        let before = self.names();
        assert_failed(&self.command(PROGRAM, words).output().unwrap(), status, cause);
        assert_eq!(self.names(), before, "{words}");
    }

    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.bytes(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Exports a data grid; `words` start with the source.
    pub fn grid(&self, words: &str) -> Grid {
        self.run(&format!("export {words} -o grid.npy"));
        let bytes = self.bytes("grid.npy");
        let start = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
        let header = String::from_utf8_lossy(&bytes[10..start]);
        let (_, shape) = header.split_once('(').unwrap();
        let shape: Vec<usize> =
            shape.split([',', ')']).filter_map(|n| n.trim().parse().ok()).collect();
        let values = bytes[start..].as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let grid = Grid { width: shape[1], values };
        assert_eq!(grid.values.len(), shape[0] * shape[1]);
        grid
    }

    /// Exports a picture of the folder's world.
    pub fn picture(&self, flags: &str) -> image::RgbaImage {
        self.run(&format!("export w.terrella {flags} -o picture.png"));
        image::open(self.path("picture.png")).unwrap().into()
    }
}

pub fn assert_failed(output: &Output, status: i32, cause: &str) {
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains(cause) && !said.contains("panicked"), "expected {cause:?} in: {said}");
    assert_eq!((output.status.code(), said.matches("error:").count()), (Some(status), 1), "{said}");
    assert!(output.stdout.is_empty());
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}
