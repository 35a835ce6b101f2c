//! A move on named stones: "if these are present and those absent, change these".
//!
//! The move generator and the search for independent components both work on this one form.

use smallvec::SmallVec;

use super::term::States;
use crate::values::Player;

/// What a move requires of one word (64 stones) of A, and what it does to that word: B is `A & kept ^ flipped`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Patch {
    /// The stones that must be as in `present`.
    asked: u64,
    present: u64,
    /// The stones that are copied from A. The others are cleared.
    kept: u64,
    /// The stones that are inverted after that.
    flipped: u64,
}

/// A move on any number of stones, as one [`Patch`] for each word that it involves.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StoneMove {
    /// The patches, each with the index of its word, in ascending order of words.
    patches: SmallVec<[(usize, Patch); 1]>,
    /// In a partizan game, the player who may make the move.
    pub player: Option<Player>,
}

/// What a move has to do with one stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The stone must be present, and is removed.
    Taken,
    /// The stone must be present, and stays.
    Kept,
    /// The stone is removed if present.
    Cleared,
    /// The stone must be absent, and stays absent.
    Absent,
    /// The stone must be absent, and is added.
    Added,
    /// The stone is added if absent.
    Set,
    /// The stone is removed if present, and added if absent.
    Flipped,
}

impl Role {
    /// Whether the stone must be present in A.
    pub fn is_needed(self) -> bool {
        matches!(self, Role::Taken | Role::Kept)
    }

    pub(super) fn states(self) -> States {
        match self {
            Role::Taken => States::REMOVED,
            Role::Kept => States::KEPT,
            Role::Cleared => States::REMOVED | States::ABSENT,
            Role::Absent => States::ABSENT,
            Role::Added => States::ADDED,
            Role::Set => States::AFTER,
            Role::Flipped => States::CHANGED,
        }
    }
}

impl Patch {
    const UNTOUCHED: Patch = Patch { asked: 0, present: 0, kept: !0, flipped: 0 };

    #[inline]
    pub fn applies(self, word: u64) -> bool {
        word & self.asked == self.present
    }

    #[inline]
    pub fn apply(self, word: u64) -> u64 {
        word & self.kept ^ self.flipped
    }

    /// The stones that must be there.
    #[inline]
    pub fn needed(self) -> u64 {
        self.present
    }

    /// The stones that must not be there.
    pub fn barred(self) -> u64 {
        self.asked & !self.present
    }

    /// The stones that the patch tests or may change.
    #[inline]
    pub fn involved(self) -> u64 {
        self.asked | self.may_change()
    }

    /// The stones that change whenever the patch applies.
    pub fn surely_changes(self) -> u64 {
        self.flipped & self.kept | self.asked & !self.kept
    }

    /// The stones that the patch changes in at least one position.
    #[inline]
    pub fn may_change(self) -> u64 {
        self.flipped | !self.kept
    }

    /// The stones that the patch adds in at least one position.
    #[inline]
    pub fn may_add(self) -> u64 {
        self.flipped
    }

    /// The stones in the mask `among` that the patch involves, each with its role. `word` is the index of the patch's
    /// word.
    #[inline]
    pub fn roles(self, word: usize, among: u64) -> impl Iterator<Item = (u16, Role)> {
        bits_of(self.involved() & among).map(move |bit| {
            let role = match (self.present >> bit & 1, self.kept >> bit & 1) {
                (1, 0) => Role::Taken,
                (1, _) => Role::Kept,
                (_, 0) if self.flipped >> bit & 1 == 0 => Role::Cleared,
                (_, 0) if self.asked >> bit & 1 == 1 => Role::Added,
                (_, 0) => Role::Set,
                _ if self.flipped >> bit & 1 == 1 => Role::Flipped,
                _ => Role::Absent,
            };
            (u16::try_from(64 * word + bit).expect("a board has at most 4096 stones"), role)
        })
    }

    /// Makes the patch test and change one stone as `states` says.
    fn allow(&mut self, bit: usize, states: States) {
        assert!(states != States::NONE && !states.is_open(), "a stone of a move has a state, and A decides it");
        let may_be_present = states.meets(States::BEFORE);
        let may_be_absent = states.meets(!States::BEFORE);
        self.asked |= u64::from(may_be_present != may_be_absent) << bit;
        self.present |= u64::from(!may_be_absent) << bit;
        let goes = states.meets(States::REMOVED);
        let comes = states.meets(States::ADDED);
        self.kept &= !(u64::from(goes != comes) << bit);
        self.flipped |= u64::from(comes) << bit;
    }
}

impl StoneMove {
    /// The move that allows each stone just the given states. The stones must ascend, and for each of them A must
    /// decide B.
    pub(super) fn of(stones: impl IntoIterator<Item = (usize, States)>) -> StoneMove {
        let mut patches = SmallVec::<[(usize, Patch); 1]>::new();
        for (stone, states) in stones.into_iter().filter(|(_, states)| *states != States::UNCHANGED) {
            if patches.last().is_none_or(|last| last.0 != stone / 64) {
                patches.push((stone / 64, Patch::UNTOUCHED));
            }
            patches.last_mut().expect("there is one for this word").1.allow(stone % 64, states);
        }
        StoneMove { patches, player: None }
    }

    /// The move that gives each stone its role. The stones must ascend.
    pub fn with_roles(roles: impl IntoIterator<Item = (u16, Role)>) -> StoneMove {
        StoneMove::of(roles.into_iter().map(|(stone, role)| (stone.into(), role.states())))
    }

    pub fn given_to(self, player: Option<Player>) -> StoneMove {
        StoneMove { player, ..self }
    }

    #[inline]
    pub fn patches(&self) -> &[(usize, Patch)] {
        &self.patches
    }

    /// The patch for one word. If the move does not involve that word, the patch leaves it as it is.
    pub fn patch(&self, word: usize) -> Patch {
        self.patches.iter().find(|patch| patch.0 == word).map_or(Patch::UNTOUCHED, |patch| patch.1)
    }

    /// The stones that the move involves, ascending, each with its role.
    pub fn roles(&self) -> impl Iterator<Item = (u16, Role)> {
        self.patches.iter().flat_map(|&(word, patch)| patch.roles(word, !0))
    }

    /// How many stones the move involves.
    pub fn size(&self) -> usize {
        self.patches.iter().map(|(_, patch)| patch.involved().count_ones() as usize).sum()
    }

    /// The first stone among those that `bits` picks from each patch, or `None` if it picks no stone.
    pub fn first_stone(&self, bits: impl Fn(Patch) -> u64) -> Option<usize> {
        self.patches.iter().find_map(|&(word, patch)| Some(64 * word + bits_of(bits(patch)).next()?))
    }

    /// True only if the two moves never lead from one position to the same option.
    pub fn differs_from(&self, other: &StoneMove) -> bool {
        let one_way = |a: &StoneMove, b: &StoneMove| {
            a.patches.iter().any(|&(word, own)| {
                let theirs = b.patch(word);
                let contradictions = own.asked & theirs.asked & (own.present ^ theirs.present);
                own.surely_changes() & !theirs.may_change() | contradictions != 0
            })
        };
        one_way(self, other) || one_way(other, self)
    }

    /// The stones that the move changes, as a mask for each word index, or `None` if that depends on the position.
    pub fn exact_change(&self) -> Option<Vec<(usize, u64)>> {
        let changed = self.patches.iter().filter(|(_, patch)| patch.may_change() != 0);
        changed
            .map(|&(word, patch)| (patch.may_change() == patch.surely_changes()).then_some((word, patch.may_change())))
            .collect()
    }
}

/// The indices of the bits that are set, ascending.
pub fn set_bits(words: &[u64]) -> impl Iterator<Item = usize> + '_ {
    words.iter().enumerate().flat_map(|(at, &word)| bits_of(word).map(move |bit| 64 * at + bit))
}

#[inline]
fn bits_of(word: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}
