//! Hints to the memory system. None changes any value.
#![allow(unsafe_code)]

use bytemuck::Pod;

/// A vector of zeros, in huge pages where it is large: first touching small pages costs more
/// than filling them.
pub fn zeroed<T: Pod>(length: usize) -> Vec<T> {
    let zeros: Vec<T> = bytemuck::zeroed_vec(length);
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = zeros.as_ptr().cast::<u8>();
        let skip = start.align_offset(HUGE_PAGE);
        let bytes = size_of_val(zeros.as_slice()).saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
        if bytes > 0 {
            // SAFETY: the range lies inside the vector, and this advice leaves its contents alone.
            unsafe { libc::madvise(start.add(skip).cast_mut().cast(), bytes, libc::MADV_HUGEPAGE) };
        }
    }
    zeros
}

/// Asks for the cache line that holds `value`.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn prefetch<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address is harmless.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(value.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// Asks for that line, and for other cores to give it up. Until they have, a write to it holds up
/// all later writes.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn prefetch_to_write<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: as above. The few processors that lack the instruction skip it.
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) value, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
