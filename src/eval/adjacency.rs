//! Evaluates the `adjacent` clause into an adjacency list, and computes neighbours and connected components.

use super::{Evaluator, Set, Value};
use crate::base::convert::Convert;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::check::tree::{Body, Expr, Kind, Op, Pattern, PatternKind};

impl Evaluator<'_> {
    /// For each stone, the ascending indices of those adjacent to it.
    pub(super) fn adjacency_table(&mut self) -> Result<Vec<Vec<u32>>> {
        let stones = self.scheme.vertices();
        let mut table = vec![Vec::new(); stones.len()];
        let body = &self.scheme.module.adjacent.as_ref().expect("the checker saw `adjacent`").body;
        if let Some(edges) = self.listed_edges(body, &body.expr) {
            for ends in edges.iter().flat_map(Value::elements) {
                let mut ends = ends.elements().map(|end| self.scheme.stone_index(&end));
                if let [Some(Some(a)), Some(Some(b)), None] = std::array::from_fn(|_| ends.next())
                    && a != b
                {
                    table[a as usize].push(b);
                    table[b as usize].push(a);
                }
            }
            for near in &mut table {
                near.sort_unstable();
                near.dedup();
            }
            return Ok(table);
        }
        for (i, x) in stones.iter().enumerate() {
            for (j, y) in stones.iter().enumerate().skip(i + 1) {
                if self.by_clause(x, y)? {
                    table[i].push(j.narrow::<u32>());
                    table[j].push(i.narrow::<u32>());
                }
            }
        }
        Ok(table)
    }

    /// The constant lists of edges in which `expr` looks up its two stones, as in `(x, y) in E or (y, x) in E`, or
    /// `None` if `expr` has another form or a list fails to evaluate. Reading the lists saves testing every pair of
    /// stones.
    fn listed_edges(&mut self, body: &Body, expr: &Expr) -> Option<Vec<Value>> {
        let (pair, list) = match &expr.kind {
            Kind::Or(items) => {
                return items
                    .iter()
                    .map(|item| self.listed_edges(body, item))
                    .collect::<Option<Vec<_>>>()
                    .map(|all| all.concat());
            }
            Kind::Compare(pair, links) if links.len() == 1 && links[0].0.op == Op::In => (pair, &links[0].1),
            _ => return None,
        };
        let (Kind::Tuple(ends) | Kind::Literal(_, ends)) = &pair.kind else { return None };
        let is_end = |parameter: &Pattern| {
            ends.iter()
                .any(|end| matches!((&parameter.kind, &end.kind), (PatternKind::Slot(a), Kind::Local(b)) if a == b))
        };
        let suits = ends.len() == 2 && body.parameters.iter().all(is_end) && list.free_slots().is_empty();
        suits.then(|| self.fragment(list, body.slots, Vec::new()).ok().map(|edges| vec![edges]))?
    }

    /// Whether two stones differ and the `adjacent` clause holds of them in either order.
    fn by_clause(&mut self, x: &Value, y: &Value) -> Result<bool> {
        let scheme = self.scheme;
        let clause = scheme.module.adjacent.as_ref().expect("the checker saw `adjacent`");
        let mut holds = |x: &Value, y: &Value| {
            let result = self.call(&clause.body, &[x.clone(), y.clone()]).map(|value| value.bool());
            result
                .map_err(|error| error.during(|| format!("for the stones {} and {}", scheme.brief(x), scheme.brief(y))))
        };
        Ok(x != y && (holds(x, y)? || holds(y, x)?))
    }

    fn require_table(&self) -> Result<()> {
        match self.scheme.adjacency {
            Some(_) => Ok(()),
            None => Err(Diagnostic::error(Code::MissingBoard, "adjacency is not known until the board is")
                .help("move the board above this")),
        }
    }

    /// The stones of X adjacent to some element of `set`, which need not itself lie in X.
    pub(super) fn neighbours(&mut self, set: &Set) -> Result<Set> {
        self.require_table()?;
        let scheme = self.scheme;
        let mut found = Vec::new();
        for item in set.iter() {
            match scheme.stone_index(&item) {
                Some(index) => found.extend(&scheme.adjacency()[index as usize]),
                None => {
                    for (index, stone) in scheme.vertices().iter().enumerate() {
                        found.extend(self.by_clause(&item, stone)?.then_some(index.narrow::<u32>()));
                    }
                }
            }
            self.meter.charge(1 + found.len() as u64 / 16)?;
            if found.len() > 4 * scheme.vertices().len() {
                found.sort_unstable();
                found.dedup();
            }
        }
        Ok(Set::new(found.into_iter().map(|index| scheme.vertices()[index as usize].clone()).collect()))
    }

    pub(super) fn components(&mut self, set: &Set) -> Result<Vec<Set>> {
        self.require_table()?;
        let scheme = self.scheme;
        let mut items = self.meter.allocate(set.len())?;
        items.extend(set.iter());
        let mut left: Vec<(Value, Option<u32>)> =
            items.into_iter().map(|item| (item.clone(), scheme.stone_index(&item))).collect();
        let mut components = Vec::new();
        while let Some(seed) = left.pop() {
            let mut pending = vec![seed];
            let mut component = Vec::new();
            while let Some((item, index)) = pending.pop() {
                self.meter.charge(left.len() as u64)?;
                for at in (0..left.len()).rev() {
                    let adjacent = match (index, &left[at]) {
                        (Some(i), (_, Some(j))) => scheme.adjacency()[i as usize].binary_search(j).is_ok(),
                        (_, (other, _)) => self.by_clause(&item, other)?,
                    };
                    pending.extend(adjacent.then(|| left.swap_remove(at)));
                }
                component.push(item);
            }
            components.push(Set::new(component));
        }
        Ok(components)
    }
}
