//! The ten nearest rows so far.

const SLOTS: usize = 10;

/// Rows fill the slots in order. A later row then replaces the first of the farthest, and only if
/// it is strictly nearer. Whole-number data is full of ties, so matching Weka takes this very rule.
#[derive(Clone)]
pub(super) struct Nearest {
    distances: [f64; SLOTS],
    rows: [usize; SLOTS],
    farthest: usize,
    /// The distance that a row must stay below to get in.
    pub limit: f64,
}

impl Nearest {
    pub const EMPTY: Self = Self {
        distances: [f64::INFINITY; SLOTS],
        rows: [0; SLOTS],
        farthest: 0,
        limit: f64::INFINITY,
    };

    #[inline(always)]
    pub fn offer(&mut self, row: usize, distance: f64) {
        if distance < self.limit {
            self.distances[self.farthest] = distance;
            self.rows[self.farthest] = row;
            // Distances are not negative, so their bits sort as they do, and compare with no branch.
            let (mut farthest, mut limit) = (0, 0);
            for slot in 0..SLOTS {
                let bits = self.distances[slot].to_bits();
                farthest = std::hint::select_unpredictable(bits > limit, slot, farthest);
                limit = limit.max(bits);
            }
            (self.farthest, self.limit) = (farthest, f64::from_bits(limit));
        }
    }

    /// The rows that got in.
    pub fn rows(&self) -> &[usize] {
        &self.rows[..if self.limit.is_finite() { SLOTS } else { self.farthest }]
    }
}
