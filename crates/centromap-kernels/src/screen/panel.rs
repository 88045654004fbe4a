//! Centroids in the form that tiles are scored against.

use super::margin::{Margin, Quick};
use super::{Code, LANES, Lines, MAX_CENTROIDS, Screen, Ticket};
use crate::Rows;

/// On narrower rows, a bound for each centroid saves less than its pass over the scores costs.
const EACH_FROM_COLUMNS: usize = 64;

/// Encoded centroids, one after another.
#[derive(Clone, Debug)]
pub struct Panel {
    pub(super) words: Vec<f32>,
    pub(super) tickets: Vec<Ticket>,
    pub(super) margin: Margin,
    pub(super) quick: Quick,
    /// Where most centroids are far shorter than the longest, the quick bound for each.
    pub(super) each_quick: Vec<Quick>,
}

impl Screen {
    /// Encodes row-major centroids.
    pub fn panel(&self, centroids: &[f64]) -> Panel {
        let (words, k) = (self.words_of(centroids), centroids.len() / self.columns);
        let sizes = || words.iter().step_by(self.words()).copied();
        let largest = sizes().fold(0.0, f32::max);
        let fits = sizes().all(f32::is_finite);
        let margin = if fits { Margin::new(self.code, self.columns) } else { Margin::ENDLESS };
        let quick = |size: f32| margin.quick(self.code, size.sqrt());
        let uneven = self.code == Code::Integer
            && self.columns >= EACH_FROM_COLUMNS
            && sizes().filter(|size| 64.0 * size < largest).count() > k / 2;
        let each_quick = if uneven { sizes().map(quick).collect() } else { Vec::new() };
        let tickets = (MAX_CENTROIDS..).take(k).collect();
        Panel { words, tickets, margin, quick: quick(largest), each_quick }
    }

    /// Encodes the centroids as tiles, and takes those apart again.
    fn words_of(&self, centroids: &[f64]) -> Vec<f32> {
        let rows = Rows::plain(centroids, self.columns);
        let mut words = Vec::with_capacity(rows.count() * self.words());
        let (mut encoder, mut tile) = (self.encoder(), Lines::new(self.words()));
        for first in (0..rows.count()).step_by(LANES) {
            let count = LANES.min(rows.count() - first);
            encoder.encode(&rows, &[], first..first + count, &mut tile);
            (0..count).for_each(|lane| words.extend(tile.iter().map(|word| word[lane])));
        }
        if self.code == Code::Integer {
            // A score needs −2 times the dot product.
            words.iter_mut().skip(1).step_by(self.words()).for_each(|step| *step *= -2.0);
        }
        words
    }
}
