//! Finds the subterms and the variables that a term contains.

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::{Node, Term, Terms, Var, all_but};

impl Terms {
    /// Every subterm of `root`, itself first, each once.
    pub fn subterms(&self, root: Term) -> Vec<Term> {
        self.subterms_where(root, |_| true)
    }

    /// The subterms of `root`, itself first, that are reached through terms which pass `enter`. Each is given once, and
    /// a term that fails `enter` is left out.
    pub fn subterms_where(&self, root: Term, enter: impl Fn(Term) -> bool) -> Vec<Term> {
        let mut found = IndexSet::<Term, FixedState>::default();
        found.extend(enter(root).then_some(root));
        let mut next = 0;
        while let Some(&term) = found.get_index(next) {
            found.extend(self.node(term).children().into_iter().filter(|&child| enter(child)));
            next += 1;
        }
        found.into_iter().collect()
    }

    /// Whether `root` mentions a stone of A or B.
    pub fn has_stone(&self, root: Term) -> bool {
        self.layout.has_stones()
            && self.subterms(root).into_iter().any(|term| matches!(self.node(term), Node::Stone(..) | Node::Stones(..)))
    }

    /// The variables of A and B in `root` that are not stones, ascending.
    pub fn numbers_in(&self, root: Term) -> Vec<Var> {
        let of_positions = self.layout.before.len() + self.layout.after.len();
        let inside = self.subterms(root).into_iter();
        let vars = inside.filter_map(|term| if let Node::Var(var) = self.node(term) { Some(*var) } else { None });
        let mut vars: Vec<Var> = vars.filter(|var| var.index() < of_positions).collect();
        vars.sort_unstable();
        vars
    }

    /// The variables of B and the free locals that `root` depends on, ascending.
    pub fn unknowns(&self, root: Term) -> Vec<Var> {
        let inside = self.subterms_where(root, |term| self.uses_after(term)).into_iter();
        let after = inside.flat_map(|term| -> SmallVec<[Var; 2]> {
            match *self.node(term) {
                Node::Var(var) => [var][..].into(),
                Node::Stone(stone, _) => [self.after(stone as usize)][..].into(),
                Node::Stones(ref range, _, ref except) => {
                    all_but(range, except).map(|it| self.after(it as usize)).collect()
                }
                _ => SmallVec::new(),
            }
        });
        let mut vars: Vec<Var> = after.chain(self.locals(root).iter().copied()).collect();
        vars.sort_unstable();
        vars.dedup();
        vars
    }
}
