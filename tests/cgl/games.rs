//! Every file in `games/` against a result from elsewhere, under both engines.

use std::collections::BTreeSet;

/// A file, its `-p` arguments, and something true of it. The comment above each gives the source.
const KNOWN: &[(&str, &[&str], &str)] = &[
    // By brute force from the definitions, as in src/testing/definitions.rs.
    ("cardinality", &[], "flat_all(X) and not projective_all(X)"),
    ("non_flat", &[], "not flat_all(X)"),
    // Marui, Proposition 4.1, and the xor of summands.
    ("chocolate", &[], "forall r in 1..m, c in 1..n: grundy([r, c]) = ((r - 1) xor (c - 1)) + 1"),
    ("chocolate_box", &[], "grundy(X) = nimsum(((r - 1) xor (c - 1)) + 1 for (r, c) in bars)"),
    ("set_nim_pairs", &[], "grundy(X) = nimsum(((r - 1) xor (c - 1)) + 1 for (r, c) in bars)"),
    ("set_nim", &[], "forall r in 1..m, c in 1..n: grundy([r, c]) = ((r - 1) xor (c - 1)) + 1"),
    // Two-row Chomp is lost exactly when the first row is longer by one.
    (
        "chomp",
        &["rows=2", "columns=5"],
        "forall a, b in 0..5 where b <= a and a > 0: grundy({(r, c) in X: c <= [a, b][r]}) = 0 <=> a = b + 1",
    ),
    // The mirror strategy: the second player wins on even by even, and the first on even by odd.
    ("cram", &["rows=2", "columns=5"], "forall k in 0..5: grundy(1..2 cross 1..k) = 0 <=> k mod 2 = 0"),
    // OEIS A002187. Node Kayles on a path is the same game.
    ("dawson", &[], "[grundy(1..k) for k in 0..9] = [0, 1, 1, 2, 0, 3, 1, 1, 0, 3]"),
    (
        "node_kayles",
        &["n=9", "edges={(i, i + 1) for i in 1..8}"],
        "[grundy(1..k) for k in 0..9] = [0, 1, 1, 2, 0, 3, 1, 1, 0, 3]",
    ),
    // Cole and Davie: for p < q the first player wins exactly when q / p exceeds the golden ratio.
    ("euclid", &[], "forall p in 1..13, q in p + 1..20: grundy([p, q]) != 0 <=> q * q > p * q + p * p"),
    // Whinihan: the second player wins exactly at the Fibonacci numbers.
    ("fibonacci_nim", &[], "{k in 2..13: grundy([k, k - 1]) = 0} = {2, 3, 5, 8, 13}"),
    // Yamasaki, Theorems 3 and 4.
    ("flat_mixture", &[], "projective(X) and (singular(X) <=> forall S in summands(X): singular(S))"),
    ("kayles_pair", &[], "singular(X) and not singular(summands(X)[1]) and not flat(X)"),
    ("restricted_nim", &[], "projective_all(X) and forall k in 0..n: grundy([k]) = k mod a"),
    // OEIS A002188.
    ("grundys", &[], "[grundy([k]) for k in 0..14] = [0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0, 2, 1, 3, 2]"),
    // The colon principle: a trunk under branches of 1 and 2 is worth 1 + (1 xor 2).
    ("hackenbush", &["edges={(0, 1), (1, 2), (1, 3), (3, 4)}"], "grundy(X) = 4"),
    // OEIS A002186.
    ("kayles", &["n=10"], "[grundy(1..k) for k in 0..10] = [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2]"),
    ("octal", &[], "[grundy([k]) for k in 0..10] = [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2]"),
    // In Lasker's Nim, 4k + 3 and 4k + 4 change places.
    ("lasker", &[], "[grundy([k]) for k in 0..9] = [0, 1, 2, 4, 3, 5, 6, 8, 7, 9]"),
    // Welter's formula, which for two piles is their nim-sum less one.
    ("maya", &["sizes=7,9"], "forall p in 0..7, q in 0..9 where p != q: grundy([p, q]) = (p xor q) - 1"),
    // Moore: with three piles and k = 2, the mover loses exactly when they are equal.
    ("moore", &["sizes=4,4,4"], "forall p, q, r in 0..4: grundy([p, q, r]) = 0 <=> p = q = r"),
    // Bouton.
    ("nim", &[], "forall p, q, r in 0..3: grundy([p, q, r]) = p xor q xor r"),
    // The gaps between alternate coins are Nim piles.
    ("silver_dollar", &[], "grundy([3, 5, 9]) = 3 xor 3 and grundy([2, 3, 9]) = 2 xor 5"),
    // Gale's conjecture, which holds up to six elements.
    ("subset_takeaway", &[], "grundy(X) = 0"),
    // Taking 1, 3 or 4: the mover loses at 0 and 2 modulo 7, by induction.
    ("subtraction", &["allowed=1,3,4"], "forall k in 0..n: grundy([k]) = 0 <=> k mod 7 in {0, 2}"),
    // Lenstra: a head at place k is a Nim pile of k.
    ("turning_turtles", &["n=5", "heads=2,3,5"], "forall S in subsets(X): grundy(S) = nimsum(S)"),
    // Dawson's chess is the same game on a row that is one shorter (OEIS A002187).
    ("dawsons_kayles", &[], "[grundy([k + 1]) for k in 0..9] = [0, 1, 1, 2, 0, 3, 1, 1, 0, 3]"),
    ("arc_kayles", &["n=6"], "grundy(X) = 0"),
    // Taking one or two from a pile, as a graph whose vertices are out of order.
    (
        "digraph",
        &["edges={(7 * a mod 11, 7 * b mod 11) for a, b in 0..10 where 1 <= a - b <= 2}"],
        "forall k in 0..10: grundy([7 * k mod 11]) = k mod 3",
    ),
    // The ruler function, OEIS A007814 and A006519.
    ("aliquot", &[], "[grundy([k]) for k in 1..8] = [0, 1, 0, 2, 0, 1, 0, 3]"),
    ("ruler", &[], "[grundy({k}) for k in 1..6] = [1, 2, 1, 4, 1, 2]"),
    // The odious numbers, OEIS A000069.
    ("mock_turtles", &[], "[grundy({k}) for k in 0..5] = [1, 2, 4, 7, 8, 11]"),
    // OEIS A025480 and A030193.
    ("halving", &[], "[grundy([k, 0]) for k in 0..6] = [0, 0, 1, 0, 2, 1, 3]"),
    ("squares", &[], "{k in 0..40: grundy([k]) = 0} = {0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39}"),
    // The second player keeps opposite piles equal.
    ("circular_nim", &[], "grundy([1, 3, 1, 3]) = 0 and grundy([1, 1, 3, 3]) != 0"),
    // An even heap can be split into equal halves.
    ("couples", &[], "forall k in 2..4: grundy([2 * k]) != 0"),
    // Strategy stealing.
    ("divisors", &[], "forall k in 1..9: grundy(1..k) != 0"),
    // Only the odd steps count, as Nim piles.
    ("staircase", &[], "grundy([2, 1, 2]) = 0 and grundy([1, 2, 2]) != 0"),
    // One cross in the middle leaves two equal sides.
    ("treblecross", &[], "forall k in 0..4: grundy(1..2 * k + 1) != 0"),
    // Welter's formula for two coins.
    ("welter", &[], "forall p, q in 0..6 where p < q: grundy({p, q}) = (p xor q) - 1"),
    // Whinihan again.
    ("fibonacci_state", &["n=13"], "{k in 2..13: grundy((pile = k, limit = k - 1)) = 0} = {2, 3, 5, 8, 13}"),
    // By hand: XO has one move. From XOO a player leaves that, or two stones that do not touch.
    ("impartial_clobber", &["board=XOO"], "grundy(A) = 2 and grundy((white = {(1, 2)})) = 1"),
    // Fraenkel, Scheinerman and Ullman: a largest matching of a 3 × 3 grid can miss a corner, but not the middle of a side.
    (
        "vertex_geography",
        &["board=T..|...|..."],
        "grundy(A) = 0 and grundy((free = X - {(1, 2)}, token = (1, 2))) != 0",
    ),
    // Baird-Smith, Epstein, Flint and Miller: the second player wins for every n above 2.
    ("zeckendorf", &["n=7"], "{k in 2..7: grundy((count = [k, 0, 0, 0])) != 0} = {2}"),
    // The table of nim-products, OEIS A051775.
    ("turning_corners", &["n=2"], "[grundy((heads = {(x, y)})) for x, y in 0..2] = [0, 0, 0, 0, 1, 2, 0, 2, 3]"),
    // By hand: a player who can move leaves at most one stone, and then asks for an even number.
    (
        "muller_nim",
        &["sizes=6"],
        "{k in 0..6: grundy((heap = [k], parity = \"even\")) = 0} = {0, 1} and forall k in 1..6: grundy((heap = [k])) != 0",
    ),
    // By hand: a strip of width 2 is split into two strips of length at least 2.
    ("cutting", &["least=2"], "[grundy([(2, c)]) for c in 2..7] = [0, 0, 1, 1, 2, 0]"),
    // The odious numbers, OEIS A000069.
    ("spawning", &["n=5"], "[grundy([k]) for k in 1..5] = [1, 2, 4, 7, 8]"),
    // By hand: 5 has no move, so 4 and 6 are won, and 7 can only stay or give 6 away.
    ("token", &[], "[outcome((at = v)) for v in 1..7] = [\"P\", \"N\", \"P\", \"N\", \"P\", \"N\", \"D\"]"),
    // By hand: one heap is won by sharing it out singly, and from 2 + 2 the only move leaves such a heap.
    ("fair_shares", &["n=4"], "outcome(A) = \"N\" and outcome((count = [0, 2, 0, 0])) = \"P\""),
    // The values of the conformance cases, which are pycgt's, and those of Winning Ways.
    ("domineering", &["board=...|..."], "value(A) = value(\"{2|-1/2}\")"),
    ("clobber", &["board=XXO"], "value(A) = value(\"^\")"),
    ("col", &["board=..."], "value(A) = 0 and value((blue = {(1, 2)}, red = {})) = -2"),
    ("snort", &["board=X...X"], "value(A) = value(\"{2|0}\")"),
    ("toads_and_frogs", &["board=T.TFF"], "value(A) = value(\"^\")"),
    ("nogo", &["board=....."], "value(A) = value(\"*\")"),
    ("blue_red_hackenbush", &[], "value({(0, 1), (1, 2), (2, 3)}) = value(\"1/4\")"),
    ("cutcake", &[], "[value([(2, c)]) for c in 2..7] = [0, 0, 1, 1, 2, 2] and value([(5, 2)]) = -1"),
    // By hand: whoever starts steps into the one free square and shoots back, or jumps, and that ends the game.
    ("amazons", &["board=X.O"], "value(A) = value(\"*\")"),
    ("konane", &["board=.XO."], "value(A) = value(\"*\")"),
    // By hand: from 1 both can take the last stone, and from 2 only Left can.
    ("partizan_subtraction", &[], "[value([k]) for k in 0..2] = [0, value(\"*\"), value(\"{0,*|*}\")]"),
    // Nim on the gaps.
    ("northcott", &["gaps=2,2"], "outcome(A) = \"P\" and forall B in left_options(A): outcome(B) = \"N\""),
    // Wythoff's pairs.
    (
        "wythoff",
        &[],
        "{(p, q) for p in 0..12, q in p..20 where grundy([p, q]) = 0} = {(0, 0), (1, 2), (3, 5), (4, 7), (6, 10), (8, 13), (9, 15), (11, 18), (12, 20)}",
    ),
];

pub fn files() -> BTreeSet<String> {
    files_in("games")
}

fn files_in(folder: &str) -> BTreeSet<String> {
    let folder =
        std::fs::read_dir(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).expect("the folder is there");
    folder.map(|entry| entry.expect("an entry").file_name().to_string_lossy().into_owned()).collect()
}

#[test]
fn every_game_has_its_known_result() {
    assert_eq!(KNOWN.iter().map(|known| format!("{}.game", known.0)).collect::<BTreeSet<_>>(), files());
    for (game, params, fact) in KNOWN {
        for engine in ["auto", "literal"] {
            let file = format!("{game}.game");
            let mut arguments = vec!["eval", &file, fact, "--engine", engine];
            arguments.extend(params.iter().flat_map(|param| ["-p", param]));
            assert_eq!(crate::answer(&arguments, "")["value"], true, "{game} under {engine}");
        }
    }
}

/// Each of these files states its known theorem as a claim.
#[test]
fn the_benchmarks_games_keep_their_theorems_under_both_engines() {
    for file in files_in("benches/literature") {
        let path = format!("../benches/literature/{file}");
        let [fast, slow] = ["auto", "literal"].map(|engine| crate::answer(&["analyze", &path, "--engine", engine], ""));
        assert_eq!((&fast, &fast["claims"][0]["holds"]), (&slow, &true.into()), "{file}");
    }
}

/// Every game has its rule and source at its head, a claim, no warning, and a row in the manual.
#[test]
fn every_game_is_bundled_and_keeps_its_claims() {
    let listed = crate::answer(&["list"], "")["games"].as_array().expect("a list").clone();
    let text = |entry: &serde_json::Value, field: &str| entry[field].as_str().expect("a text").to_owned();
    assert_eq!(listed.iter().map(|entry| text(entry, "name") + ".game").collect::<BTreeSet<_>>(), files());
    let manual = include_str!("../../docs/games.md");
    for entry in &listed {
        let name = text(entry, "name");
        let source = text(entry, "source");
        let checked = crate::run_in("src", &["check", &name], "");
        assert!(
            checked.status == 0 && checked.stderr.is_empty() && checked.stdout.contains("holds"),
            "{name}: {}",
            checked.stderr
        );
        assert!(!source.is_empty() && manual.contains(&format!("| [`{name}`](../games/{name}.game) |")), "{name}");
    }
}

#[test]
fn a_graph_with_a_cycle_is_no_game() {
    assert_eq!(
        crate::failure(&["solve", "digraph", "-p", "edges=(1, 2), (2, 3), (3, 2), (3, 4)"], ""),
        (2, "cyclic_graph".to_owned())
    );
    let error = crate::run(&["eval", "nim", "heights({(0, 4), (4, 2), (2, 7), (7, 4), (7, 1)})"], "").stderr;
    assert!(["4 → 2", "2 → 7", "7 → 4"].iter().all(|edge| error.contains(edge)) && !error.contains("0 →"), "{error}");
}

/// The slow twin relaxes every edge once for each vertex.
#[test]
fn heights_are_the_lengths_of_the_longest_paths() {
    let mut rng = fastrand::Rng::with_seed(0);
    let graphs = (0..300).map(|_| {
        let mut order = [0, 1, 2, 3, 4, 5];
        rng.shuffle(&mut order);
        let edge = |_| {
            let from = rng.usize(1..6);
            format!("({}, {})", order[from], order[rng.usize(..from)])
        };
        let edges: Vec<String> = (0..8).map(edge).collect();
        format!("[{}]", edges.join(", "))
    });
    let file = format!(
        "game g piles [1] move m(A, B): true
         let relaxed(E) = fold H = [0 for _ in 0..5] for _ in 1..6: [max([0] + [H[b + 1] + 1 for (a, b) in E where a = v]) for v in 0..5]
         claim agree: forall E in [{}]: heights(E) = [relaxed(E)[v + 1] for v in 0..max(max(a, b) for (a, b) in E)]
         claim none: heights({{}}) = []",
        graphs.collect::<Vec<_>>().join(", ")
    );
    assert_eq!(crate::run(&["check", "-"], &file).status, 0);
    assert_eq!(crate::failure(&["eval", "nim", "heights({(0, -1)})"], "").0, 2);
    let (status, sparse) = crate::json(&["eval", "nim", "heights({(0, 10 ^ 18)})"], "");
    assert_eq!((status, sparse["errors"][0]["code"].as_str()), (2, Some("collection_too_large")));
    assert!(sparse["errors"][0]["help"].as_str().is_some_and(|help| help.contains("vertex, 1000000000000000000;")));
}

#[test]
fn the_parameters_in_json_are_read_back() {
    let file =
        "game g param a = {(1, {2})} param b = [(1, 2)] param c = {[1]} piles [|a| + |b| + |c|] move m(A, B): true";
    let params = |values: [&str; 3]| {
        let [a, b, c] = values;
        crate::json(&["analyze", "-", "-p", a, "-p", b, "-p", c], file).1["params"].to_string()
    };
    let json = r#"{"a":[[3,[]],[4,[5,6]]],"b":[[7,8]],"c":[[1,2]]}"#;
    assert_eq!(params(["a=[[3,[]],[4,[5,6]]]", "b=[[7,8]]", "c=[[1,2]]"]), json);
    assert_eq!(params(["a=(3, {}), (4, {5, 6})", "b=(7, 8)", "c=[1, 2]"]), json);
    assert_eq!(params(["a=[3,[]],[4,[5,6]]", "b=[7,8]", "c=[1,2],[1,2]"]), json);
}
