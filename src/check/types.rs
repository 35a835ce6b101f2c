//! Static types, and the common supertype of two types.

use std::sync::Arc;

pub const MAX_TYPE_PARTS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Has no values, so it fits anywhere: the elements of `[]`, or an expression already reported.
    Never,
    Int,
    Bool,
    Text,
    /// The value of a two-player game. `Int` is a subtype of this.
    Value,
    Tuple(Arc<[Type]>),
    List(Arc<Type>),
    Set(Arc<Type>),
    /// A set of the nameless stones of a `piles` board.
    PileStones,
    /// A position of a sum, or of a summand.
    Position,
    /// A position of the file's own `state`.
    State,
    /// A position of a `state` with some parts left out, or a position of another game. It can only be used where a
    /// position is expected.
    SomeParts,
    Game,
}

impl Type {
    pub fn list(element: Type) -> Type {
        Type::List(Arc::new(element))
    }

    pub fn set(element: Type) -> Type {
        Type::Set(Arc::new(element))
    }

    /// The least common supertype of the two types, or `None` if they have no common supertype. The type of `{}` is
    /// also a subtype of `PileStones`.
    pub fn join(&self, other: &Type) -> Option<Type> {
        match (self, other) {
            (Type::Never, either) | (either, Type::Never) => Some(either.clone()),
            (Type::PileStones, empty) | (empty, Type::PileStones) if empty.is_empty_set() => Some(Type::PileStones),
            (Type::Int, Type::Value) | (Type::Value, Type::Int) => Some(Type::Value),
            (Type::State, Type::SomeParts) | (Type::SomeParts, Type::State) => Some(Type::SomeParts),
            (Type::List(a), Type::List(b)) => a.join(b).map(Type::list),
            (Type::Set(a), Type::Set(b)) => a.join(b).map(Type::set),
            (Type::Tuple(a), Type::Tuple(b)) if a.len() == b.len() => {
                a.iter().zip(b.iter()).map(|(a, b)| a.join(b)).collect::<Option<_>>().map(Type::Tuple)
            }
            _ => (self == other).then(|| self.clone()),
        }
    }

    /// Whether this type is a subtype of `wanted`.
    pub fn fits(&self, wanted: &Type) -> bool {
        self.join(wanted).as_ref() == Some(wanted)
    }

    pub fn is_empty_set(&self) -> bool {
        matches!(self, Type::Set(element) if **element == Type::Never)
    }

    pub fn is_set_like(&self) -> bool {
        matches!(self, Type::Set(_) | Type::PileStones)
    }

    /// The type of the elements, or `None` if this type cannot be iterated over.
    pub fn element(&self) -> Option<Type> {
        match self {
            Type::List(element) | Type::Set(element) => Some((**element).clone()),
            Type::Never => Some(Type::Never),
            _ => None,
        }
    }

    /// Whether this type is `part`, or contains `part` at any depth.
    pub fn holds(&self, part: &Type) -> bool {
        self == part || self.parts().iter().any(|inner| inner.holds(part))
    }

    /// The number of nodes in this type.
    pub fn size(&self) -> usize {
        1 + self.parts().iter().map(Type::size).sum::<usize>()
    }

    /// This type with each `Never` replaced by `Int`, so that `[]` becomes a list of integers.
    pub fn or_integers(&self) -> Type {
        match self {
            Type::Never => Type::Int,
            Type::Tuple(parts) => Type::Tuple(parts.iter().map(Type::or_integers).collect()),
            Type::List(element) => Type::list(element.or_integers()),
            Type::Set(element) => Type::set(element.or_integers()),
            _ => self.clone(),
        }
    }

    fn parts(&self) -> &[Type] {
        match self {
            Type::Tuple(parts) => parts,
            Type::List(element) | Type::Set(element) => std::slice::from_ref(element),
            _ => &[],
        }
    }

    /// The type in words, with an article, such as "a set of pairs of numbers".
    pub fn describe(&self) -> String {
        match self {
            Type::Never => "a value".to_owned(),
            Type::List(element) if **element == Type::Never => "an empty list".to_owned(),
            _ if self.is_empty_set() => "an empty set".to_owned(),
            _ => crate::base::words::shorten(&format!("a {}", self.noun("")), 100),
        }
    }

    fn noun(&self, ending: &str) -> String {
        match self {
            Type::Never => format!("value{ending}"),
            Type::Int => format!("number{ending}"),
            Type::Bool => format!("truth value{ending}"),
            Type::PileStones => format!("set{ending} of stones"),
            Type::Position => format!("position{ending} of a sum"),
            Type::Text => format!("text{ending}"),
            Type::Value => format!("game value{ending}"),
            Type::State => format!("position{ending} with named parts"),
            Type::SomeParts => format!("position{ending} with parts left out"),
            Type::Game => format!("game{ending}"),
            Type::List(element) => format!("list{ending} of {}", element.noun("s")),
            Type::Set(element) => format!("set{ending} of {}", element.noun("s")),
            Type::Tuple(parts) => {
                let word = match parts.len() {
                    2 => "pair".to_owned(),
                    3 => "triple".to_owned(),
                    length => format!("{length}-tuple"),
                };
                if parts.iter().all(|part| *part == parts[0]) {
                    return format!("{word}{ending} of {}", parts[0].noun("s"));
                }
                let parts: Vec<String> = parts.iter().map(|part| part.noun("")).collect();
                format!("{word}{ending} ({})", parts.join(", "))
            }
        }
    }
}
