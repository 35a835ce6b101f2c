//! Keeps each canonical form once. Threads read it without a lock.
//!
//! All the values that are alive at one time lie in one store, so any two can be added or compared. It is freed with
//! the last of them.

use std::sync::{Arc, Mutex, OnceLock, Weak};

use hashbrown::HashTable;
use smallvec::SmallVec;

use super::simple::Simple;
use super::{Dyadic, Player, Thermograph};
use crate::base::convert::Convert;

const SHARDS: usize = 32;

/// A canonical form's place in the store. It depends on the order of the work, so no output may depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u32);

impl Id {
    pub const ZERO: Id = Id(0);
    /// Stands for a game that is still being simplified.
    pub(super) const DRAFT: Id = Id(u32::MAX);
}

/// One player's options, ascending.
pub type Options = SmallVec<[Id; 4]>;

/// One canonical form, with what has been worked out about it.
pub struct Node {
    /// The value as a number plus ups plus a nimber, or `None` if it has no such form.
    pub simple: Option<Simple>,
    /// Left's options and Right's. For a simple value they are made only when they are first needed.
    options: OnceLock<[Options; 2]>,
    /// The left stop and the right stop.
    pub stops: [Dyadic; 2],
    pub birthday: Dyadic,
    /// A hash that depends on the value alone.
    pub fingerprint: u64,
    /// The value's text has at most this many characters.
    pub length: u64,
    pub negative: OnceLock<Id>,
    pub thermograph: OnceLock<Box<Thermograph>>,
}

pub struct Store {
    nodes: boxcar::Vec<Node>,
    /// Finds a node by its fingerprint. It is split into shards, so that threads seldom wait for the same lock.
    index: [Mutex<HashTable<Id>>; SHARDS],
}

impl Node {
    #[inline]
    pub fn is_number(&self) -> bool {
        self.simple.as_ref().is_some_and(Simple::is_number)
    }

    /// A player's options, or `None` if the value is simple and its options have not been made yet.
    #[inline]
    pub fn stored_options(&self, player: Player) -> Option<&[Id]> {
        self.options.get().map(|options| &options[player as usize][..])
    }
}

impl Store {
    /// The store that all living values share. A new store is made if no value is alive.
    pub fn shared() -> Arc<Store> {
        static ALIVE: Mutex<Weak<Store>> = Mutex::new(Weak::new());
        let mut alive = ALIVE.lock().expect("no thread panics");
        alive.upgrade().unwrap_or_else(|| {
            let store = Arc::new(Store { nodes: boxcar::Vec::new(), index: Default::default() });
            store.simple(Simple::number(Dyadic::ZERO));
            *alive = Arc::downgrade(&store);
            store
        })
    }

    #[inline]
    pub fn node(&self, id: Id) -> &Node {
        &self.nodes[id.0 as usize]
    }

    pub fn options<'s>(&self, node: &'s Node, player: Player) -> &'s [Id] {
        let make = |player| {
            let simple = node.simple.as_ref().expect("any other value has its options");
            let mut options: Options = simple.options(player).into_iter().map(|it| self.simple(it)).collect();
            options.sort_unstable();
            options
        };
        &node.options.get_or_init(|| Player::BOTH.map(make))[player as usize]
    }

    /// The id of a simple value, which is added if it is new.
    pub fn simple(&self, simple: Simple) -> Id {
        let mut fingerprint = mix(mix(simple.ups.cast_unsigned()) ^ u64::from(simple.nimber));
        simple.number.words(|word| fingerprint = mix(fingerprint ^ word));
        let make = || Node {
            options: OnceLock::new(),
            stops: [simple.number.clone(), simple.number.clone()],
            birthday: simple.birthday(),
            fingerprint,
            length: simple.to_string().len() as u64,
            negative: OnceLock::new(),
            thermograph: OnceLock::new(),
            simple: Some(simple.clone()),
        };
        self.find_or_add(fingerprint, |node| node.simple.as_ref() == Some(&simple), make)
    }

    /// The id of the value with these options, which is added if it is new. The value must not be a number, and no
    /// option may be dominated or reversible.
    pub fn with_options(&self, mut options: [Options; 2]) -> Id {
        options.iter_mut().for_each(|own| own.sort_unstable());
        let simple = |own: &Options| -> Option<SmallVec<[&Simple; 4]>> {
            own.iter().map(|&option| self.node(option).simple.as_ref()).collect()
        };
        if let Some((left, right)) = simple(&options[0]).zip(simple(&options[1]))
            && let Some(simple) = Simple::with_options(&left, &right)
        {
            return self.simple(simple);
        }
        let is_same = |node: &Node| node.options.get() == Some(&options);
        self.find_or_add(self.fingerprint(&options), is_same, || self.draft(options.clone()))
    }

    /// A node, not yet stored, for a game that is not a number. The options need not be those of its canonical form.
    pub fn draft(&self, options: [Options; 2]) -> Node {
        let each = |player: usize| options[player].iter().map(|&option| self.node(option));
        let stops = [each(0).map(|option| &option.stops[1]).max(), each(1).map(|option| &option.stops[0]).min()];
        let last_born = each(0).chain(each(1)).map(|option| &option.birthday).max().expect("it has options");
        Node {
            simple: None,
            stops: stops.map(|stop| stop.expect("if a player has no option, the game is an integer").clone()),
            birthday: last_born + &Dyadic::ONE,
            fingerprint: self.fingerprint(&options),
            length: each(0)
                .chain(each(1))
                .fold(1, |length: u64, option| length.saturating_add(option.length).saturating_add(1)),
            negative: OnceLock::new(),
            thermograph: OnceLock::new(),
            options: options.into(),
        }
    }

    /// Calls `finish` on each value from `root` down that is not `done`, after all its options. `finish` must make
    /// `done` true of its value, and `done` must be true of every simple value from the beginning.
    pub fn upward<E>(
        &self,
        root: Id,
        done: impl Fn(&Node) -> bool,
        mut finish: impl FnMut(&Node) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut pending = vec![root];
        while let Some(node) = pending.last().map(|&id| self.node(id)) {
            let waiting = pending.len();
            if !done(node) {
                let options = Player::BOTH.into_iter().flat_map(|player| self.options(node, player));
                pending.extend(options.filter(|&&option| !done(self.node(option))));
                if pending.len() > waiting {
                    continue;
                }
                finish(node)?;
            }
            pending.pop();
        }
        Ok(())
    }

    fn fingerprint(&self, options: &[Options; 2]) -> u64 {
        let sum = |own: &Options| own.iter().fold(0, |sum: u64, &it| sum.wrapping_add(self.node(it).fingerprint));
        mix(mix(sum(&options[0])) ^ sum(&options[1]))
    }

    fn find_or_add(&self, fingerprint: u64, is_same: impl Fn(&Node) -> bool, make: impl FnOnce() -> Node) -> Id {
        let mut index = self.index[(fingerprint >> 40).to_usize() % SHARDS].lock().expect("no thread panics");
        let entry = index.entry(fingerprint, |&id| is_same(self.node(id)), |&id| self.node(id).fingerprint);
        // The id fits, because 2³² nodes would take about 900 GB.
        *entry.or_insert_with(|| Id(self.nodes.push(make()).narrow())).get()
    }
}

/// The finishing step of SplitMix64.
fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let word = (word ^ word >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ word >> 31
}
