//! Getting large lists from the system quickly and back to it, and their items into the cache early.

const HUGE_PAGE: usize = 2 << 20;

/// An empty list with room for `capacity` items, on huge pages if it is large.
pub(crate) fn list_with_room<T>(capacity: usize) -> Vec<T> {
    let list = Vec::with_capacity(capacity);
    pages::ask_for_huge(&list);
    list
}

/// Gives `list` room for `capacity` items in all, without ever holding two whole copies of it.
#[cold]
pub(crate) fn enlarge<T>(list: &mut Vec<T>, capacity: usize) {
    // An allocator moves a very large block without copying it, unless it is unusually aligned.
    if size_of_val(&list[..]) > 16 * HUGE_PAGE && align_of::<T>() <= 16 {
        list.reserve_exact(capacity - list.len());
        return pages::ask_for_huge(list);
    }
    // Only spare room can be given back, so the items leave from the end, and in reverse.
    let mut old = std::mem::replace(list, list_with_room(capacity));
    old.reverse();
    while !old.is_empty() {
        let piece = old.len().min(2 * HUGE_PAGE / size_of::<T>());
        pages::ask_for_all(&mut list.spare_capacity_mut()[..piece]);
        list.extend(old.drain(old.len() - piece..).rev());
        pages::give_back(&mut old.spare_capacity_mut()[..piece]);
    }
}

/// Adds default items until there are `len`, for which it must have room. Most of the time goes into
/// the system's clearing of new pages, so up to `threads` threads take a huge page or more each.
pub(crate) fn lengthen<T: Default + Send>(list: &mut Vec<T>, len: usize, threads: usize) {
    let more = len - list.len();
    let threads = threads.min(more * size_of::<T>() / HUGE_PAGE);
    if threads > 1 {
        // Only rayon's own iterators fill a list from several threads without `unsafe`.
        #[cfg(feature = "threads")]
        {
            use rayon::prelude::*;
            let places = (0..more).into_par_iter().with_min_len(more / threads);
            list.par_extend(places.map(|_| T::default()));
        }
    } else {
        pages::ask_for_all(&mut list.spare_capacity_mut()[..more]);
    }
    list.resize_with(len, T::default);
}

/// Frees a list's spare room. An allocator may keep what is freed, which was measured to take peak
/// memory to three times the cap, so the pages of a large list first go back to the system.
pub(crate) fn shrink<T>(list: &mut Vec<T>) {
    pages::give_back(list.spare_capacity_mut());
    list.shrink_to_fit();
}

/// Frees a whole list, as [`shrink`] does.
pub(crate) fn discard<T>(mut list: Vec<T>) {
    list.clear();
    shrink(&mut list);
}

/// Advice to the system. If it is refused, that costs only time or memory.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library has no madvise")]
mod pages {
    use std::mem::MaybeUninit;

    use super::HUGE_PAGE;

    /// Linux hands out huge pages ten times as fast as small ones, but often only to those who ask.
    pub fn ask_for_huge<T>(list: &Vec<T>) {
        let bytes = list.capacity() * size_of::<T>();
        if bytes >= HUGE_PAGE {
            // Advice for only part of a mapping would split it, and then it could not be moved.
            let into_page = list.as_ptr().addr() % 4096;
            let start = list.as_ptr().cast_mut().wrapping_byte_sub(into_page);
            // SAFETY: this advice changes neither the contents of memory nor the access to it.
            unsafe { libc::madvise(start.cast(), into_page + bytes, libc::MADV_HUGEPAGE) };
        }
    }

    /// Asks for the pages of `room`, which is about to be filled. One call costs less than three faults.
    pub fn ask_for_all<T>(room: &mut [MaybeUninit<T>]) {
        if size_of_val(room) >= 3 * 4096 {
            let into_page = room.as_ptr().addr() % 4096;
            let start = room.as_mut_ptr().wrapping_byte_sub(into_page);
            let bytes = into_page + size_of_val(room);
            // SAFETY: this advice changes neither the contents of memory nor the access to it.
            unsafe { libc::madvise(start.cast(), bytes, libc::MADV_POPULATE_WRITE) };
        }
    }

    pub fn give_back<T>(room: &mut [MaybeUninit<T>]) {
        const LARGEST_SMALL_PAGE: usize = 64 << 10;
        if size_of_val(room) >= HUGE_PAGE / 2 {
            let std::ops::Range { start, end } = room.as_mut_ptr_range();
            let first = start.addr().next_multiple_of(LARGEST_SMALL_PAGE);
            let bytes = end.addr() - end.addr() % LARGEST_SMALL_PAGE - first;
            // SAFETY: this may change the contents of the range, which is whole pages inside `room`.
            // That is borrowed exclusively, and holds no values.
            unsafe { libc::madvise(start.with_addr(first).cast(), bytes, libc::MADV_DONTNEED) };
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod pages {
    pub fn ask_for_huge<T>(_: &[T]) {}
    pub fn ask_for_all<T>(_: &mut [T]) {}
    pub fn give_back<T>(_: &mut [T]) {}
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
