//! Tables of moves on named stones, against their definitions on plain sets: options, components, symmetries and the
//! counts of safe moves. A few stones are spread over a board of up to three words, where whole games would be slow.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;

use super::seeds;
use crate::base::budget::Budget;
use crate::base::mex::mex;
use crate::base::tuning::Tuning;
use crate::plan::{Role, StoneMove, set_bits};
use crate::solve::{Automorphisms, Components, MoveLists, MoveTable};
use crate::values::Player;

type Stones = BTreeSet<u16>;

/// A rule, with the slow twins of what a [`MoveTable`] does.
struct Rule {
    table: MoveTable,
    /// The stones that positions are drawn from.
    used: Vec<u16>,
    values: HashMap<Stones, u32>,
}

impl Rule {
    fn new(moves: impl IntoIterator<Item = StoneMove>, stones: usize, used: Vec<u16>) -> Rule {
        let moves = Vec::from_iter(BTreeSet::from_iter(moves));
        Rule { table: MoveTable::new(moves, stones, Tuning::default()), used, values: HashMap::new() }
    }

    /// The position after each move that applies. Without a player, all the moves count.
    fn options(&self, position: &Stones, player: Option<Player>) -> Vec<Stones> {
        let own = self.table.moves.iter().filter(|one| player.is_none() || one.player == player);
        own.filter_map(|one| after(one, position)).collect()
    }

    fn grundy(&mut self, position: &Stones) -> u32 {
        if !self.values.contains_key(position) {
            let values: Vec<u32> = self.options(position, None).iter().map(|option| self.grundy(option)).collect();
            self.values.insert(position.clone(), mex(values));
        }
        self.values[position]
    }

    /// Whether `player` wins by starting, if Left and Right also have these numbers of spare moves.
    fn wins(&self, position: &Stones, player: Player, spare: [i64; 2], known: &mut Known) -> bool {
        let state = (position.clone(), player as usize, spare);
        if let Some(&wins) = known.get(&state) {
            return wins;
        }
        let mut fewer = spare;
        fewer[player as usize] -= 1;
        let on_board = self.options(position, Some(player)).into_iter().map(|option| (option, spare));
        let mut all = on_board.chain((spare[player as usize] > 0).then(|| (position.clone(), fewer)));
        let wins = all.any(|(option, spare)| !self.wins(&option, player.opponent(), spare, known));
        known.insert(state, wins);
        wins
    }

    fn position(&self, rng: &mut Rng) -> Stones {
        self.used.iter().copied().filter(|_| rng.u8(..5) > 0).collect()
    }

    fn key(&self, position: &Stones) -> Vec<u64> {
        let mut key = vec![0; self.table.words];
        position.iter().for_each(|&stone| key[usize::from(stone) / 64] |= 1 << (stone % 64));
        key
    }
}

/// Who wins each position, with a player to move and each player's number of spare moves.
type Known = HashMap<(Stones, usize, [i64; 2]), bool>;

/// The position after a move, by the roles of its stones, or `None` if the move does not apply or changes nothing.
pub fn after(one: &StoneMove, position: &Stones) -> Option<Stones> {
    let mut after = position.clone();
    for (stone, role) in one.roles() {
        match (role, position.contains(&stone)) {
            (Role::Taken | Role::Kept, false) | (Role::Absent | Role::Added, true) => return None,
            (Role::Taken | Role::Cleared | Role::Flipped, true) => after.remove(&stone),
            (Role::Added | Role::Set | Role::Flipped, false) => after.insert(stone),
            _ => false,
        };
    }
    (after != *position).then_some(after)
}

pub fn stones_of(key: &[u64]) -> Stones {
    set_bits(key).map(|stone| stone as u16).collect()
}

fn one_move(roles: impl IntoIterator<Item = (u16, Role)>) -> StoneMove {
    StoneMove::with_roles(std::collections::BTreeMap::from_iter(roles))
}

/// A move that surely takes a stone, and gives up to two others one of these roles. It adds a stone only if it takes two.
fn random_move(used: &[u16], roles: &[Role], rng: &mut Rng) -> StoneMove {
    let mut stones = used.to_vec();
    rng.shuffle(&mut stones);
    let others: Vec<Role> = match rng.choice(roles) {
        Some(&adds @ (Role::Added | Role::Set)) => vec![Role::Taken, adds],
        _ => (0..rng.usize(..3)).map(|_| *rng.choice(&roles[..roles.len().min(4)]).unwrap()).collect(),
    };
    one_move(stones.into_iter().zip([Role::Taken].into_iter().chain(others)))
}

const ROLES: [Role; 6] = [Role::Taken, Role::Cleared, Role::Kept, Role::Absent, Role::Added, Role::Set];

/// Some of the stones of a board, ascending.
fn spread(count: usize, stones: usize, rng: &mut Rng) -> Vec<u16> {
    Vec::from_iter(Stones::from_iter(rng.choose_multiple(0..stones as u16, count)))
}

/// Random moves; or the moves of Arc Kayles or Node Kayles on a graph, perhaps with one move too many or too few.
fn random_rule(rng: &mut Rng) -> Rule {
    let count = rng.usize(7..12);
    let stones = rng.choice([count, count, 64, 128, 190]).unwrap();
    let used = spread(count, stones, rng);
    // With only a few differences between the ends of its edges, a graph is a lattice.
    let lengths = [1, rng.usize(2..4), rng.usize(3..6)];
    let pairs = (0..count).flat_map(|low| lengths.map(|length| (low, low + length))).filter(|pair| pair.1 < count);
    let edges: Vec<[u16; 2]> = pairs.filter(|_| rng.bool()).map(|(low, high)| [used[low], used[high]]).collect();
    let star = |&centre: &u16| {
        let near = edges.iter().filter(|edge| edge.contains(&centre)).flatten().map(|&stone| (stone, Role::Cleared));
        one_move(near.chain([(centre, Role::Taken)]))
    };
    let mut moves: Vec<StoneMove> = match rng.u8(..4) {
        0 => used.iter().map(star).collect(),
        1 => edges.iter().map(|edge| one_move(edge.map(|stone| (stone, Role::Taken)))).collect(),
        _ => {
            let roles = &ROLES[..rng.usize(1..=ROLES.len())];
            (0..rng.usize(4..9)).map(|_| random_move(&used, roles, rng)).collect()
        }
    };
    match rng.u8(..4) {
        0 => moves.push(random_move(&used, &ROLES[..4], rng)),
        1 => drop(moves.pop()),
        _ => {}
    }
    Rule::new(moves, stones, used)
}

#[test]
fn a_position_has_the_options_of_the_definition_and_is_the_sum_of_its_components() {
    for seed in seeds(500) {
        let rng = &mut Rng::with_seed(seed);
        let mut rule = random_rule(rng);
        for _ in 0..8 {
            let position = rule.position(rng);
            let key = rule.key(&position);
            let context = format!("seed {seed}, {position:?}");
            let mut keys = Vec::new();
            rule.table.options(None, &key, &mut Vec::new(), &mut keys, &Budget::unlimited()).unwrap();
            let options = BTreeSet::from_iter(keys.chunks(key.len()).map(stones_of));
            assert_eq!(options, BTreeSet::from_iter(rule.options(&position, None)), "{context}");
            let mut found = Components::default();
            rule.table.split(&key, &mut found);
            let parts = found.weights.iter().map(|&(_, at)| stones_of(&found.keys[at..at + key.len()]));
            assert_eq!(parts.fold(0, |sum, part| sum ^ rule.grundy(&part)), rule.grundy(&position), "{context}");
        }
    }
}

#[test]
fn where_a_table_has_a_graph_the_value_depends_only_on_the_induced_subgraph() {
    let mut graphs = 0;
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let mut rule = random_rule(rng);
        let Some(graph) = rule.table.graph.clone() else { continue };
        graphs += 1;
        // Stones in a random order often have the same matrix of edges as others.
        let mut values = HashMap::new();
        for _ in 0..200 {
            let mut stones = rule.used.clone();
            rng.shuffle(&mut stones);
            stones.truncate(rng.usize(1..5));
            let row = |&from: &u16| Vec::from_iter(stones.iter().map(|to| graph[usize::from(from)].contains(to)));
            let value = rule.grundy(&stones.iter().copied().collect());
            assert_eq!(*values.entry(Vec::from_iter(stones.iter().map(row))).or_insert(value), value, "seed {seed}");
        }
    }
    assert!(graphs > 20);
}

/// Domineering, or without players Cram, with positions in a small window of the board.
fn dominoes(has_players: bool, rng: &mut Rng) -> Rule {
    let (rows, columns) = rng.choice([(4, 4), (3, 5), (9, 9), (8, 10)]).unwrap();
    let cells = || (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)));
    let domino = |stone: u16, length: u16, player| {
        one_move([stone, stone + length].map(|end| (end, Role::Taken))).given_to(has_players.then_some(player))
    };
    let down = cells().filter(|cell| cell.0 + 1 < rows).map(|(r, c)| domino(r * columns + c, columns, Player::Left));
    let across = cells().filter(|cell| cell.1 + 1 < columns).map(|(r, c)| domino(r * columns + c, 1, Player::Right));
    let top = rng.u16(..=rows - 3);
    let left = rng.u16(..=columns - 4);
    let window = cells().filter(|(r, c)| (top..top + 3).contains(r) && (left..left + 4).contains(c));
    Rule::new(down.chain(across), usize::from(rows * columns), window.map(|(r, c)| r * columns + c).collect())
}

#[test]
fn the_image_of_a_position_under_a_symmetry_has_the_same_winner() {
    let budget = Budget::unlimited();
    let room = &mut Default::default();
    let mut largest_order = 0;
    for seed in seeds(20) {
        let rng = &mut Rng::with_seed(seed);
        let mut cram = dominoes(false, rng);
        let symmetries = Automorphisms::of(&cram.table, None, &budget);
        let domineering = dominoes(true, rng);
        let with_swaps = Automorphisms::with_swaps(&domineering.table, &budget);
        largest_order = largest_order.max(symmetries.order().min(with_swaps.order()));
        for _ in 0..10 {
            let position = cram.position(rng);
            let key = cram.key(&position);
            let images: Vec<Stones> = symmetries.images(&key, room).chunks(key.len()).map(stones_of).collect();
            assert_eq!(images.len() + 1, symmetries.order());
            for image in images {
                assert_eq!((image.len(), cram.grundy(&image)), (position.len(), cram.grundy(&position)), "seed {seed}");
            }

            let position = domineering.position(rng);
            for player in Player::BOTH {
                let mut key = domineering.key(&position);
                let turn = with_swaps.make_least_with_turn(&mut key, player, room);
                let wins = |position, player| domineering.wins(position, player, [0, 0], &mut Known::new());
                assert_eq!(wins(&stones_of(&key), turn), wins(&position, player), "seed {seed}");
            }
        }

        let corner = cram.key(&[0].into());
        let fixing = Automorphisms::of(&cram.table, Some(&corner), &budget);
        assert!(fixing.images(&corner, room).chunks(corner.len()).all(|image| image == corner), "seed {seed}");
    }
    // The search for symmetries may miss some. On a square it must at times find all, also those that exchange the players.
    assert_eq!(largest_order, 8);
}

/// With s safe moves against at most m, a player who moves second still wins if the opponent gets s − m spare moves.
#[test]
fn safe_moves_bound_the_value_of_a_position() {
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let stones = rng.choice([8, 64, 128]).unwrap();
        let used = spread(8, stones, rng);
        let mut moves: Vec<StoneMove> = (0..rng.usize(3..14)).map(|_| random_move(&used, &ROLES[..4], rng)).collect();
        // This one takes no stone for sure.
        moves.push(one_move([(used[0], Role::Kept), (used[3], Role::Cleared), (used[6], Role::Cleared)]));
        let rule = Rule::new(moves.into_iter().map(|one| one.given_to(rng.choice(Player::BOTH))), stones, used);
        let all = MoveLists::new(&rule.table).unwrap();
        let mut live = all.clone();
        let known = &mut Known::new();
        for _ in 0..4 {
            let position = rule.position(rng);
            let key = rule.key(&position);
            live.keep_live(&all, &key);
            let counts = live.count(&key);
            for player in Player::BOTH {
                let applies = |one: &&StoneMove| one.patches().iter().all(|&(word, patch)| patch.applies(key[word]));
                let open = rule.table.moves.iter().filter(|one| one.player == Some(player)).filter(applies).count();
                assert_eq!(all.count_open(&key)[player as usize].open, open as i64, "seed {seed}");
                let lead = counts[player as usize].safe - counts[player.opponent() as usize].most;
                let mut spare = [(-lead).max(0); 2];
                spare[player.opponent() as usize] = lead.max(0);
                assert!(!rule.wins(&position, player.opponent(), spare, known), "seed {seed}, {position:?}");
            }
        }
    }
}
