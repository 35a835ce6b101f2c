//! The commands that write files, `new` and `fmt`, and a folder for the tests that need one.

use std::fs;
use std::path::PathBuf;

use crate::{Run, run, run_in};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::Builder::new().prefix("mes jeux é ").tempdir().expect("a folder"))
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).expect("a file");
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).expect("a file")
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        run_in(self.0.path().to_str().expect("a path"), arguments, "")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }
}

pub fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

pub const KAYLES: &str = "# Kayles\ngame k \"TITLE\"\nstones 1..5\nmove m(A, B): ∀ x, y ∈ A - B: |x - y| <= 1\n";

#[test]
fn a_binary_file_or_a_folder_is_named_as_such() {
    let folder = Folder::new();
    folder.write("a.game", b"PK\x03\x04\x14\0\0\0\x08\0\xFF");
    assert!(folder.run(&["analyze", "a.game"]).stderr.contains("is not a text file"));
    assert!(folder.run(&["analyze", "."]).stderr.contains("it is a folder"));
}

#[test]
fn a_new_game_runs_and_overwrites_nothing() {
    let folder = Folder::new();
    for (name, from) in [
        ("mine", &[][..]),
        ("2 piles", &["--from", "wythoff"]),
        ("sum", &["--from", "flat_mixture"]),
        ("again", &["--from", "sum.game"]),
    ] {
        let arguments = [&["new", name], from].concat();
        let file = format!("{name}.game");
        assert_eq!(folder.run(&arguments).status, 0);
        let analysed = folder.run(&["analyze", &file]);
        assert_eq!(
            (analysed.status, analysed.stderr.as_str(), folder.run(&["fmt", "--check", &file]).status),
            (0, "", 0)
        );
        folder.write(&file, [folder.read(&file), b"# my work\n".to_vec()].concat());
        assert_eq!(folder.run(&arguments).status, 2);
        assert!(folder.read(&file).ends_with(b"my work\n"));
    }
    let elsewhere = concat!(env!("CARGO_MANIFEST_DIR"), "/games/kayles_pair.game");
    assert_eq!(
        (folder.run(&["new", "far", "--from", elsewhere]).status, folder.run(&["check", "far.game"]).status),
        (0, 0)
    );
}

#[test]
fn a_file_is_never_passed_over_for_a_bundled_game_in_silence() {
    let folder = Folder::new();
    folder.write("nim.game", KAYLES);
    assert!(folder.run(&["solve", "nim"]).stderr.contains("not the file `nim.game`"));
    folder.write("user.game", r#"game u use "maya.game" sum [maya()]"#);
    assert!(folder.run(&["solve", "user.game"]).stderr.contains(r#"`use "maya"`"#));
}

#[test]
fn fmt_keeps_the_encoding_and_leaves_a_faulty_file_alone() {
    let folder = Folder::new();
    let messy = "\u{FEFF}game g # é\r\npiles[3]  move m( A,B ):|A-B|<=2";
    let faulty: [(&str, &[u8]); 2] = [("b.game", b"game  g piles [3"), ("c.game", b"game  g # caf\xE9")];
    folder.write("a.game", utf16(messy, u16::to_le_bytes));
    assert_eq!((folder.run(&["fmt", "--check"]).status, folder.read("a.game")), (1, utf16(messy, u16::to_le_bytes)));
    faulty.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    assert_eq!(folder.run(&["fmt", "--unicode"]).status, 2);
    assert_eq!(
        folder.read("a.game"),
        utf16("\u{FEFF}game g  # é\r\npiles [3]\r\nmove m(A, B): |A - B| ≤ 2\r\n", u16::to_le_bytes)
    );
    faulty.iter().for_each(|(name, bytes)| assert_eq!(folder.read(name), *bytes));
}

#[test]
fn the_projects_games_are_formatted() {
    let checked = run_in(".", &["fmt", "--check", "games", "exercises", "exercises/answers", "docs/tutorial"], "");
    assert_eq!((checked.status, checked.stdout.as_str()), (0, ""));
}

#[test]
fn every_command_has_an_example_a_completion_and_a_place_in_the_man_page() {
    let help = run(&["--help"], "").stdout;
    let man = run(&["man"], "").stdout;
    let script = run(&["completions", "bash"], "").stdout;
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<&str> = lines
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .collect();
    assert!(names.len() >= 22);
    for name in names {
        assert!(run(&[name, "--help"], "").stdout.contains(&format!("Example: cgl {name}")), "{name}");
        assert!(man.contains(&format!(".SS cgl {name}\n")) && script.contains(&format!("cgl,{name})")), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_file_that_is_not_there_yet_is_followed() {
    let folder = Folder::new();
    for (link, target, status) in [("link.dot", "missing.dot", 0), ("loop.dot", "loop.dot", 2)] {
        std::os::unix::fs::symlink(target, folder.path(link)).expect("a link");
        assert_eq!(folder.run(&["graph", "nim", "--at", "1,1,0", "-o", link]).status, status);
        assert!(folder.path(link).is_symlink());
    }
    assert!(folder.read("missing.dot").starts_with(b"digraph"));
}
