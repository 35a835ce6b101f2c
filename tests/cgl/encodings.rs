//! Files in the encodings that people save them in, and the migration for those that are not UTF-8.

use crate::files::{Folder, KAYLES, utf16};

const FILE: &str = "un jeu à moi.game";

fn around(word: &str, bytes: &[u8]) -> Vec<u8> {
    KAYLES.split(word).map(str::as_bytes).collect::<Vec<_>>().join(bytes)
}

/// Asserts that the file is Kayles on five pins, with a title that starts so, and gives what went to standard error.
fn analyse(folder: &Folder, title: &str) -> String {
    let run = folder.run(&["analyze", FILE]);
    let is_kayles = run.stdout.contains("32 positions reachable from the start, with 112 moves");
    assert!(
        run.status == 0 && run.stdout.starts_with(title) && is_kayles,
        "{:?}: {}{}",
        folder.read(FILE),
        run.stdout,
        run.stderr
    );
    run.stderr
}

#[test]
fn a_game_is_the_same_however_it_is_saved() {
    let marked = format!("\u{FEFF}{KAYLES}");
    let files = [
        marked.clone().into_bytes(),
        around("\n", b"\r\n"),
        around("\n", b"\r"),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        around(" ", "\u{A0}".as_bytes()),
        around(" ", "\u{3000}".as_bytes()),
        around("Kayles", "\u{FFFD}".as_bytes()),
        KAYLES.trim_end().into(),
    ];
    for bytes in files {
        let folder = Folder::new();
        folder.write(FILE, bytes);
        assert_eq!(analyse(&folder, "TITLE"), "");
    }
}

/// Each sample loaded in the first release. With it come its encoding, its title, and whether it loads as it is.
#[test]
fn a_file_in_another_encoding_loads_with_a_warning_or_names_its_migration() {
    let shift_jis = |text| encoding_rs::SHIFT_JIS.encode(text).0;
    let in_a_name = b"game k \"TITLE\" param gr\xF6\xDFe = 5 stones 1..gr\xF6\xDFe move m(A, B): forall x, y in A - B: |x - y| <= 1";
    let samples = [
        (around("TITLE", b"Mis\xE8re \x96 caf\xE9"), "windows-1252", "Misère – café", true),
        (around("TITLE", b"\x8Akoda"), "windows-1252", "Škoda", true),
        (around("TITLE", b"Dudeney\x92s game"), "latin1", "Dudeney’s game", true),
        (around("<= 1", b"<= 1 # \x93na\xEFve\x94"), "windows-1252", "TITLE", true),
        (around("TITLE", &shift_jis("表示と石")), "shift_jis", "表示と石", true),
        // The last byte of these titles is that of a backslash.
        (around("TITLE", &shift_jis("石取りゲームの表")), "shift_jis", "石取りゲームの表", false),
        (around("TITLE", &shift_jis("表")), "Shift_JIS", "表", false),
        (in_a_name.to_vec(), "windows-1252", "TITLE", false),
        (utf16(KAYLES, u16::to_le_bytes), "utf-16le", "TITLE", false),
        (utf16(KAYLES, u16::to_be_bytes), "utf-16be", "TITLE", false),
    ];
    for (bytes, label, title, loads) in samples {
        let folder = Folder::new();
        folder.write(FILE, &bytes);
        let (said, kind) =
            if loads { (analyse(&folder, ""), "warning[") } else { (folder.run(&["analyze", FILE]).stderr, "error[") };
        assert!(
            said.trim_start().starts_with(kind)
                && said.matches("help:").count() == 1
                && said.contains("cgl fmt --encoding"),
            "{said}"
        );
        assert_eq!((folder.run(&["fmt", "--check", "--encoding", label, FILE]).status, folder.read(FILE)), (1, bytes));
        assert_eq!(folder.run(&["fmt", "--encoding", label, FILE]).status, 0);
        assert_eq!(analyse(&folder, title), "");
        // A second conversion must not take UTF-8 for the old encoding.
        assert_eq!(folder.run(&["fmt", "--check", "--encoding", label, FILE]).status, 0);
    }
}

#[test]
fn a_wrong_label_changes_nothing() {
    let folder = Folder::new();
    let bytes = around("TITLE", b"caf\xE9");
    folder.write(FILE, &bytes);
    for (label, cause) in [
        ("klingon", "no encoding is called"),
        ("shift_jis", "not Shift_JIS"),
        ("utf-8", "not UTF-8"),
        ("utf-16le", "error["),
    ] {
        let run = folder.run(&["fmt", "--encoding", label, FILE]);
        assert!(run.status == 2 && run.stderr.contains(cause) && folder.read(FILE) == bytes, "{}", run.stderr);
    }
}

#[test]
fn a_table_has_the_same_migration() {
    let samples = [
        (b"d\xE9but;fin\r\n1;2\r\n".to_vec(), "windows-1252", 0),
        (b"u v\n1\xA02\n".to_vec(), "windows-1252", 2),
        (utf16("u\tv\r\n1\t2\r\n", u16::to_le_bytes), "utf-16le", 2),
    ];
    for (bytes, label, status) in samples {
        let folder = Folder::new();
        folder.write("g.csv", bytes);
        let edges = || folder.run(&["eval", "node_kayles", "edges", "-p", "edges=@g.csv"]);
        assert!(edges().status == status && edges().stderr.contains("cgl fmt --encoding"), "{}", edges().stderr);
        assert_eq!(folder.run(&["fmt", "--encoding", label, "g.csv"]).status, 0);
        assert_eq!((edges().stdout.as_str(), edges().stderr.as_str()), ("{(1, 2)}\n", ""));
    }
}

#[test]
fn a_label_that_would_garble_a_table_is_refused() {
    let folder = Folder::new();
    let bytes = b"d\xE9but;fin\r\n1;2\r\n".to_vec();
    folder.write("g.csv", bytes.clone());
    assert_eq!((folder.run(&["fmt", "--encoding", "utf-16le", "g.csv"]).status, folder.read("g.csv")), (2, bytes));
}
