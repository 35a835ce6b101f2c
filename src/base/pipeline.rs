//! Runs a stream of jobs on several threads, and gives the results in order. If the system refuses a thread, the other
//! threads do its share.
//!
//! The workers block while they wait for jobs, so they have threads of their own and not those of a pool.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

/// The most jobs that may have been put in without their results being taken.
const WINDOW: usize = 1024;
/// How long to sleep before blocking on a result that is not ready.
const WAIT_DELAY: Duration = Duration::from_millis(2);

/// Jobs go in, are done on several threads, and come out in the order in which they went in.
pub struct Pipeline<'a, Job, Done> {
    work: &'a (dyn Fn(Job) -> Done + Sync),
    /// The channel to the workers, or `None` if there are no workers and [`Pipeline::put`] does each job itself.
    queue: Option<mpsc::Sender<(Job, SyncSender<Done>)>>,
    pending: VecDeque<Receiver<Done>>,
}

impl<Job: Send, Done: Send> Pipeline<'_, Job, Done> {
    /// Starts workers that apply `work` to each job, and calls `feed` with the pipeline. Every job that `feed` puts in
    /// is finished before this returns.
    pub fn run<T>(
        threads: usize,
        work: impl Fn(Job) -> Done + Sync,
        feed: impl FnOnce(&mut Pipeline<Job, Done>) -> T,
    ) -> T {
        let (queue, jobs) = mpsc::channel::<(Job, SyncSender<Done>)>();
        let jobs = Mutex::new(jobs);
        let next = || jobs.lock().expect("no thread panics").recv();
        let serve = || {
            while let Ok((job, result)) = next() {
                // The receiver may have been dropped, if `feed` has returned early.
                result.send(work(job)).ok();
            }
        };
        thread::scope(|scope| {
            let wanted = if threads > 1 { threads } else { 0 };
            let workers = (0..wanted).map_while(|_| thread::Builder::new().spawn_scoped(scope, serve).ok()).count();
            let queue = (workers > 0).then_some(queue);
            feed(&mut Pipeline { work: &work, queue, pending: VecDeque::new() })
        })
    }

    pub fn put(&mut self, job: Job) {
        let (result, awaited) = mpsc::sync_channel(1);
        match &self.queue {
            Some(queue) => queue.send((job, result)).ok(),
            None => result.send((self.work)(job)).ok(),
        };
        self.pending.push_back(awaited);
    }

    /// Whether a result must be taken before another job is put in.
    pub fn is_full(&self) -> bool {
        self.pending.len() >= WINDOW
    }

    /// The oldest job's result, or `None` if that job is not finished or no job is pending.
    pub fn ready(&mut self) -> Option<Done> {
        let done = self.pending.front()?.try_recv().ok()?;
        self.pending.pop_front();
        Some(done)
    }

    /// Waits for the oldest job's result, or gives `None` if no job is pending.
    pub fn wait(&mut self) -> Option<Done> {
        let awaited = self.pending.pop_front()?;
        let done = awaited.try_recv().or_else(|_| {
            // Sleeping lets several short jobs finish. To be woken for each would cost more than the jobs.
            thread::sleep(WAIT_DELAY);
            awaited.recv()
        });
        Some(done.expect("no thread panics"))
    }
}
