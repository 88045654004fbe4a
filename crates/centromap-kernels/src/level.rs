//! The choice of instruction set.

use std::cell::Cell;
use std::sync::LazyLock;

pub use fearless_simd::Level;

/// The best level, unless `CENTROMAP_SIMD` names a lower one that this processor has.
static CHOSEN: LazyLock<Level> = LazyLock::new(|| {
    let wanted = std::env::var("CENTROMAP_SIMD").unwrap_or_default();
    let named = available().into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&wanted));
    named.map_or_else(Level::new, |(_, level)| level)
});

thread_local! {
    static HELD: Cell<Option<Level>> = const { Cell::new(None) };
}

/// The level that kernels use on this thread.
#[inline]
pub fn current() -> Level {
    HELD.get().unwrap_or_else(|| *CHOSEN)
}

/// Holds this thread to one level, so that a test can compare several in one process.
pub fn hold_thread_to(level: Level) {
    HELD.set(Some(level));
}

/// Every level that this processor has, by name, the best first.
pub fn available() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let levels = [
        ("avx512", best.as_avx512().map(Level::Avx512)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
        ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
        ("sse2", best.as_sse2().map(Level::Sse2)),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let levels = [("native", Some(best))];
    levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}
