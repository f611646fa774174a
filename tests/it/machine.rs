//! What a test needs of the machine. Where that is lacking the test passes untried, unless
//! `TERRELLA_TEST_ALL` is set, as `scripts/test` sets it.

use std::process::Command;

#[expect(clippy::disallowed_methods, reason = "CI asks for every test")]
fn lacks(what: &str, is_there: bool) -> bool {
    assert!(is_there || std::env::var_os("TERRELLA_TEST_ALL").is_none(), "this test needs {what}");
    !is_there
}

pub fn lacks_program(name: &str) -> bool {
    lacks(name, Command::new(name).arg("--help").output().is_ok())
}

#[cfg(feature = "viewer")]
pub fn lacks_adapter() -> bool {
    use crate::program::{Folder, PROGRAM};
    static HAS_ADAPTER: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        let words = "render --cells 32 --layer elevation --quality low --width 8 -o a.png";
        let said = Folder::empty().command(PROGRAM, words).output().unwrap().stderr;
        !String::from_utf8_lossy(&said).contains("no graphics adapter")
    });
    lacks("a graphics adapter", *HAS_ADAPTER)
}
