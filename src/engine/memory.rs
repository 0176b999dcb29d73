//! Getting large lists out of the system quickly, and their items into the cache early.

use std::mem::MaybeUninit;

const HUGE_PAGE: usize = 2 << 20;

/// An empty list with room for `capacity` items, on huge pages if it is large.
pub(super) fn list_with_room<T>(capacity: usize) -> Vec<T> {
    let mut list = Vec::with_capacity(capacity);
    advise(list.spare_capacity_mut(), Advice::HugePages);
    list
}

/// Gives `list` room for `capacity` items in all, without ever holding two whole copies of it.
#[cold]
pub(super) fn enlarge<T: Copy>(list: &mut Vec<T>, capacity: usize) {
    let mut old = std::mem::replace(list, list_with_room(capacity));
    // Only spare room can be given back, so the items leave from the end, and in reverse.
    old.reverse();
    while !old.is_empty() {
        let (start, len) = (
            old.len().saturating_sub(2 * HUGE_PAGE / size_of::<T>()),
            old.len(),
        );
        list.extend(old.drain(start..).rev());
        advise(
            &mut old.spare_capacity_mut()[..len - start],
            Advice::NotNeeded,
        );
    }
}

/// Frees a list, and has the system take its pages back.
pub(super) fn discard<T>(mut list: Vec<T>) {
    list.clear();
    shrink(&mut list);
}

/// Frees a list's spare room. An allocator may keep what is freed, which would break the memory cap
/// by up to three times, so the pages of a large list first go back to the system.
pub(super) fn shrink<T>(list: &mut Vec<T>) {
    advise(list.spare_capacity_mut(), Advice::NotNeeded);
    list.shrink_to_fit();
}

enum Advice {
    /// Linux hands out huge pages ten times as fast as small ones, but often only to those who ask.
    HugePages,
    NotNeeded,
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library has no madvise")]
fn advise<T>(room: &mut [MaybeUninit<T>], advice: Advice) {
    const LARGEST_SMALL_PAGE: usize = 64 << 10;
    let std::ops::Range { start, end } = room.as_mut_ptr_range();
    let first = start.addr().next_multiple_of(LARGEST_SMALL_PAGE);
    let last = end.addr() - end.addr() % LARGEST_SMALL_PAGE;
    if size_of_val(room) >= HUGE_PAGE / 2 {
        let advice = match advice {
            Advice::HugePages => libc::MADV_HUGEPAGE,
            Advice::NotNeeded => libc::MADV_DONTNEED,
        };
        // SAFETY: the range is whole pages inside `room`, which is borrowed exclusively and holds no
        // values. The most that either advice does to it is to change its contents.
        unsafe { libc::madvise(start.with_addr(first).cast(), last - first, advice) };
    }
}

#[cfg(not(target_os = "linux"))]
fn advise<T>(_: &mut [MaybeUninit<T>], _: Advice) {}

/// Starts loading `address` into the cache, so that several lookups can wait for memory together.
#[inline(always)]
pub(super) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_simd: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
            hint(sse2, address.cast());
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
