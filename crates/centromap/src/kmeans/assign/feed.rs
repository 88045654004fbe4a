//! Rows in tiles, a run at a time: from a cache where they fit it, or else encoded afresh.

use std::ops::Range;

use centromap_kernels::Rows;
use centromap_kernels::screen::{Encoder, LANES, Lanes, Lines, Screen};

/// The tiles in a run: few enough to stay in the fastest cache between encoding and scoring.
pub(in crate::kmeans) fn tiles_per_run(screen: &Screen) -> usize {
    (256 / screen.words()).clamp(1, 32)
}

/// An empty cache for as many of `rows` rows as fit into `room` bytes, in whole runs.
pub(in crate::kmeans) fn cache_for(screen: &Screen, rows: usize, room: usize) -> Lines {
    let (tiles, run) = (rows.div_ceil(LANES), tiles_per_run(screen));
    let fitting = room / (screen.words() * size_of::<Lanes>());
    Lines::new(screen.words() * if fitting >= tiles { tiles } else { fitting / run * run })
}

/// One thread's means of getting tiles.
pub(in crate::kmeans) struct Feed<'a> {
    screen: &'a Screen,
    rows: Rows<'a>,
    /// The row at each place, or nothing where they are in their own order.
    order: &'a [u32],
    /// Made on first use, since cached tiles need none of it.
    encoding: Option<(Encoder<'a>, Lines)>,
}

impl<'a> Feed<'a> {
    pub fn new(screen: &'a Screen, rows: Rows<'a>, order: &'a [u32]) -> Self {
        Self { screen, rows, order, encoding: None }
    }

    /// The row at a place.
    pub fn row(&self, place: usize) -> u32 {
        self.order.get(place).copied().unwrap_or(place as u32)
    }

    /// Calls `visit` with each run of `places`, counted from their start, and its tiles. `cache`
    /// begins at the same place and may end early. Unless it is `filled`, it is filled now.
    pub fn for_each_run(
        &mut self,
        places: Range<usize>,
        cache: &mut [Lanes],
        filled: bool,
        mut visit: impl FnMut(Range<usize>, &[Lanes]),
    ) {
        let (screen, words) = (self.screen, self.screen.words());
        let mut start = 0;
        while start < places.len() {
            let kept = cache.get_mut(start / LANES * words..).filter(|kept| !kept.is_empty());
            let tiles = match &kept {
                Some(kept) if filled => kept.len() / words,
                _ => tiles_per_run(screen),
            };
            let run = start..places.len().min(start + tiles * LANES);
            let lines = run.len().div_ceil(LANES) * words;
            start = run.end;
            if let (Some(kept), true) = (&kept, filled) {
                visit(run, &kept[..lines]);
                continue;
            }
            let fresh = || (screen.encoder(), Lines::new(tiles_per_run(screen) * words));
            let (encoder, spare) = self.encoding.get_or_insert_with(fresh);
            let at = places.start + run.start..places.start + run.end;

            let tiles = &mut kept.unwrap_or(spare)[..lines];
            encoder.encode(&self.rows, self.order, at, tiles);
            visit(run, tiles);
        }
    }

    pub fn rows(&self) -> &Rows<'a> {
        &self.rows
    }
}
