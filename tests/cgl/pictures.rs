//! `graph`, `plot` and `report`: what their files hold, and how they are written.

use std::fs;
use std::path::Path;

use crate::{failure, run};

/// The bytes of the file that a command writes.
fn made(arguments: &[&str], ending: &str, stdin: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().expect("a folder");
    let path = folder.path().join(format!("out.{ending}")).display().to_string();
    let ran = run(&[arguments, &["-o", &path]].concat(), stdin);
    assert_eq!(ran.status, 0, "{arguments:?}: {}", ran.stderr);
    fs::read(path).expect("it was written")
}

fn text(arguments: &[&str], ending: &str, stdin: &str) -> String {
    String::from_utf8(made(arguments, ending, stdin)).expect("it is UTF-8")
}

/// A row of n has 2ⁿ positions. Of a row of four there are 7 shapes, and 6 once [3] and [2, 1] are merged.
#[test]
fn a_graph_has_each_position_and_move_of_its_stage() {
    for (stage, positions, moves) in
        [(&[][..], 16, 44), (&["--step", "1"], 7, 14), (&["--reduced"], 6, 10), (&["--step", "9"], 6, 10)]
    {
        let arguments = [&["graph", "kayles.game", "-p", "n=4"], stage].concat();
        let dot = text(&arguments, "dot", "");
        let svg = text(&arguments, "svg", "");
        assert_eq!((dot.matches("grundy=").count(), dot.matches(" -> ").count()), (2 * positions, moves));
        let tree = roxmltree::Document::parse(&svg).expect("it is XML");
        let count = |tag| tree.descendants().filter(|node| node.has_tag_name(tag)).count();
        assert_eq!((count("g"), count("path")), (positions, 2 * moves));
    }
    assert_eq!(text(&["graph", "kayles.game"], "dot", "").matches("style=dashed").count(), 1);
}

#[test]
fn a_title_stays_text() {
    let title = r#"</title></text><script>alert(1)</script> &amp; "q" \N ]]>"#;
    let file = format!("# <img src=x>\ngame g {title:?} piles [2, 2] move m(A, B): |A - B| = 1");
    for command in ["graph", "plot"] {
        let svg = text(&[command, "-"], "svg", &file);
        let tree = roxmltree::Document::parse(&svg).expect("it is XML");
        assert!(tree.descendants().any(|node| node.text().is_some_and(|text| text.starts_with(title))));
    }
    assert!(text(&["graph", "-"], "dot", &file).contains(r#"&amp;amp; \"q\" \\N"#));
    let page = text(&["report", "-"], "html", &file);
    assert!(!page.contains("<script>alert") && !page.contains("<img"));
}

/// Set Nim has G = ((m − 1) xor (n − 1)) + 1, and the cells are written row by row from the bottom.
#[test]
fn a_small_heat_map_has_its_values_written_in() {
    let svg = text(&["plot", "set_nim.game", "-p", "m=4", "-p", "n=3", "--all"], "svg", "");
    let tree = roxmltree::Document::parse(&svg).expect("it is XML");
    let cells = tree
        .descendants()
        .filter(|node| node.attribute("font-size") == Some("14.0"))
        .filter_map(|node| node.text()?.parse().ok());
    let value = |m: u32, n: u32| if m * n == 0 { 0 } else { ((m - 1) ^ (n - 1)) + 1 };
    assert_eq!(
        cells.collect::<Vec<u32>>(),
        (0..=3).flat_map(|n| (0..=4).map(move |m| value(m, n))).collect::<Vec<_>>()
    );
}

#[test]
fn every_size_of_plot_is_a_picture() {
    let plots: [&[&str]; 7] = [
        &["wythoff.game", "-p", "a=0", "-p", "b=0"],
        &["wythoff.game", "-p", "a=2", "-p", "b=1500", "--misere", "--outcomes"],
        &["wythoff.game", "-p", "a=400", "-p", "b=400"],
        &["fibonacci_nim.game"],
        &["octal.game", "--to", "0"],
        &["octal.game", "--to", "9000000000000000000"],
        &["grundys.game", "--to", "3000"],
    ];
    for plot in plots {
        let bytes = made(&[&["plot"], plot].concat(), "png", "");
        let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().expect("it is a PNG");
        let mut pixels = vec![0; reader.output_buffer_size().expect("a size")];
        reader.next_frame(&mut pixels).expect("it is whole");
        assert!(
            pixels.iter().any(|&byte| byte < 50)
                && pixels.iter().filter(|&&byte| byte == 255).count() > pixels.len() / 5
        );
    }
}

#[test]
fn a_failure_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().expect("a folder");
    let path = |name: &str| folder.path().join(name).display().to_string();
    fs::write(path("old.svg"), "old").expect("a file");
    let failures = [
        (["graph", "maya.game", "-o", &path("old.svg")], 3, "graph_too_large"),
        (["plot", "maya.game", "-o", &path("old.svg")], 2, "no_plot"),
        (["report", "maya.game", "-o", &path("old.svg")], 2, "usage"),
        (["graph", "kayles.game", "-o", &path("none/new.svg")], 2, "write_failed"),
    ];
    failures
        .into_iter()
        .for_each(|(arguments, status, code)| assert_eq!(failure(&arguments, ""), (status, code.to_owned())));
    assert_eq!(fs::read_to_string(path("old.svg")).expect("a file"), "old");
    assert_eq!(run(&["graph", "kayles.game", "-o", &path("old.svg")], "").status, 0);
    assert_eq!(folder.path().read_dir().expect("a folder").count(), 1);
}

#[test]
fn the_report_of_a_large_game_says_that_it_holds_a_part() {
    let page = text(&["report", "wythoff.game", "-p", "a=200", "-p", "b=200"], "html", "");
    assert!(page.contains("40,401 positions") && page.contains("holds a part") && page.len() < 2 << 20);
    assert!(!text(&["report", "wythoff.game"], "html", "").contains("holds a part"));
}

#[test]
fn the_pictures_in_the_manual_are_current() {
    for (name, command) in [
        ("kayles", "graph kayles.game --reduced"),
        ("wythoff", "plot wythoff.game -p a=34 -p b=21"),
        ("variant", "plot ../docs/research/variant.game --mark grundy(A)=1 --no-title"),
        ("thermograph", "plot domineering.game -p board=...........|..........."),
    ] {
        let stored =
            fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("docs/pictures/{name}.svg")));
        assert!(
            stored.expect("a file") == text(&command.split(' ').collect::<Vec<_>>(), "svg", ""),
            "run `cgl {command}` again"
        );
    }
}

#[test]
fn a_position_with_countless_moves_is_too_large_at_once() {
    let file = "game g stones 1..40 move m(A, B): |A - B| mod 2 = 1";
    assert_eq!(failure(&["graph", "-", "-o", "never.svg", "--timeout", "60"], file), (3, "graph_too_large".to_owned()));
}

#[test]
fn the_typeset_rule_tells_sets_from_numbers() {
    let page =
        text(&["report", "-"], "html", "game g stones 1..3 move m(A, B): A - B <= {1, 2} and |A| mod 3 / 2 <= 4 - 1");
    let formula = page.lines().find(|line| line.starts_with("<dt>move")).expect("a formula");
    let signs: String = formula.split('<').filter_map(|piece| Some(piece.split_once('>')?.1)).collect();
    assert!(signs.replace('\u{A0}', "").ends_with("A∖B⊆{1,2}∧⌊(|A|mod3)/2⌋≤4−1"), "{signs}");
}
