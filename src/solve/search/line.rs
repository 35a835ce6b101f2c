//! One thread's search. It asks *questions* of the form "does this part have the value n?", which is whether part + ∗n
//! is lost, and stops at the first winning move (Lemoine and Viennot). Whatever an option shows about a part's value is
//! kept, so that later questions are often answered at once (Beling and Rogalski).

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::fast::FixedState;

use super::entry::TableEntry;
use super::recorder::Recorder;
use super::table::TranspositionTable;
use super::{Parts, Play, Shared};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::solve::cycle::cycle_error;
use crate::solve::keys::hash;

/// The question that asks for a part's exact value.
pub const ANY: u32 = u32::MAX;
/// Few options have a value above this, so a question about such a value is answered by settling the smaller values
/// first. Without this bound, Node Kayles on 3 × 21 takes six times as long.
const LARGEST_COMMON: u32 = 3;
/// How many moves are made between two checks of the budget, and of what other threads have found.
const POLL: usize = 256;

/// The line of play being searched. It lives on the heap, for it can be 10⁷ moves long.
#[derive(Clone)]
pub struct Line<P> {
    pub parts: P,
    table: TranspositionTable,
    words: usize,
    /// The keys of the parts of all the options along the line.
    keys: Vec<u64>,
    /// What is known of the part with each key.
    known: Vec<TableEntry>,
    options: Vec<Choice>,
    frames: Vec<Frame>,
    /// The key of each frame with the frame's index, to detect cycles; or `None` if play is known to end.
    depths: Option<HashMap<Box<[u64]>, usize, FixedState>>,
    scratch: Vec<u64>,
    /// The search is abandoned after this many more moves.
    pub fuel: u64,
    unpolled: usize,
    /// How many moves this search has made, plus a few for each position.
    work: u64,
    recorder: Option<Recorder>,
}

/// An option, as the sum of some parts.
#[derive(Clone)]
struct Choice {
    /// The indices of its parts in `keys`. The largest part is last.
    parts: Range<usize>,
    /// A guess at the work of solving the option. Cheaper options are tried first.
    cost: u64,
    stage: Stage,
}

/// What has been done to the keys of an option. Many options are never looked at, so each step waits until it is
/// needed.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Split,
    Oriented,
    Standard,
}

/// A part on the line of play, with the question that is being asked of it.
#[derive(Clone)]
struct Frame {
    part: usize,
    question: u32,
    /// The value that is now looked for among the options.
    sought: u32,
    /// Set once no option has the value `question`. The part's own value is then at most `question`.
    is_at_most_question: bool,
    first_part: usize,
    first_option: usize,
    next_option: usize,
    /// The options from this index on have been deferred once, because another thread was working on them.
    first_deferred: usize,
    /// The line's work when the frame was opened.
    work_before: u64,
}

/// What is known of whether an option has some value.
enum Status {
    Known,
    /// The part with this index must first be asked this question.
    Open(usize, u32),
}

impl<P: Parts> Line<P> {
    pub fn new(mut parts: P) -> Self {
        let words = parts.words();
        Self {
            depths: parts.space().may_cycle().then(HashMap::default),
            parts,
            table: TranspositionTable::new(words),
            words,
            keys: Vec::new(),
            known: Vec::new(),
            options: Vec::new(),
            frames: Vec::new(),
            scratch: Vec::new(),
            fuel: u64::MAX,
            unpolled: 0,
            work: 0,
            recorder: None,
        }
    }

    pub fn has_checkpoint(&self) -> bool {
        self.recorder.is_some()
    }

    /// Puts the recorder's facts in the table, and from now on adds to them.
    pub fn go_on_from(&mut self, recorder: Recorder, budget: &Budget) -> Result<()> {
        recorder.recall(budget, |position, known| {
            if self.parts.space().covers(&position) && known != TableEntry::default() {
                let mut key = self.parts.space().key(&position);
                self.parts.orient(&mut key);
                self.parts.standardise(&mut key, budget);
                self.table.update(&key, budget, |entry| known.and(TableEntry::from_word(entry)).word());
            }
        })?;
        self.recorder = Some(recorder);
        Ok(())
    }

    fn key(&self, part: usize) -> &[u64] {
        &self.keys[part * self.words..][..self.words]
    }

    /// Adds to what is known of a part whatever the table has.
    #[inline]
    fn recall(&mut self, part: usize) {
        self.known[part] = self.known[part].and(TableEntry::from_word(self.table.get(self.key(part))));
    }

    /// Searches a part until `question` is answered, and gives what is then known of the part. Gives `None` if the fuel
    /// runs out, or another thread finishes first.
    pub fn ask(&mut self, key: &[u64], question: u32, shared: &Shared, budget: &Budget) -> Result<Option<TableEntry>> {
        self.keys = key.to_vec();
        self.known = vec![TableEntry::default()];
        self.parts.orient(&mut self.keys);
        self.parts.standardise(&mut self.keys, budget);
        self.recall(0);
        self.options.clear();
        self.frames.clear();
        self.depths.iter_mut().for_each(HashMap::clear);
        if self.known[0].is(question).is_none() {
            self.enter(0, question, shared, budget)?;
        }
        while !self.frames.is_empty() {
            if self.fuel == 0 || shared.is_done.load(Relaxed) {
                return Ok(None);
            }
            self.step(shared, budget)?;
        }
        Ok(Some(self.known[0]))
    }

    /// Does one step of the work on the last part of the line.
    fn step(&mut self, shared: &Shared, budget: &Budget) -> Result<()> {
        let top = self.frames.len() - 1;
        let Frame { part, question, sought, is_at_most_question, first_option, next_option, first_deferred, .. } =
            self.frames[top];
        let own = self.known[part];
        if own.is(question).is_some() {
            self.leave(shared, budget);
        } else if is_at_most_question && own.floor() == question {
            self.known[part] = TableEntry::exactly(question);
        } else if next_option == self.options.len() && sought == own.floor() {
            self.known[part] = TableEntry::exactly(sought);
        } else if next_option == self.options.len() || own.is(sought).is_some() {
            let frame = &mut self.frames[top];
            frame.is_at_most_question |= sought == question;
            frame.sought = own.floor();
            frame.next_option = first_option;
            frame.first_deferred = self.options.len();
        } else {
            self.standardise(next_option, budget);
            match self.status(next_option, sought) {
                Status::Known => {
                    self.learn(part, next_option);
                    self.frames[top].next_option += 1;
                }
                Status::Open(inner, asked)
                    if next_option < first_deferred && shared.is_busy(self.mark(inner, asked)) =>
                {
                    self.options[next_option..].rotate_left(1);
                    self.frames[top].first_deferred -= 1;
                }
                Status::Open(inner, asked) => self.enter(inner, asked, shared, budget)?,
            }
        }
        Ok(())
    }

    /// Whether it is known if an option has this value, or which question must be asked first. The table is read again
    /// before a question is called open.
    fn status(&mut self, option: usize, value: u32) -> Status {
        let parts = self.options[option].parts.clone();
        let mut rest = value;
        for part in parts.clone() {
            let question = if part + 1 == parts.end { rest } else { ANY };
            if self.known[part].is(question).is_none() {
                self.recall(part);
            }
            match self.known[part].is(question) {
                None => return Status::Open(part, question),
                Some(_) => rest ^= self.known[part].floor(),
            }
        }
        Status::Known
    }

    /// If the exact value of `option` is known, records that `part` has an option with that value.
    fn learn(&mut self, part: usize, option: usize) {
        let mut parts = self.known[self.options[option].parts.clone()].iter();
        if let Some(value) = parts.try_fold(0, |sum, known| Some(sum ^ known.value()?)) {
            self.known[part] = self.known[part].with_option(value);
        }
    }

    /// A hash of a part and a question, by which other threads see that the question is being worked on.
    fn mark(&self, part: usize, question: u32) -> u64 {
        hash(self.key(part)) ^ u64::from(question)
    }

    /// Puts a part on the line, with its options.
    fn enter(&mut self, part: usize, question: u32, shared: &Shared, budget: &Budget) -> Result<()> {
        let words = self.words;
        let first_part = self.known.len();
        let first_option = self.options.len();
        let own_key = |part: usize| &self.keys[part * words..][..words];
        if let Some(depth) =
            self.depths.as_mut().and_then(|depths| depths.insert(own_key(part).into(), self.frames.len()))
        {
            let cycle = self.frames[depth..].iter().map(|frame| own_key(frame.part));
            return Err(cycle_error(self.parts.space(), cycle, budget));
        }
        let mut options = std::mem::take(&mut self.scratch);
        options.clear();
        self.parts.options(&self.keys[part * words..][..words], &mut options, budget)?;
        let count = options.len() / words;
        if count == 0 {
            self.known[part] = TableEntry::exactly((shared.play == Play::Misere).into());
        }
        budget.grow(&mut self.options, count)?;
        for option in options.chunks_exact(words) {
            let from = self.known.len();
            budget.grow(&mut self.keys, 2 * words)?;
            budget.grow(&mut self.known, 2)?;
            let cost = self.parts.split(option, &mut self.keys);
            self.known.resize(self.keys.len() / words, TableEntry::default());
            self.options.push(Choice { parts: from..self.known.len(), cost, stage: Stage::Split });
        }
        self.scratch = options;
        self.options[first_option..].sort_by_key(|option| option.cost);
        self.look_up_options(part, question, first_option..self.options.len(), budget);
        // A search for the value asked about may settle the question alone, if some option is likely to have it.
        let own = self.known[part];
        let is_near = question <= LARGEST_COMMON && question as usize <= count;
        let sought = if is_near { question } else { own.floor() };
        budget.grow(&mut self.frames, 1)?;
        let next_option = first_option;
        let first_deferred = self.options.len();
        self.frames.push(Frame {
            part,
            question,
            sought,
            is_at_most_question: false,
            first_part,
            first_option,
            next_option,
            first_deferred,
            work_before: self.work,
        });
        self.work += 4 + count as u64;
        shared.set_busy(self.mark(part, question), true);
        self.fuel = self.fuel.saturating_sub(4 + count as u64);
        self.unpolled += 1 + count;
        if self.unpolled > POLL.max(self.frames.len()) {
            self.catch_up(shared, budget);
            budget.advance(std::mem::take(&mut self.unpolled) as u64)?;
        }
        Ok(())
    }

    /// Looks up a part's options in the table until one answers the question, and sorts the most promising first.
    fn look_up_options(&mut self, part: usize, question: u32, options: Range<usize>, budget: &Budget) {
        // Each option is looked up some steps after it is first touched, so that its slots have time to reach the
        // cache.
        options.clone().take(3).for_each(|option| self.orient(option));
        for option in options.clone() {
            self.orient(option + 3);
            (option..options.end.min(option + 2)).for_each(|option| self.standardise(option, budget));
            self.options[option].parts.clone().for_each(|inner| self.recall(inner));
            self.learn(part, option);
            if self.known[part].is(question).is_some() {
                break;
            }
            // The more values an option is known not to have, the sooner it is decided.
            let Choice { parts, cost, .. } = &mut self.options[option];
            for _ in 0..self.known[parts.clone()].last().map_or(0, |largest| largest.excluded().min(4)) {
                *cost = *cost - *cost / 6;
            }
        }
        self.options[options].sort_by_key(|option| option.cost);
    }

    /// Drops from the line the first question that another thread has answered meanwhile, and all the questions after
    /// it.
    fn catch_up(&mut self, shared: &Shared, budget: &Budget) {
        let answered = (0..self.frames.len()).find(|&depth| {
            let Frame { part, question, .. } = self.frames[depth];
            self.recall(part);
            self.known[part].is(question).is_some()
        });
        while answered.is_some_and(|depth| depth < self.frames.len()) {
            self.leave(shared, budget);
        }
    }

    #[inline]
    fn orient(&mut self, option: usize) {
        if let Some(Choice { parts, stage: stage @ Stage::Split, .. }) = self.options.get_mut(option) {
            *stage = Stage::Oriented;
            for key in self.keys[parts.start * self.words..parts.end * self.words].chunks_exact_mut(self.words) {
                self.parts.orient(key);
            }
        }
    }

    #[inline]
    fn standardise(&mut self, option: usize, budget: &Budget) {
        self.orient(option);
        let Choice { parts, stage, .. } = &mut self.options[option];
        if std::mem::replace(stage, Stage::Standard) != Stage::Standard {
            for key in self.keys[parts.start * self.words..parts.end * self.words].chunks_exact_mut(self.words) {
                self.parts.standardise(key, budget);
                self.table.prefetch(key);
            }
        }
    }

    /// Takes the last part off the line, and stores what has been learnt of it.
    fn leave(&mut self, shared: &Shared, budget: &Budget) {
        let Frame { part, question, first_part, first_option, work_before, .. } =
            self.frames.pop().expect("a frame is open");
        let key = &self.keys[part * self.words..][..self.words];
        let known = self.known[part];
        self.depths.as_mut().map(|depths| depths.remove(key));
        if known != TableEntry::default() {
            self.table.update(key, budget, |entry| known.and(TableEntry::from_word(entry)).word());
            let work = self.work - work_before;
            if let Some(recorder) = self.recorder.as_ref().filter(|recorder| recorder.wants(work)) {
                recorder.record(&self.parts.space().position(key), known, work, budget);
            }
        }
        shared.set_busy(self.mark(part, question), false);
        self.keys.truncate(first_part * self.words);
        self.known.truncate(first_part);
        self.options.truncate(first_option);
    }
}
