//! Storage for tiles and scores.

use std::ops::{Deref, DerefMut};

use super::{LANES, Lanes};

/// A zeroed slice of [`Lanes`], each on a cache line of its own.
#[derive(Debug)]
pub struct Lines {
    /// Over-allocated rather than aligned, since only plain allocations get zero pages for free.
    values: Vec<f32>,
    start: usize,
}

impl Lines {
    /// `count` lines of zeros.
    pub fn new(count: usize) -> Self {
        let values: Vec<f32> = crate::zeroed(count * LANES + LANES - 1);
        Self { start: values.as_ptr().align_offset(size_of::<Lanes>()).min(LANES - 1), values }
    }
}

impl Deref for Lines {
    type Target = [Lanes];

    #[cfg_attr(not(unoptimised), inline(always))]
    fn deref(&self) -> &[Lanes] {
        self.values[self.start..].as_chunks().0
    }
}

impl DerefMut for Lines {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn deref_mut(&mut self) -> &mut [Lanes] {
        self.values[self.start..].as_chunks_mut().0
    }
}
