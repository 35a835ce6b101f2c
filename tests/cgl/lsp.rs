//! The language server, as a client sees it. Each test sends a whole conversation, and then reads the replies.

use serde_json::{Value, json};

use crate::run;

const URI: &str = "file:///nowhere/mes%20jeux/a.game";

struct Talk {
    status: i32,
    messages: Vec<Value>,
}

/// Each of `steps` is a method with its parameters. The requests among them get their index as id.
fn raw(steps: &[(&str, Value)]) -> Talk {
    let frame = |(id, (method, params)): (usize, &(&str, Value))| {
        let mut message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        if !method.contains("/did") && !["initialized", "exit"].contains(method) {
            message["id"] = id.into();
        }
        format!("Content-Length: {}\r\n\r\n{message}", message.to_string().len())
    };
    let served = run(&["lsp"], &steps.iter().enumerate().map(frame).collect::<String>());
    let bodies =
        served.stdout.split("Content-Length: ").skip(1).map(|frame| frame.split_once("\r\n\r\n").expect("a header").1);
    Talk { status: served.status, messages: bodies.map(|body| serde_json::from_str(body).expect("JSON")).collect() }
}

fn talk(capabilities: Value, uri: &str, text: &str, steps: &[(&str, Value)]) -> Talk {
    let opening = [
        ("initialize", json!({"capabilities": capabilities})),
        ("initialized", json!({})),
        (
            "textDocument/didOpen",
            json!({"textDocument": {"uri": uri, "languageId": "cgl", "version": 1, "text": text}}),
        ),
    ];
    let talk = raw(&[&opening, steps, &[("shutdown", Value::Null), ("exit", Value::Null)]].concat());
    assert_eq!(talk.status, 0);
    talk
}

impl Talk {
    fn reply(&self, id: usize) -> &Value {
        self.messages.iter().find(|message| message["id"] == id).expect("every request is answered")
    }

    /// Of a step that was given to [`talk`].
    fn result(&self, step: usize) -> &Value {
        &self.reply(step + 3)["result"]
    }

    fn diagnostics(&self) -> &Value {
        &self
            .messages
            .iter()
            .rfind(|message| message["method"] == "textDocument/publishDiagnostics")
            .expect("they are sent")["params"]["diagnostics"]
    }
}

fn at(uri: &str, line: u32, character: u32) -> Value {
    json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}})
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

/// `𝑥` is two units of UTF-16 and four bytes; `∀` and `∈` are one unit and three bytes.
#[test]
fn positions_are_in_the_agreed_encoding() {
    let text = "\u{FEFF}game g stones 1..3\r\nmove m(A, B): ∀ 𝑥 ∈ A: 𝑥 > nope";
    for (offered, start) in [(json!(null), 29), (json!(["utf-8", "utf-16"]), 37), (json!(["ebcdic", "utf-32"]), 27)] {
        let talk = talk(json!({"general": {"positionEncodings": offered}}), URI, text, &[]);
        assert_eq!(talk.diagnostics()[0]["range"], range(1, start, start + 4));
    }
    let steps = [
        ("textDocument/definition", at(URI, 1, 24)),
        ("textDocument/semanticTokens/full", json!({"textDocument": {"uri": URI}})),
    ];
    let talk = talk(json!({}), URI, text, &steps);
    assert_eq!(talk.result(0), &json!({"uri": URI, "range": range(1, 16, 18)}));
    assert_eq!(talk.result(1)["data"].as_array().expect("numbers")[..10], [0, 1, 4, 0, 0, 0, 5, 1, 8, 0]);
}

#[test]
fn a_quick_fix_and_a_change_clear_the_diagnostic() {
    let text = "game g piles [3]\nmove m(A, B): |B| ≥ 1&&true";
    let ask = json!({"textDocument": {"uri": URI}, "range": range(1, 21, 21), "context": {"diagnostics": []}});
    let edit =
        talk(json!({}), URI, text, &[("textDocument/codeAction", ask)]).result(0)[0]["edit"]["changes"][URI][0].clone();
    assert_eq!(edit, json!({"range": range(1, 21, 23), "newText": " and "}));
    let change = json!({"textDocument": {"uri": URI, "version": 2}, "contentChanges": [{"range": edit["range"], "text": edit["newText"]}]});
    assert_eq!(talk(json!({}), URI, text, &[("textDocument/didChange", change)]).diagnostics(), &json!([]));
}

#[test]
fn hover_has_types_values_and_descriptions() {
    let text = "game g param n = 2 ^ 5\nstones 1..n cross 1..2\nmove m(A, B): exists (r, _) in A: isqrt(r) = n";
    let steps = [at(URI, 1, 10), at(URI, 2, 31), at(URI, 2, 22), at(URI, 2, 36), at(URI, 1, 0), at(URI, 9, 9)]
        .map(|place| ("textDocument/hover", place));
    let talk = talk(json!({}), URI, text, &steps);
    for (step, words) in
        ["`n = 32`", "`A` is a set of pairs of numbers", "`r` is a number", "square root", "subsets of a set"]
            .into_iter()
            .enumerate()
    {
        assert!(
            talk.result(step)["contents"]["value"].as_str().is_some_and(|text| text.contains(words)),
            "{}",
            talk.result(step)
        );
    }
}

#[test]
fn a_definition_is_followed_through_use() {
    let folder = tempfile::tempdir().expect("a folder");
    std::fs::write(folder.path().join("é b.game"), "# Nim\ngame b\nparam size = 3 piles [size] move m(A, B): true")
        .expect("a file");
    let uri = format!("file://{}/a.game", folder.path().canonicalize().expect("a path").display());
    let steps = [at(&uri, 1, 8), at(&uri, 1, 5), at(&uri, 0, 13)].map(|place| ("textDocument/definition", place));
    let talk = talk(json!({}), &uri, "game a use \"é b.game\"\nsum [b(size = 4)]", &steps);
    let used = uri.replace("a.game", "%C3%A9%20b.game");
    assert_eq!(talk.result(0), &json!({"uri": used, "range": range(2, 6, 10)}));
    assert!((1..3).all(|step| talk.result(step)["uri"] == used));
}

#[test]
fn a_half_typed_clause_is_completed() {
    let talk = talk(
        json!({}),
        URI,
        "game g param n = 3 piles [n]\nmove m(A, B): fora",
        &[("textDocument/completion", at(URI, 1, 18))],
    );
    let items = talk.result(0).as_array().expect("a list");
    let offers =
        |text: &str| items.iter().any(|item| item["textEdit"] == json!({"range": range(1, 14, 18), "newText": text}));
    assert!(["∀", "forall", "n", "B", "counts"].into_iter().all(offers) && !offers("grundy"));
}

#[test]
fn every_prefix_of_a_file_is_answered() {
    let text = include_str!("../../games/dawson.game").replace("octal.game", "octal") + "let ρ(S) = ∀ x ∈ S: x ≠ 1";
    let mut steps = Vec::new();
    for (end, _) in text.char_indices() {
        let (line, character) = (
            text[..end].matches('\n').count() as u32,
            text[..end].rsplit('\n').next().map_or(0, |line| line.chars().count()) as u32,
        );
        steps.push((
            "textDocument/didChange",
            json!({"textDocument": {"uri": URI, "version": end}, "contentChanges": [{"text": text[..end]}]}),
        ));
        steps.extend(
            ["textDocument/hover", "textDocument/definition", "textDocument/semanticTokens/full"]
                .map(|method| (method, at(URI, line, character))),
        );
    }
    assert!(talk(json!({}), URI, "", &steps).messages.iter().all(|message| message.get("error").is_none()));
}

#[test]
fn a_huge_constant_is_given_up() {
    let text = "game g let k = sum(1 for a, b in 1..10 ^ 9 where a * b = 0) piles [k] move m(A, B):true";
    let format = json!({"textDocument": {"uri": URI}, "options": {"tabSize": 4, "insertSpaces": true}});
    let talk = talk(json!({}), URI, text, &[("textDocument/formatting", format)]);
    assert_eq!(talk.diagnostics()[0]["code"], "not_evaluated");
    assert!(
        talk.result(0)[0]["newText"].as_str().is_some_and(|text| text.ends_with("\npiles [k]\nmove m(A, B): true\n"))
    );
}

#[test]
fn formatting_keeps_the_editors_line_ends() {
    let format = (
        "textDocument/formatting",
        json!({"textDocument": {"uri": URI}, "options": {"tabSize": 4, "insertSpaces": true}}),
    );
    for end in ["\n", "\r\n", "\r"] {
        let tidy = "game g\npiles [3]\nmove m(A, B): true\n".replace('\n', end);
        let untidy = tidy.replace(": ", ":");
        let typed = |text: &str| {
            let change = json!({"textDocument": {"uri": URI, "version": 2}, "contentChanges": [{"text": text}]});
            talk(json!({}), URI, "", &[("textDocument/didChange", change), format.clone()])
        };
        assert_eq!(talk(json!({}), URI, &untidy, std::slice::from_ref(&format)).result(0)[0]["newText"], tidy);
        assert_eq!(typed(&untidy).result(1)[0]["newText"], tidy);
        assert_eq!(typed(&tidy).result(1), &json!([]));
    }
}

#[test]
fn requests_out_of_turn_get_the_protocols_errors() {
    let hover = ("textDocument/hover", at(URI, 0, 0));
    let steps = [
        hover.clone(),
        ("initialize", json!({"capabilities": {}})),
        ("nonsense", json!({})),
        ("textDocument/hover", json!({})),
        hover.clone(),
        ("shutdown", Value::Null),
        hover,
    ];
    let talk = raw(&steps);
    assert_eq!([0, 2, 3, 6].map(|id| talk.reply(id)["error"]["code"].clone()), [-32002, -32601, -32602, -32600]);
    assert_eq!((talk.reply(4).get("result"), raw(&[("exit", Value::Null)]).status), (Some(&Value::Null), 1));
}

#[test]
fn a_message_that_is_no_json_is_refused_alone() {
    let next = r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}"#;
    let served = run(&["lsp"], &format!("Content-Length: 4\r\n\r\n{{badContent-Length: {}\r\n\r\n{next}", next.len()));
    assert!(served.stdout.contains("-32700") && served.stdout.contains("hoverProvider"));
}

#[test]
fn a_uri_is_taken_as_the_editor_writes_it() {
    for uri in ["file:///nowhere/[draft]/a^2.game", "file:/nowhere/mes jeux/é.game", "file://server/share/a.game"] {
        let at = json!({"textDocument": {"uri": uri}, "position": {"line": 0, "character": 24}});
        let talk =
            talk(json!({}), uri, "game g let k = 1 piles [k] move m(A, B): n", &[("textDocument/definition", at)]);
        assert_eq!((&talk.diagnostics()[0]["code"], &talk.result(0)["uri"]), (&json!("unknown_name"), &json!(uri)));
    }
}

#[test]
fn a_file_that_is_open_under_two_uris_is_served_under_both() {
    let other = "file:///nowhere/mes%20jeux/%61.game";
    let format = |uri| ("textDocument/formatting", json!({"textDocument": {"uri": uri}}));
    let steps = [
        ("textDocument/didOpen", json!({"textDocument": {"uri": other, "version": 1, "text": "game  second"}})),
        format(URI),
        format(other),
        ("textDocument/didClose", json!({"textDocument": {"uri": other}})),
        format(URI),
    ];
    let talk = talk(json!({}), URI, "game  first", &steps);
    assert_eq!(
        [1, 2, 4].map(|step| talk.result(step)[0]["newText"].clone()),
        ["game first\n", "game second\n", "game first\n"]
    );
}

#[cfg(unix)]
#[test]
fn a_definition_in_a_used_file_keeps_the_host() {
    let uri = concat!("file://server", env!("CARGO_MANIFEST_DIR"), "/games/new.game");
    let at = json!({"textDocument": {"uri": uri}, "position": {"line": 1, "character": 6}});
    let talk = talk(json!({}), uri, "game g use \"nim.game\"\nsum [nim()]", &[("textDocument/definition", at)]);
    let found = talk.result(0)["uri"].as_str().expect("a location");
    assert!(found.starts_with("file://server/") && found.ends_with("/games/nim.game"), "{found}");
}

#[test]
fn the_editor_may_name_its_process() {
    for flags in [&["--clientProcessId=7"][..], &["--stdio", "--clientProcessId", "7"]] {
        assert_eq!(run(&[&["lsp"], flags].concat(), "").stderr, "");
    }
}

#[test]
fn the_parts_of_a_state_are_described_found_and_completed() {
    let text = "game g param t = \"a\nb\"\nstate pile <= 3, last in {t}\nstart last = t\nmove m(A, B) changes pile: B.pile < A.pile";
    let steps = [
        ("textDocument/hover", at(URI, 4, 30)),
        ("textDocument/definition", at(URI, 4, 22)),
        ("textDocument/completion", at(URI, 4, 29)),
        ("textDocument/hover", at(URI, 4, 15)),
        ("textDocument/semanticTokens/full", at(URI, 0, 0)),
    ];
    let talk = talk(json!({}), URI, text, &steps);
    assert!(talk.result(0).to_string().contains("The part `pile` is a number"), "{}", talk.result(0));
    assert_eq!(talk.result(1)["range"], range(2, 6, 10));
    let labels: Vec<&Value> = talk.result(2).as_array().expect("a list").iter().map(|item| &item["label"]).collect();
    assert_eq!(labels, ["pile", "last"]);
    assert!(talk.result(3).to_string().contains("differs from A"));
    // The text takes two tokens, one on each line: the fifth and the sixth after `game`.
    let data = talk.result(4)["data"].as_array().expect("numbers");
    assert_eq!([&data[27], &data[30], &data[32]], [2, 1, 2]);
}
