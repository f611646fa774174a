//! The source's folders import in one direction only.

use std::fs;
use std::path::{Path, PathBuf};

/// Each folder may import only those before it.
const ORDER: &str = "base sphere recipe terrain climate hydrology world detail gazetteer query \
                     document map formats streaming viewer cli";

fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(path)
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first word of each path that starts at `crate::`, outside comments and tests.
fn imported(code: &str) -> Vec<String> {
    let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: String = code.lines().filter(|line| !line.trim().starts_with("//")).collect();
    let heads = code.split("crate::").skip(1).flat_map(|path| match path.strip_prefix('{') {
        Some(group) => group.split('}').next().unwrap().split(',').collect(),
        None => vec![path],
    });
    heads.filter_map(|head| words(head).next().map(str::to_owned)).collect()
}

#[test]
fn src_holds_only_the_listed_folders() {
    let mut expected: Vec<_> = ORDER.split_whitespace().chain(["lib.rs", "main.rs"]).collect();
    let mut found: Vec<_> =
        fs::read_dir(source("")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    expected.sort();
    found.sort();
    assert_eq!(found, expected);
}

#[test]
fn no_folder_imports_a_later_one() {
    let lib = fs::read_to_string(source("lib.rs")).unwrap();
    let folders: Vec<&str> = ORDER.split_whitespace().collect();
    // A public name counts as the folder that lib.rs takes it from.
    let rank = |name: &str| {
        let mut exports = lib.split("pub use ").skip(1);
        let export = exports.find(|export| words(export).any(|word| word == name));
        let home = export.filter(|_| !folders.contains(&name)).and_then(|e| words(e).next());
        folders.iter().position(|folder| *folder == home.unwrap_or(name)).expect(name)
    };
    let mut faults = Vec::new();
    for folder in &folders {
        let is_test = |file: &PathBuf| {
            file.strip_prefix(source("")).unwrap().to_string_lossy().contains("tests")
        };
        for file in files_under(&source(folder)).into_iter().filter(|file| !is_test(file)) {
            let names = imported(&fs::read_to_string(&file).unwrap().replace('\r', ""));
            let later = names.into_iter().filter(|name| rank(name) > rank(folder));
            faults.extend(later.map(|name| format!("{} imports {name}", file.display())));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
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
    let generating = ORDER.split_whitespace().take_while(|folder| *folder != "query");
    let mut faults = Vec::new();
    for file in generating.flat_map(|folder| files_under(&source(folder))) {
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
    for file in files_under(&source("")) {
        let code = fs::read_to_string(&file).unwrap();
        let lists = code.split("allow(").skip(1).chain(code.split("expect(").skip(1));
        let mut lints = lists.flat_map(|rest| rest.split(')').next().unwrap().split(','));
        faults.extend(lints.any(is_blanket).then_some(file));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
