//! Getting large lists out of the system quickly, and their items into the cache early.

const HUGE_PAGE: usize = 2 << 20;

/// An empty list with room for `capacity` items, on huge pages if it is large.
pub(super) fn list_with_room<T>(capacity: usize) -> Vec<T> {
    let list = Vec::with_capacity(capacity);
    ask_for_huge_pages(&list);
    list
}

/// Gives `list` room for `capacity` items in all, on huge pages if it is large.
#[cold]
pub(super) fn enlarge<T: Copy>(list: &mut Vec<T>, capacity: usize) {
    // The allocator moves a large block without copying, unless it is unusually aligned.
    if size_of_val(&list[..]) > 8 * HUGE_PAGE && align_of::<T>() <= 16 {
        list.reserve_exact(capacity - list.len());
        ask_for_huge_pages(list);
    } else {
        let mut larger = list_with_room(capacity);
        larger.extend_from_slice(list);
        *list = larger;
    }
}

/// Linux hands out huge pages ten times as fast as small ones, but often only to those who ask.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library has no madvise")]
fn ask_for_huge_pages<T>(list: &Vec<T>) {
    const PAGE: usize = 4096;
    let bytes = list.capacity() * size_of::<T>();
    if bytes >= HUGE_PAGE {
        let into_page = list.as_ptr().addr() % PAGE;
        let start = list.as_ptr().cast_mut().wrapping_byte_sub(into_page);
        // SAFETY: this advice changes neither the contents of memory nor the access to it, whatever
        // the range. If the system refuses it, the list stays on small pages.
        unsafe { libc::madvise(start.cast(), into_page + bytes, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages<T>(_: &Vec<T>) {}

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
