//! Allocating, growing and freeing large vectors with advice to the operating system, and
//! prefetching.

use std::sync::{Mutex, PoisonError};

use super::address_space::has_room_for;
use super::budget::{Budget, Halt};

const HUGE_PAGE: usize = 2 << 20;

/// An empty vector with `capacity`, on huge pages if it is large.
pub(crate) fn large_vec_with_capacity<T>(capacity: usize) -> Vec<T> {
    let list = Vec::with_capacity(capacity);
    pages::request_huge(&list);
    list
}

/// Like [`large_vec_with_capacity`], but fails if the system has no memory for it.
pub(crate) fn try_large_vec_with_capacity<T>(capacity: usize) -> Result<Vec<T>, Halt> {
    let mut list = Vec::new();
    try_reserve(&mut list, capacity)?;
    Ok(list)
}

/// Reallocates `list` with a total of `capacity` items, on huge pages if it is large.
fn try_reserve<T>(list: &mut Vec<T>, capacity: usize) -> Result<(), Halt> {
    let more_bytes = (capacity - list.capacity()).saturating_mul(size_of::<T>());
    if !has_room_for(more_bytes) || list.try_reserve_exact(capacity - list.len()).is_err() {
        return Err(Halt::ALLOCATION_FAILED);
    }
    pages::request_huge(list);
    Ok(())
}

/// Grows the capacity of `list` to `wanted` items if address space is plentiful, and otherwise to as
/// few as `needed`. Fails if the system has no memory even for that.
#[cold]
pub(crate) fn try_enlarge<T>(list: &mut Vec<T>, needed: usize, wanted: usize) -> Result<(), Halt> {
    let mut capacity = wanted.max(needed);
    loop {
        // Capacity that may never be used gets at most a quarter of the free address space.
        if capacity == needed || has_room_for(capacity.saturating_mul(4 * size_of::<T>())) {
            let outcome = move_to_capacity(list, capacity);
            if outcome.is_ok() || capacity == needed {
                return outcome;
            }
        }
        capacity = needed.max(capacity / 2);
    }
}

/// Grows `list` to a total of `capacity` items, for a caller that cannot fail.
#[cold]
pub(crate) fn enlarge<T>(list: &mut Vec<T>, capacity: usize) {
    if move_to_capacity(list, capacity).is_err() {
        list.reserve_exact(capacity - list.len());
    }
}

/// Gives `list` a larger `capacity`, without ever holding two whole copies of it.
fn move_to_capacity<T>(list: &mut Vec<T>, capacity: usize) -> Result<(), Halt> {
    // Allocators grow a very large allocation by remapping its pages, with no copy, unless it is
    // unusually aligned.
    if size_of_val(&list[..]) > 16 * HUGE_PAGE && align_of::<T>() <= 16 {
        return try_reserve(list, capacity);
    }
    // Only the pages of a vector's spare capacity can be released. So the old vector is reversed,
    // and then drained from its end, one chunk at a time.
    let mut old = std::mem::replace(list, try_large_vec_with_capacity(capacity)?);
    old.reverse();
    while !old.is_empty() {
        let chunk = old.len().min(2 * HUGE_PAGE / size_of::<T>());
        pages::populate(&mut list.spare_capacity_mut()[..chunk]);
        list.extend(old.drain(old.len() - chunk..).rev());
        pages::release(&mut old.spare_capacity_mut()[..chunk]);
    }
    Ok(())
}

/// Appends default items until `list` has `len`, which must be within its capacity. Most of the
/// time goes into the system's zeroing of new pages, so up to `threads` threads each fill at least
/// one huge page. Having them only fault the pages in, for one thread to fill, needs no `unsafe` but
/// was measured to take twice as long on two threads.
#[expect(
    unsafe_code,
    reason = "a vector cannot be appended to by several threads"
)]
pub(crate) fn lengthen<T: Default + Send>(list: &mut Vec<T>, len: usize, threads: usize) {
    let more = len - list.len();
    let spare = &mut list.spare_capacity_mut()[..more];
    let threads = threads.min(size_of_val(spare) / HUGE_PAGE);
    if threads <= 1 {
        pages::populate(spare);
        return list.resize_with(len, T::default);
    }
    let chunks = Mutex::new(spare.chunks_mut(more.div_ceil(threads)));
    run_on_each_thread(threads, &|| {
        let chunk = chunks.lock().unwrap_or_else(PoisonError::into_inner).next();
        for item in chunk.unwrap_or_default() {
            item.write(T::default());
        }
    });
    // SAFETY: the `more` items after the old length make at most `threads` chunks, and each of the
    // `threads` calls has initialised the next chunk. If one had panicked, this would not be reached.
    unsafe { list.set_len(len) };
}

/// Calls `work` exactly `threads` times, in parallel.
fn run_on_each_thread(threads: usize, work: &(dyn Fn() + Sync)) {
    Budget::unlimited(|budget| {
        budget.share(threads, |_, _| {
            work();
            Ok::<(), Halt>(())
        })
    });
}

/// Frees the spare capacity of `list`. An allocator may keep freed memory, which was measured to
/// raise peak memory to three times the cap, so the pages of a large vector are first returned to
/// the system.
pub(crate) fn shrink<T>(list: &mut Vec<T>) {
    pages::release(list.spare_capacity_mut());
    list.shrink_to_fit();
}

/// Frees a whole vector, and returns its pages to the system as [`shrink`] does.
pub(crate) fn discard<T>(mut list: Vec<T>) {
    list.clear();
    shrink(&mut list);
}

/// Calls of `madvise`. Their failures are ignored, since they cost only time or memory.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library has no madvise")]
mod pages {
    use std::mem::MaybeUninit;

    use super::HUGE_PAGE;

    /// The size of an ordinary page, to which `madvise` needs its address aligned. It is 4 KiB on
    /// x86-64, but may be 16 or 64 KiB elsewhere.
    fn page_size() -> usize {
        // SAFETY: this only reads a constant of the system.
        unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
    }

    /// Requests huge pages. Linux supplies them ten times as fast as small pages, but is often
    /// configured to do so only on request.
    pub fn request_huge<T>(list: &Vec<T>) {
        let bytes = list.capacity() * size_of::<T>();
        if bytes >= HUGE_PAGE {
            // Advice for only part of a mapping would split the mapping, and the allocator could
            // then no longer remap it.
            let into_page = list.as_ptr().addr() % page_size();
            let start = list.as_ptr().cast_mut().wrapping_byte_sub(into_page);
            // SAFETY: this advice changes neither the contents of memory nor the access to it.
            unsafe { libc::madvise(start.cast(), into_page + bytes, libc::MADV_HUGEPAGE) };
        }
    }

    /// Faults in the pages of `spare`, which is about to be filled. One system call costs less than
    /// three page faults.
    pub fn populate<T>(spare: &mut [MaybeUninit<T>]) {
        if size_of_val(spare) >= 3 * page_size() {
            let into_page = spare.as_ptr().addr() % page_size();
            let start = spare.as_mut_ptr().wrapping_byte_sub(into_page);
            let bytes = into_page + size_of_val(spare);
            // SAFETY: this advice changes neither the contents of memory nor the access to it.
            unsafe { libc::madvise(start.cast(), bytes, libc::MADV_POPULATE_WRITE) };
        }
    }

    /// Returns the whole pages inside `spare` to the system, if it is large.
    pub fn release<T>(spare: &mut [MaybeUninit<T>]) {
        if size_of_val(spare) >= HUGE_PAGE / 2 {
            let (std::ops::Range { start, end }, page) = (spare.as_mut_ptr_range(), page_size());
            let first = start.addr().next_multiple_of(page);
            let bytes = (end.addr() - end.addr() % page).saturating_sub(first);
            // SAFETY: this may change the contents of the range, which is whole pages inside `spare`.
            // `spare` is borrowed exclusively, and holds no values.
            unsafe { libc::madvise(start.with_addr(first).cast(), bytes, libc::MADV_DONTNEED) };
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod pages {
    pub fn request_huge<T>(_: &[T]) {}
    pub fn populate<T>(_: &mut [T]) {}
    pub fn release<T>(_: &mut [T]) {}
}

/// Starts loading `address` into the cache, so that several lookups can wait for memory together.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "the standard library has no portable prefetch")]
    // SAFETY: every x86-64 processor has this instruction, which is only a hint and reads nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

#[test]
fn a_large_list_keeps_its_items_as_it_grows_and_shrinks() {
    let (mut list, count) = (Vec::new(), 5_000_000);
    for capacity in [1000, count / 3, count] {
        enlarge(&mut list, capacity);
        list.extend(list.len()..capacity);
    }
    enlarge(&mut list, count + 1);
    list.truncate(count / 2);
    shrink(&mut list);
    assert!(list.into_iter().eq(0..count / 2));
}

#[test]
fn several_threads_lengthen_a_list_with_default_items() {
    for threads in [1, 2, 3] {
        let mut list = vec![7_u64; HUGE_PAGE / 2 + 1];
        list.truncate(5);
        lengthen(&mut list, HUGE_PAGE / 2 + 1, threads);
        assert_eq!((list.len(), list.iter().sum()), (HUGE_PAGE / 2 + 1, 35_u64));
    }
}

#[test]
fn a_list_settles_for_less_capacity_or_stays_as_it_was() {
    let (mut list, impossible) = (vec![1_u64, 2, 3], usize::MAX / 4);
    let outcome = try_enlarge(&mut list, impossible, impossible);
    assert_eq!(outcome, Err(Halt::ALLOCATION_FAILED));
    try_enlarge(&mut list, 1000, impossible).unwrap();
    assert!(list == [1, 2, 3] && list.capacity() >= 1000);
}
