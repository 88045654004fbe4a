//! A few things kept in memory under names that cannot be guessed.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Holds a fixed number of items. One more pushes out the one that was used longest ago.
pub struct Shelf<T> {
    capacity: usize,
    /// The most recently used is last.
    entries: Mutex<Vec<Entry<T>>>,
}

struct Entry<T> {
    id: String,
    item: Arc<T>,
    used: Instant,
}

/// Locks a value that stays sound even if a job panicked while it held the lock.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Shelf<T> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, entries: Mutex::default() }
    }

    /// Gives the item's id. It is random, so that other users of the machine cannot ask for it.
    pub fn put(&self, item: T) -> String {
        let mut random = [0; 16];
        getrandom::fill(&mut random).expect("the system has random numbers");
        let id = format!("{:032x}", u128::from_le_bytes(random));
        let mut entries = lock(&self.entries);
        if entries.len() == self.capacity {
            entries.remove(0);
        }
        entries.push(Entry { id: id.clone(), item: Arc::new(item), used: Instant::now() });
        id
    }

    pub fn get(&self, id: &str) -> Option<Arc<T>> {
        let mut entries = lock(&self.entries);
        let at = entries.iter().position(|entry| entry.id == id)?;
        let entry = entries.remove(at);
        let item = entry.item.clone();
        entries.push(Entry { used: Instant::now(), ..entry });
        Some(item)
    }

    pub fn remove(&self, id: &str) {
        lock(&self.entries).retain(|entry| entry.id != id);
    }

    pub fn drop_idle(&self, longest: Duration) {
        lock(&self.entries).retain(|entry| entry.used.elapsed() < longest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frees_the_least_used_and_the_idle() {
        let shelf = Shelf::new(2);
        let [first, second] = [1, 2].map(|item| shelf.put(item));
        shelf.get(&first);
        let third = shelf.put(3);
        shelf.drop_idle(Duration::from_secs(3600));
        let kept = [&first, &second, &third].map(|id| shelf.get(id).as_deref().copied());
        assert_eq!(kept, [Some(1), None, Some(3)]);
        shelf.drop_idle(Duration::ZERO);
        assert_eq!(shelf.get(&third), None);
    }
}
