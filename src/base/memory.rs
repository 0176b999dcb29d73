//! Allocating, growing and freeing large vectors with advice to the operating system, and
//! prefetching.

const HUGE_PAGE: usize = 2 << 20;

/// An empty vector with `capacity`, on huge pages if it is large.
pub(crate) fn large_vec_with_capacity<T>(capacity: usize) -> Vec<T> {
    let list = Vec::with_capacity(capacity);
    pages::request_huge(&list);
    list
}

/// Grows `list` to a total of `capacity` items, without ever holding two whole copies of it.
#[cold]
pub(crate) fn enlarge<T>(list: &mut Vec<T>, capacity: usize) {
    // Allocators grow a very large allocation by remapping its pages, with no copy, unless it is
    // unusually aligned.
    if size_of_val(&list[..]) > 16 * HUGE_PAGE && align_of::<T>() <= 16 {
        list.reserve_exact(capacity - list.len());
        return pages::request_huge(list);
    }
    // Only the pages of a vector's spare capacity can be released. So the old vector is reversed,
    // and then drained from its end, one chunk at a time.
    let mut old = std::mem::replace(list, large_vec_with_capacity(capacity));
    old.reverse();
    while !old.is_empty() {
        let chunk = old.len().min(2 * HUGE_PAGE / size_of::<T>());
        pages::populate(&mut list.spare_capacity_mut()[..chunk]);
        list.extend(old.drain(old.len() - chunk..).rev());
        pages::release(&mut old.spare_capacity_mut()[..chunk]);
    }
}

/// Appends default items until `list` has `len`, which must be within its capacity. Most of the
/// time goes into the system's zeroing of new pages, so up to `threads` threads each fill at least
/// one huge page.
pub(crate) fn lengthen<T: Default + Send>(list: &mut Vec<T>, len: usize, threads: usize) {
    let more = len - list.len();
    let threads = threads.min(more * size_of::<T>() / HUGE_PAGE);
    if threads > 1 {
        // Only rayon's own iterators fill a list from several threads without `unsafe`.
        #[cfg(feature = "threads")]
        {
            use rayon::prelude::*;
            let indices = (0..more).into_par_iter().with_min_len(more / threads);
            list.par_extend(indices.map(|_| T::default()));
        }
    } else {
        pages::populate(&mut list.spare_capacity_mut()[..more]);
    }
    list.resize_with(len, T::default);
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

    /// Requests huge pages. Linux supplies them ten times as fast as small pages, but is often
    /// configured to do so only on request.
    pub fn request_huge<T>(list: &Vec<T>) {
        let bytes = list.capacity() * size_of::<T>();
        if bytes >= HUGE_PAGE {
            // Advice for only part of a mapping would split the mapping, and the allocator could
            // then no longer remap it.
            let into_page = list.as_ptr().addr() % 4096;
            let start = list.as_ptr().cast_mut().wrapping_byte_sub(into_page);
            // SAFETY: this advice changes neither the contents of memory nor the access to it.
            unsafe { libc::madvise(start.cast(), into_page + bytes, libc::MADV_HUGEPAGE) };
        }
    }

    /// Faults in the pages of `spare`, which is about to be filled. One system call costs less than
    /// three page faults.
    pub fn populate<T>(spare: &mut [MaybeUninit<T>]) {
        if size_of_val(spare) >= 3 * 4096 {
            let into_page = spare.as_ptr().addr() % 4096;
            let start = spare.as_mut_ptr().wrapping_byte_sub(into_page);
            let bytes = into_page + size_of_val(spare);
            // SAFETY: this advice changes neither the contents of memory nor the access to it.
            unsafe { libc::madvise(start.cast(), bytes, libc::MADV_POPULATE_WRITE) };
        }
    }

    /// Returns the whole pages inside `spare` to the system, if it is large.
    pub fn release<T>(spare: &mut [MaybeUninit<T>]) {
        const MAX_SMALL_PAGE: usize = 64 << 10;
        if size_of_val(spare) >= HUGE_PAGE / 2 {
            let std::ops::Range { start, end } = spare.as_mut_ptr_range();
            let first = start.addr().next_multiple_of(MAX_SMALL_PAGE);
            let bytes = end.addr() - end.addr() % MAX_SMALL_PAGE - first;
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
