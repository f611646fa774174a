//! Rules for the source that neither the compiler nor Clippy can keep.

use std::fs;
use std::path::{Path, PathBuf};

const GENERATING: [&str; 4] = [
    "crates/terrella-planet/src",
    "crates/terrella-detail/src",
    "crates/terrella-places/src/gazetteer",
    "crates/terrella-places/src/town",
];

fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|ending| ending == "rs") => vec![path.to_owned()],
        Err(_) => Vec::new(),
    }
}

/// These call the system's maths library, whose last bits differ from one system to the next.
#[test]
fn generation_uses_no_maths_of_the_system() {
    let functions = "sin cos tan sin_cos asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 \
                     exp_m1 ln ln_1p log log2 log10 powf cbrt hypot mul_add angle_between angle_to \
                     slerp to_angle from_angle from_axis_angle";
    let forms =
        |name: &str| [format!(".{name}("), format!("f32::{name})"), format!("f64::{name})")];
    let built = ["::from_angle(", "::from_axis_angle(", "::from_rotation"].map(String::from);
    let banned: Vec<String> = functions.split_whitespace().flat_map(forms).chain(built).collect();
    let mut faults = Vec::new();
    for file in GENERATING.into_iter().flat_map(|folder| files_under(&source(folder))) {
        let code = fs::read_to_string(&file).unwrap().replace('\r', "");
        let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let is_test = file.strip_prefix(source("")).unwrap().to_string_lossy().contains("tests");
        let calls = banned.iter().filter(|call| !is_test && code.contains(*call));
        faults.extend(calls.map(|call| format!("{} calls {call}", file.display())));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// Clippy cannot forbid these, since they switch Clippy off too.
#[test]
fn no_file_switches_off_whole_groups_of_warnings() {
    let is_blanket = |lint: &str| ["warnings", "unused", "clippy::all"].contains(&lint.trim());
    let mut faults = Vec::new();
    for file in ["src", "crates"].into_iter().flat_map(|folder| files_under(&source(folder))) {
        let code = fs::read_to_string(&file).unwrap();
        let lists = code.split("allow(").skip(1).chain(code.split("expect(").skip(1));
        let mut lints = lists.flat_map(|rest| rest.split(')').next().unwrap().split(','));
        faults.extend(lints.any(is_blanket).then_some(file));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
