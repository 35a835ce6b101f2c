//! Graphs and tables in each format, as programs write them and as people save them.

use serde_json::{Value, json};

use crate::files::{Folder, utf16};

impl Folder {
    /// What `eval` gives with a file, or the message that refuses it; and whether there was a warning about its content.
    fn given(&self, [game, expression, assignment]: [&str; 3], bytes: impl AsRef<[u8]>) -> (Value, bool) {
        self.write(assignment.rsplit(['@', ':']).next().expect("a name"), bytes);
        let run = self.run(&["eval", game, expression, "-p", assignment, "--format", "json"]);
        let result: Value = serde_json::from_str(&run.stdout).expect("JSON");
        (
            result.get("value").unwrap_or(&result["errors"][0]["message"]).clone(),
            run.stderr.contains("warning[table_content]"),
        )
    }

    fn edges(&self, bytes: impl AsRef<[u8]>) -> (Value, bool) {
        self.given(["node_kayles", "edges", "edges=@edges"], bytes)
    }

    /// The edges and the vertices.
    fn graph(&self, source: &str, bytes: impl AsRef<[u8]>) -> (Value, bool) {
        self.given(["node_kayles", "(edges, X)", &format!("edges=@{source}")], bytes)
    }
}

#[test]
fn a_default_of_vertices_that_hides_those_of_the_file_gets_a_warning() {
    let folder = Folder::new();
    folder.write("path.g6", "Ch\n");
    let game = |default: &str| {
        format!(
            "game g param edges = {{(1, 2)}} param vertices = {default} stones {{v for v in vertices}}
             adjacent(x, y): (x, y) in edges move pick(A, B): exists v in A: B = A - {{v}} - neighbours({{v}})"
        )
    };
    for flag in ["-p", "--each"] {
        let warns = |default: &str, more: &[&str]| {
            folder.write("g.game", game(default));
            folder
                .run(&[&["solve", "g.game", flag, "edges=@path.g6"], more].concat())
                .stderr
                .contains("keeps its default")
        };
        assert!(warns("{1, 2, 3}", &[]) && warns("1..3", &[]) && warns("[]", &[]), "{flag}");
        assert!(!warns("{}", &[]) && !warns("1..3", &["-p", "vertices=1..3"]), "{flag}");
    }
}

#[test]
fn one_graph_of_a_family_that_is_larger_than_the_board_gets_a_warning() {
    let folder = Folder::new();
    folder.write("paths.g6", "Ch\nDhC\n");
    folder.write(
        "g.game",
        "game g param n = 4 param edges = {(1, 2)} stones 1..n
         adjacent(x, y): (x, y) in edges move pick(A, B): exists v in A: B = A - {v} - neighbours({v})",
    );
    let warns = |n| folder.run(&["solve", "g.game", "--each", "edges=@paths.g6", "-p", n]).stderr.contains("outside_x");
    assert!(warns("n=4") && !warns("n=5"));
}

#[test]
fn an_edge_list_is_read_as_people_write_it() {
    let folder = Folder::new();
    let plain = [
        "1 2\n2 30\n",
        "1 2 {}\n2 30 {}",
        "# made by networkx\n1 2 {}\n2 30 {}\n",
        "1,2\r\n2,30\r\n",
        "\u{FEFF}from;to\r\n1;2\r\n;\r\n2;30\r\n",
        "My graph,\n,\n\"u\",\"v\"\n\"1\",\"2\"\n\n\"2\",\"30\"\n",
        "sep=;\nu;v\n1;2\n2;30",
        "u\tv\n1\t2\n2\t30\n",
        ",,\n,u,v,\n,1,2,\n,2,30,\n",
        "1-2\n2-30\n",
        "1 -> 2;\n2 -> 30;\n",
        "[(1, 2),\n (2, 30)]",
        "1.0, 2.0\n2.0, 30.0  # last\n",
        "  1   2\n\t2 30\n",
        "node1,node2\n1,2\n2,30\n",
        "1.00e+00 2.00e+00 // first\n2 3e+01",
        "My graph\nsource target\n1 2\n2 30",
    ];
    plain.iter().for_each(|text| assert_eq!(folder.edges(text), (json!([[1, 2], [2, 30]]), false), "{text:?}"));
    assert_eq!(folder.edges(utf16("\u{FEFF}u\tv\r\n1\t2\r\n", u16::to_le_bytes)).0, json!([[1, 2]]));
    let lossy = [
        "1 2 {'weight': 3}\n2 30 {}",
        "weight,target,source\n9,2,1\n9,30,2",
        ",u,v\n0,1,2\n1,2,30",
        "p edge 9 2\ne 1 2\ne 2 30",
        "p edge 3 5\ne 1 2\ne 2 30",
        "p sp 3 2\na 1 2 7\na 2 30 7",
        "1 2\n2 30\n1 2",
        "My graph 7\n1 2\n2 30",
        "dst,src\n1,2\n2,30",
        "source,target,label\n1,2,x\n2,30,y",
    ];
    lossy.iter().for_each(|text| assert_eq!(folder.edges(text), (json!([[1, 2], [2, 30]]), true), "{text:?}"));
    assert_eq!(folder.edges("c a path\np edge 3 2\ne 1 2\nc more\ne 2 3\n"), (json!([[1, 2], [2, 3]]), false));
    assert!(folder.edges("3 2\n1 2\n2 3").1);
}

#[test]
fn an_unclear_edge_list_is_refused_at_its_line() {
    let unclear = [
        ("1,2,5,6\n2,3,7,8", "line 1 has 4 numbers"),
        ("0 1 0\n1 0 1\n0 1 0", "line 1 has 3 numbers"),
        ("1 2\n3\n", "line 2 has 1 number"),
        ("[[1, 2],\n[], [2, 3]]", "line 2 has brackets with nothing in them"),
        ("l,2\n2,3", "line 1 has `l`"),
        ("l-2\n2-3", "line 1 has `l-2`"),
        ("to,from\nNA,NA\n2,1", "line 2 has `NA`"),
        ("1,1.2E+09", "line 1 has `1.2E+09`"),
        ("u,v\n#N/A,2\n2,3", "line 2 has `#N/A`"),
        ("u,v\nNaN,2\n2,3", "line 2 has `NaN`"),
        ("1,2\n2,#REF!", "line 2 has `#REF!`"),
        ("u,v\n1,2\n2,x", "line 3 has `x`"),
        ("1,234;5", "line 1 has `1,234`"),
        ("1.000 2", "line 1 has `1.000`"),
        ("1,2\n,3", "line 2 has an empty cell"),
        ("IheA@GUAo", "line 1 has no edge"),
        ("1,2\nTotal,1", "line 2 has `Total`"),
        ("p edge 2 1\nn 1 5", "line 2 is no edge"),
        ("1 99999999999999999999", "line 1"),
    ];
    for (text, cause) in unclear {
        let (message, _) = Folder::new().edges(text);
        assert!(message.as_str().is_some_and(|message| message.contains(cause)), "{text:?}: {message}");
    }
}

#[test]
fn each_format_gives_the_vertex_that_is_in_no_edge() {
    let files = [
        ("g.gr", "c a path\np tw 4 2\n1 2\n2 3\n"),
        ("G.COL", "P EDGE 4 2\nE 1 2\nE 2 3\n"),
        ("g.g6", "Cg\n"),
        ("graph6:g", ">>graph6<<Cg\n\n"),
        ("g.s6", ":Cd\n"),
        ("g.d6", "&CO_?\n"),
        ("g.adjlist", "# by NetworkX\n1 2\n2 3\n3\n4\n"),
        ("adjlist:g", "1: 2\n2: 3\n4:\n"),
        ("g.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n% a path\n4 4 2\n2 1\n3 2\n"),
        ("g.txt", "%%MatrixMarket matrix coordinate real general\n4 4 3\n1 2 1.0\n2 3 1\n4 1 0\n"),
        ("mtx:g", "%%MatrixMarket matrix array integer symmetric\n4 4\n0\n1\n0\n0\n0\n1\n0\n0\n0\n0\n"),
        ("matrix:g", "0 1 0 0\n0 0 1 0\n0 0 0 0\n0 0 0 0\n"),
        ("matrix:g", "0100\n0010\n0000\n0000"),
        ("matrix:g", "My graph\n\n;a;b;c;d\na;0;1;0;0\nb;0;0;1;0\nc;0;0;0;0\nd;0;0;0;0\n"),
        ("matrix:g", "[[0 1 0 0]\n [0 0 1 0]\n [0 0 0 0]\n [0 0 0 0]]"),
        ("g.json", r#"{"1": [2], "2": [3], "4": []}"#),
        (
            "json:g",
            r#"{"nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}, {"id": "d"}],
                       "links": [{"source": "a", "target": "b"}, {"source": "b", "target": "c"}]}"#,
        ),
    ];
    let folder = Folder::new();
    for (source, text) in files {
        let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        for bytes in [text.as_bytes(), windows.as_bytes(), &utf16(&windows, u16::to_le_bytes)] {
            assert_eq!(
                folder.graph(source, bytes),
                (json!([[[1, 2], [2, 3]], [1, 2, 3, 4]]), false),
                "{source}: {text}"
            );
        }
    }
}

#[test]
fn a_file_without_data_is_an_empty_graph_and_gets_a_warning() {
    let folder = Folder::new();
    for (name, text) in [("g", ""), ("g", "\n# a remark\n"), ("g.csv", ""), ("g.csv", "from,to\n"), ("g.json", "")] {
        assert_eq!(folder.graph(name, text), (json!([[], []]), true), "{name}: {text:?}");
    }
    for meant in ["[]", r#"{"nodes": [], "edges": []}"#] {
        assert_eq!(folder.graph("g.json", meant), (json!([[], []]), false), "{meant}");
    }
    assert_eq!(folder.graph("g.g6", "A?\n"), (json!([[], [1, 2]]), false));
}

#[test]
fn names_and_tuples_are_numbered_in_ascending_order() {
    let files = [
        ("source,target\nbo,cy\nann,bo\n", false),
        ("ann bo\nbo cy {}\n", false),
        ("Friends;\nFrom;To\n\"Ann, Jr\";Bo\nBo;Cy\n", false),
        ("[('ann', 'bo'), ('bo', 'cy')]", false),
        ("node1,node2\nv1,v2\nv2,v3\n", true),
        ("1 a\na b\n", true),
        ("(0, 0) (0, 1)\n(0, 1) (1, 0)\n", true),
        ("(0, 0) (0, 1) {}\n(0, 1) (1, 0) {}\n", true),
        ("[((0, 0), (0, 1)), ((0, 1), (1, 0))]", true),
        ("source,target\n\"(0, 0)\",\"(0, 1)\"\n\"(0, 1)\",\"(1, 0)\"\n", false),
        ("label,source,target\nfirst,1,2\n#2,2,3\n", true),
        ("source,target,note\n1,2,\"see\n7,9\"\n2,3,\"b; c\"\n", true),
        (",0,1\n0,1,2\n1,2,3\n", true),
        ("\"V1\" \"V2\"\n\"1\" 1 2\n\"2\" 2 3\n", true),
        ("1 2 0.5\n2 3 7\n", true),
        ("u,v,weight\n1,2,5\n2,3,7\n", true),
        ("#3,4\n1,2\n2,3\n", true),
    ];
    let folder = Folder::new();
    for (text, is_warned) in files {
        assert_eq!(folder.edges(text), (json!([[1, 2], [2, 3]]), is_warned), "{text}");
    }
}

#[test]
fn two_files_number_their_vertices_together() {
    let folder = Folder::new();
    folder.write("red", "source target\nb c\n");
    folder.write("blue", "source target\na b\n");
    let run = folder.run(&["eval", "blue_red_hackenbush", "(blue, red)", "-p", "red=@red", "-p", "blue=@blue"]);
    assert_eq!(run.stdout, "({(1, 2)}, {(2, 3)})\n");
    assert!(run.stderr.contains("1 is a, 2 is b, 3 is c"));
}

#[test]
fn a_first_line_that_may_be_something_else_is_warned_of() {
    let folder = Folder::new();
    for text in ["0,1\n1,2\n", "5 2\n1 2\n2 3\n", "who whom\nann bo\n"] {
        assert!(folder.edges(text).1, "{text}");
    }
    assert!(folder.graph("g.json", r#"{"n": 4, "edges": [[1, 2]]}"#).1 && folder.graph("g.json", "[[1, 2], [1, 2]]").1);
    assert!(folder.graph("g.json", r#"[["n/a", 2], [2, 3]]"#).1);
    assert!(!folder.edges("# From\tTo\n0\t1\n1\t2\n").1);
    assert_eq!(folder.given(["nim", "sizes", "sizes=@sizes"], "l0\n20\n30\n"), (json!([20, 30]), true));
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let files = [
        ("g.json", "[[1, 2], [2, 3]", "is not JSON"),
        ("g.json", r#"{"nodes": [1, 2], "edges": [[1, 3]]}"#, "not among the file's vertices"),
        ("g.g6", "IheA@GUA", "too long or too short"),
        ("g.g6", "Cg\nCg\n", "past the file's first graph"),
        ("g.mtx", "%%MatrixMarket matrix coordinate pattern general\n4 4 2\n2 1\n", "announces 2 entries"),
        ("matrix:g", "0 1 0\n0 0 1\n", "the matrix has 2 rows"),
        ("g", "source,target,note\n1,2,\"see\n2,3,x\n", "opens a quote"),
    ];
    for (source, text, cause) in files {
        let (message, _) = Folder::new().graph(source, text);
        assert!(message.as_str().is_some_and(|message| message.contains(cause)), "{text}: {message}");
    }
}

#[test]
fn no_edge_or_vertex_of_json_or_a_matrix_is_lost_in_silence() {
    let folder = Folder::new();
    let refusal = |source, text| folder.graph(source, text).0.as_str().unwrap_or_default().to_owned();
    assert!(refusal("g.json", r#"{"1": [2], "1": [3]}"#).contains("two fields of one name"));
    assert!(refusal("matrix:g", "0 1 0\n1 0 1\n0 1 0\n1 1 1\n").contains("has `0` twice"));
    assert!(refusal("matrix:g", "a b a\n0 1 0\n1 0 1\n0 1 0\n").contains("has `a` twice"));
    assert_eq!(folder.graph("g.json", r#"{"edges": [[1, 2]], "links": [[2, 3]]}"#), (json!([[[1, 2]], [1, 2]]), true));
    assert_eq!(folder.graph("g.json", r#"[["01", "1"], ["1.0", "1"]]"#).0, json!([[[2, 1], [3, 1]], [1, 2, 3]]));
    let row = |row| (0..25).map(|column| if column == (row + 1) % 25 { '1' } else { '0' }).collect::<String>() + "\n";
    let cycle: Vec<[usize; 2]> = (1..=25).map(|vertex| [vertex, vertex % 25 + 1]).collect();
    assert_eq!(folder.graph("matrix:g", (0..25).map(row).collect::<String>()).0[0], json!(cycle));
}
