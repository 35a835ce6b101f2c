//! Rewrites a bundled game in ways that keep its meaning, so that the benchmark `cliffs` can find slow wordings.
//!
//! A [`Rule`] is the text of a game, cut into declarations and without its claims. Each function in [`REWRITINGS`]
//! edits that text without parsing it: it adds a needless condition or `measure`, complements the positions, swaps
//! phrases for equivalent ones, or turns a condition into a number. It gives `None` if it does not apply to the game.

type Rewriting = fn(&Rule) -> Option<Rule>;

pub const REWRITINGS: [(&str, Rewriting); 5] = [
    ("invariant", with_invariant),
    ("measure", with_needless_measure),
    ("complement", complemented),
    ("builtins", with_other_builtins),
    ("counted", with_truth_as_number),
];

/// Each phrase with one that means the same.
const EQUIVALENTS: [(&str, &str); 14] = [
    ("connected(A - B)", "|components(A - B)| = 1"),
    ("neighbours({u})", "{w in X: u in neighbours({w})}"),
    ("|A - B|", "(|A| - |A intersect B|)"),
    ("A - B <= X[i] union", "(A - B) - X[i] <="),
    ("A - B <= X[i]", "|A - B| = |(A - B)[i]|"),
    ("A[1] = B[1]", "counts(A)[1] = counts(B)[1]"),
    ("A[i] != B[i]", "|A[i] - B[i]| > 0"),
    ("A[j] = B[j]", "A[j] <= B[j]"),
    ("B != {}", "max(counts(B)) > 0"),
    ("(A - B) union (B - A)", "(A union B) - (A intersect B)"),
    ("y >= r and x >= c", "min(y - r, x - c) >= 0"),
    ("B = A - {x - 1, x, x + 1}", "B = {y in A: |x - y| > 1}"),
    ("|x − y| ≤ 1", "(x − y) ^ 2 ≤ 1"),
    ("sum(H)", "sum(sorted(H))"),
];

/// The declarations of a file, without its claims and what it uses for them.
#[derive(Clone)]
pub struct Rule(Vec<String>);

impl Rule {
    /// In a bundled game each declaration starts a line, and its other lines are indented.
    pub fn new(text: &str) -> Rule {
        let mut declarations: Vec<String> = Vec::new();
        for line in text.lines().filter_map(|line| line.split('#').next()).filter(|line| !line.trim().is_empty()) {
            match declarations.last_mut().filter(|_| line.starts_with(' ')) {
                Some(last) => last.push_str(line),
                None => declarations.push(line.to_owned()),
            }
        }
        let last_move = declarations.iter().rposition(|it| it.starts_with("move ")).expect("it has a move");
        declarations.truncate(last_move + 1);
        declarations.retain(|it| !it.starts_with("use "));
        Rule(declarations)
    }

    pub fn text(&self) -> String {
        self.0.join("\n") + "\n"
    }

    fn has(&self, keyword: &str) -> bool {
        self.0.iter().any(|it| it.starts_with(keyword))
    }

    fn and(mut self, declaration: &str) -> Rule {
        self.0.push(declaration.to_owned());
        self
    }

    /// Changes the body of each declaration that starts with `keyword`.
    fn with_bodies(&self, keyword: &str, change: impl Fn(&str) -> String) -> Rule {
        let changed = |declaration: &String| match declaration.split_once(':') {
            Some((head, body)) if head.starts_with(keyword) => format!("{head}: {}", change(body.trim())),
            _ => declaration.clone(),
        };
        Rule(self.0.iter().map(changed).collect())
    }
}

fn with_invariant(rule: &Rule) -> Option<Rule> {
    Some(match rule.has("heaps ") {
        true => rule.with_bodies("move ", |body| format!("({body}) and forall part in H: part < h")),
        false => rule.clone().and("position(A): |A| + |X - A| = |X| and |A| <= |X|"),
    })
}

fn with_needless_measure(rule: &Rule) -> Option<Rule> {
    let shrinks = !rule.has("heaps ") && !rule.has("measure");
    shrinks.then(|| rule.with_bodies("move ", |body| format!("B <= A and ({body})")).and("measure(A): |A|"))
}

/// A position is the set of the stones that are not there.
fn complemented(rule: &Rule) -> Option<Rule> {
    rule.has("stones ").then_some(())?;
    let mut rule = with_needless_measure(rule).unwrap_or_else(|| rule.clone());
    rule = rule.with_bodies("move ", |body| format!("let (A, B) = (X - A, X - B): {body}"));
    rule = rule.with_bodies("measure", |body| format!("let A = X - A: {body}"));
    let start = rule.0.iter().find_map(|it| it.strip_prefix("start ")).unwrap_or("X").to_owned();
    rule.0.retain(|it| !it.starts_with("start "));
    Some(rule.and(&format!("start X - ({start})")))
}

fn with_other_builtins(rule: &Rule) -> Option<Rule> {
    let swapped = |body: &str| EQUIVALENTS.iter().fold(body.to_owned(), |body, (old, new)| body.replace(old, new));
    Some(rule.with_bodies("move ", swapped)).filter(|changed| changed.0 != rule.with_bodies("move ", str::to_owned).0)
}

fn with_truth_as_number(rule: &Rule) -> Option<Rule> {
    Some(rule.with_bodies("move ", |body| format!("(if {body} then 1 else 0) > 0")))
}
