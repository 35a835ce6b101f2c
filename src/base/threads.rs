//! The threads that one piece of work may use: the caller's own, and a rayon pool that starts when it is first needed.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::diagnostic::Result;

const MAX_THREADS: usize = 256;

/// The calling thread and up to `size - 1` helper threads.
pub struct Team {
    size: usize,
    /// The pool of helpers, or `None` if the team has one thread or the system refuses to start any.
    helpers: OnceLock<Option<ThreadPool>>,
}

impl Team {
    pub fn new(size: usize) -> Team {
        Team { size: size.clamp(1, MAX_THREADS), helpers: OnceLock::new() }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Starts the pool on first use. Each time that the system refuses, it asks for half as many threads.
    fn helpers(&self) -> Option<&ThreadPool> {
        let counts = std::iter::successors(Some(self.size - 1), |count| Some(count / 2));
        let start = |count| ThreadPoolBuilder::new().num_threads(count).build().ok();
        self.helpers.get_or_init(|| counts.take_while(|&count| count > 0).find_map(start)).as_ref()
    }

    /// Runs `work` on each item in parallel, and gives the results in order. The first item runs on this thread. The
    /// items may also run one after another, so none may wait for an item that has not begun.
    pub fn on_each<Item: Send, T: Send>(
        &self,
        items: impl IntoIterator<Item = Item>,
        work: impl Fn(Item) -> T + Sync,
    ) -> Vec<T> {
        let mut jobs: Vec<(Option<Item>, Option<T>)> = items.into_iter().map(|item| (Some(item), None)).collect();
        let run = |(item, result): &mut (Option<Item>, Option<T>)| *result = item.take().map(&work);
        match (if jobs.len() > 1 { self.helpers() } else { None }, &mut jobs[..]) {
            (Some(helpers), [own, others @ ..]) => helpers.in_place_scope(|scope| {
                others.iter_mut().for_each(|job| scope.spawn(|_| run(job)));
                run(own);
            }),
            (_, all) => all.iter_mut().for_each(run),
        }
        jobs.into_iter().filter_map(|(_, result)| result).collect()
    }

    /// Runs two jobs, in parallel if the team has a second thread.
    pub fn join<A, B: Send>(&self, first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
        let Some(helpers) = self.helpers() else { return (first(), second()) };
        let mut of_second = None;
        let of_first = helpers.in_place_scope(|scope| {
            scope.spawn(|_| of_second = Some(second()));
            first()
        });
        (of_first, of_second.expect("the scope waits for its job"))
    }

    /// Runs `work` in parallel on `0..length`, in chunks of `chunk` indices. Each thread calls `state` once, and
    /// accumulates its results there. Gives the threads' states, or an error if a chunk fails.
    pub fn in_chunks<State: Send>(
        &self,
        length: usize,
        chunk: usize,
        state: impl Fn() -> State + Sync,
        work: impl Fn(&mut State, Range<usize>) -> Result<()> + Sync,
    ) -> Result<Vec<State>> {
        let next = AtomicUsize::new(0);
        let chunks = length.div_ceil(chunk);
        let states = self.on_each(0..chunks.clamp(1, self.size), |_| {
            let mut state = state();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= chunks {
                    return Ok(state);
                }
                work(&mut state, index * chunk..length.min((index + 1) * chunk))
                    .inspect_err(|_| next.store(chunks, Ordering::Relaxed))?;
            }
        });
        states.into_iter().collect()
    }
}
