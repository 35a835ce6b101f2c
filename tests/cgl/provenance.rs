//! Every JSON result has its warnings, and says where it came from.

use serde_json::json;

use crate::files::Folder;
use crate::{answer, json, run};

const TAKE: &str = "game g param n = 3 param most = 1..10^6 let unused = 1 piles [n] move m(A, B): |A - B| in most";

#[test]
fn every_command_has_warnings_and_provenance() {
    let commands: [&[&str]; 11] = [
        &["analyze", "-"],
        &["check", "-"],
        &["table", "-"],
        &["moves", "-"],
        &["explain", "-"],
        &["explain", "-", "--to", "0"],
        &["solve", "-"],
        &["sequence", "-"],
        &["quotient", "-"],
        &["reduce", "-"],
        &["compare", "-", "-"],
    ];
    for command in commands {
        let result =
            answer(&[command, &["-p", "n=2", "--at", "1"]].concat(), &TAKE.replace("piles [n]", "piles [n] start [1]"));
        let warnings = &result["warnings"];
        let provenance = &result["provenance"];
        assert_eq!(
            (&warnings[0]["code"], &warnings[0]["column"], &warnings[1]),
            (&json!("unused_name"), &json!(45), &json!(null))
        );
        assert_eq!(
            (&provenance["params"], &provenance["start"]),
            (&json!({"n": 2, "most": "1..1000000"}), &json!([1]))
        );
        assert!(provenance["version"] == env!("CARGO_PKG_VERSION") && provenance["sha256"].is_string(), "{command:?}");
    }
    let swept = answer(&["sweep", "set_nim", "--over", "m in 1..2", "-p", "n=3", "--all"], "");
    assert_eq!((&swept["provenance"]["params"], &swept["provenance"]["scope"]), (&json!({"n": 3}), &json!("all")));
    assert_eq!(
        answer(&["sweep", "set_nim", "--over", "m in 1..2", "-p", "n=m"], "")["provenance"]["params"],
        json!({})
    );
}

/// The hash of "abc" is the first example of FIPS 180-2.
#[test]
fn the_hash_is_sha_256_of_the_text() {
    let (_, faulty) = json(&["analyze", "-"], "abc");
    assert_eq!(faulty["provenance"]["sha256"], "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

#[test]
fn the_hash_covers_every_file_that_is_used_or_given() {
    let folder = Folder::new();
    folder.write("main.game", r#"game m use "part.game" param sizes = [1] sum [part(n = n) for n in sizes]"#);
    let hashes = [("2", "1\n"), ("2", "1\r\n"), ("3", "1\n"), ("2", "2\n")].map(|(most, sizes)| {
        folder.write("part.game", format!("game part param n = 1 piles [n] move m(A, B): |A - B| <= {most}"));
        folder.write("sizes.txt", sizes);
        let run = folder.run(&["solve", "main.game", "-p", "sizes=@sizes.txt", "--format", "json"]);
        assert_eq!(run.status, 0, "{}", run.stderr);
        serde_json::from_str::<serde_json::Value>(&run.stdout).expect("JSON")["provenance"]["sha256"].clone()
    });
    assert!(hashes[0] == hashes[1] && hashes[0] != hashes[2] && hashes[0] != hashes[3], "{hashes:?}");
}

#[test]
fn check_names_the_scope_of_each_claim() {
    let file = "game g piles [100] move m(A, B): |A - B| = 2 claim small(A): grundy(A) <= 1";
    assert!(run(&["check", "-"], file).stdout.contains("holds at the 51 reachable positions, of 101"));
    assert!(run(&["check", "-", "--all"], file).stdout.contains("holds at all 101 positions"));
}
