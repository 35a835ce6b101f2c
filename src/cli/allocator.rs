//! The system's allocator, with a count of the bytes in use. The limits read that count, and stop work before an
//! allocation can fail.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering};

/// A thread updates the shared count only once its own change has reached this many bytes. If every allocation updated
/// it, as with the crate `cap`, two threads would spend a sixth of a family's time on that.
const FLUSH_THRESHOLD: isize = 1 << 14;

static IN_USE: AtomicIsize = AtomicIsize::new(0);

thread_local! {
    static UNCOUNTED: Cell<isize> = const { Cell::new(0) };
}

/// The counting allocator. It reports changes in the bytes in use to the function that it holds, which must not
/// allocate.
pub struct Counting(pub fn(isize));

pub fn count_in_process(bytes: isize) {
    IN_USE.fetch_add(bytes, Ordering::Relaxed);
}

/// The bytes that [`count_in_process`] has been told of.
pub fn memory_in_use() -> usize {
    IN_USE.load(Ordering::Relaxed).try_into().unwrap_or(0)
}

impl Counting {
    #[inline]
    fn count(&self, bytes: isize) {
        let own = UNCOUNTED.get() + bytes;
        UNCOUNTED.set(own);
        if own.abs() >= FLUSH_THRESHOLD {
            self.flush();
        }
    }

    /// Passes on the change that this thread has held back.
    #[cold]
    pub fn flush(&self) {
        (self.0)(UNCOUNTED.take());
    }

    /// Counts `bytes` unless the allocation has failed, and gives `block` back.
    #[inline]
    fn counted(&self, block: *mut u8, bytes: isize) -> *mut u8 {
        self.count(if block.is_null() { 0 } else { bytes });
        block
    }
}

// SAFETY: each call goes to the system's allocator as it is. Counting allocates nothing, and a size is at most
// `isize::MAX`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.counted(unsafe { System.alloc(layout) }, layout.size().cast_signed())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        self.counted(unsafe { System.alloc_zeroed(layout) }, layout.size().cast_signed())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        self.counted(unsafe { System.realloc(block, layout, size) }, size.cast_signed() - layout.size().cast_signed())
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        self.count(-layout.size().cast_signed());
        unsafe { System.dealloc(block, layout) }
    }
}
