//! A full disk, a read-only place, a closed pipe, too little memory, a kill and a signal lose nothing.

use std::fs;
use std::fs::{File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::{Output, Stdio};

use crate::program::{Folder, PROGRAM, assert_failed};

/// Runs the program after some shell commands that limit it.
fn under(limits: &str, folder: &Folder, words: &str) -> Output {
    let script = format!("{limits}; exec \"$0\" {words}");
    folder.command("sh", "-c").args([&script, PROGRAM]).output().unwrap()
}

#[test]
fn a_full_disk_leaves_the_old_file_whole_and_nothing_else() {
    let folder = Folder::with_world();
    for (words, name) in [
        ("generate w.terrella", "old.terrella"),
        ("export w.terrella --width 300", "old.png"),
        ("export w.terrella --width 300", "old.jpg"),
        ("export w.terrella --width 300 --layer elevation", "old.npy"),
        ("export w.terrella --width 300 --layer elevation", "old.tif"),
        ("export w.terrella --width 300 --masks", "old.exr"),
        ("export w.terrella --width 64", "old.gltf"),
        ("export w.terrella --features coasts", "old.geojson"),
    ] {
        folder.put(name, "old");
        let before = folder.names();
        let output = under("trap '' XFSZ; ulimit -f 8", &folder, &format!("{words} -o {name}"));
        assert_failed(&output, 1, "too large");
        assert_eq!((folder.bytes(name), folder.names()), (b"old".to_vec(), before));
    }
}

#[test]
fn a_kill_in_mid_save_leaves_the_old_file_and_the_next_save_tidies_up() {
    let folder = Folder::with_world();
    let old = folder.bytes("w.terrella");
    let save = "generate w.terrella --marker New=1,2 -o w.terrella";
    // The system kills a program at the moment it writes past this limit.
    let killed = under("ulimit -c 0; ulimit -f 64", &folder, save);
    assert_eq!((killed.status.code(), folder.names().len()), (None, 2));
    assert!(folder.bytes("w.terrella") == old);
    folder.run(save);
    assert_eq!(folder.names(), ["w.terrella"]);
    assert_eq!(folder.run_json("info w.terrella --json")["markers"][2]["name"], "New");
}

#[test]
fn what_is_read_only_is_refused_and_links_and_permissions_are_kept() {
    let folder = Folder::with_world();
    let set_mode =
        |name, mode| fs::set_permissions(folder.path(name), Permissions::from_mode(mode)).unwrap();
    folder.put("kept.terrella", "old");
    set_mode("kept.terrella", 0o444);
    folder.refuses("generate w.terrella -o kept.terrella", 1, "read-only");

    set_mode("kept.terrella", 0o640);
    std::os::unix::fs::symlink("kept.terrella", folder.path("link")).unwrap();
    folder.run("generate w.terrella -o link");
    assert!(
        folder.path("link").is_symlink()
            && folder.bytes("kept.terrella") == folder.bytes("w.terrella")
    );
    assert_eq!(fs::metadata(folder.path("link")).unwrap().permissions().mode() & 0o777, 0o640);

    fs::create_dir(folder.path("locked")).unwrap();
    folder.refuses("generate w.terrella -o locked", 1, "not an ordinary file");
    set_mode("locked", 0o555);
    let is_superuser = File::create(folder.path("locked/trial")).is_ok();
    if !is_superuser {
        folder.refuses("generate w.terrella -o locked/w.terrella", 1, "ermission denied");
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::with_world();
    for words in ["info w.terrella", "probe w.terrella --at 0,0", "completions bash", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(PROGRAM, words).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{words}");
    }
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(
        folder.command(PROGRAM, "info missing").stderr(writer).status().unwrap().code(),
        Some(1)
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_world_that_will_not_fit_is_refused_before_it_starts() {
    let output = under(
        "ulimit -v 1500000",
        &Folder::empty(),
        "generate --cells 2048 --threads 2 -o w.terrella",
    );
    assert_failed(&output, 1, "MiB of memory");
}

/// Sends signals to an export once it has begun to write.
fn signalled(folder: &Folder, launcher: &str, width: u32, signals: &str) -> Output {
    let export =
        format!("export w.terrella --layer elevation --width {width} --threads 1 -o vast.npy");
    let mut command = folder.command("env", launcher);
    command.arg(PROGRAM).args(export.split(' ')).stdin(Stdio::null());
    let mut child = command.stderr(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let has_begun = || {
        let is_filling =
            |name: &String| fs::metadata(folder.path(name)).is_ok_and(|file| file.len() > 0);
        folder.names().iter().any(|name| name.ends_with(".partial") && is_filling(name))
    };
    while !has_begun() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let script = format!("for signal in {signals}; do kill -$signal {}; done", child.id());
    folder.command("sh", "-c").arg(script).status().unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn a_signal_cancels_an_export_and_leaves_no_file() {
    let folder = Folder::with_world();
    // Whatever started the tests may have turned some signals off.
    let launcher = if cfg!(target_os = "linux") { "--default-signal" } else { "" };
    for signals in ["INT", "TERM", "HUP", "HUP TERM"] {
        assert_eq!(signalled(&folder, launcher, 8192, signals).status.code(), Some(130));
        assert_eq!(folder.names(), ["w.terrella"], "{signals}");
    }
}

#[test]
fn an_export_under_nohup_outlives_its_terminal() {
    let folder = Folder::with_world();
    assert!(signalled(&folder, "nohup", 4096, "HUP").status.success());
    assert_eq!(folder.names(), ["vast.npy", "w.terrella"]);
}
