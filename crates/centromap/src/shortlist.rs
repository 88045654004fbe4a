//! The best few of many items, in one pass.

/// The few items with the lowest keys, in rising order. The earlier offer wins a tie.
#[derive(Clone)]
pub(crate) struct Shortlist<T> {
    entries: Vec<(f64, T)>,
    capacity: usize,
    /// The key that an offer has to beat.
    bar: f64,
}

impl<T> Shortlist<T> {
    pub fn new(capacity: usize) -> Self {
        Self { entries: Vec::with_capacity(capacity + 1), capacity, bar: f64::INFINITY }
    }

    #[inline]
    pub fn offer(&mut self, key: f64, item: T) {
        if key < self.bar {
            let at = self.entries.partition_point(|entry| entry.0 <= key);
            self.entries.insert(at, (key, item));
            self.entries.truncate(self.capacity);
            if self.entries.len() == self.capacity {
                self.bar = self.entries.last().map_or(f64::NEG_INFINITY, |entry| entry.0);
            }
        }
    }

    pub fn into_items(self) -> Vec<T> {
        self.entries.into_iter().map(|(_, item)| item).collect()
    }
}
