//! Weighing candidate seeds for k-means++.

use fearless_simd::{f32x16, prelude::*};

use super::score::score;
use super::{Code, Lanes, Panel, Scratch, Screen, with_code};
use crate::Metric;

/// What one candidate seed would gain, lane by lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trial(Lanes);

impl Trial {
    /// Roughly the fall in the weighted sum of squared distances, in the screen's units.
    pub fn gain(&self) -> f64 {
        self.0.iter().copied().map(f64::from).sum()
    }
}

/// How the rows of one tile stand to the seeds chosen so far.
#[derive(Clone, Copy, Debug)]
pub struct Seeded {
    /// The distance to the nearest seed, as [`Screen::at_least`] gives it.
    pub distances: Lanes,
    /// The rows' weights, at most 1.
    pub weights: Lanes,
}

impl Screen {
    /// Adds the rows of `tiles` to the trial of each seed in `panel`. `nearer` gets, for each tile
    /// and seed, a bit for each row that the seed may come nearer to.
    pub fn try_seeds(
        &self,
        tiles: &[Lanes],
        panel: &Panel,
        seeded: &[Seeded],
        trials: &mut [Trial],
        nearer: &mut [u16],
        scratch: &mut Scratch,
    ) {
        let (tiles, nearer) =
            (tiles.chunks_exact(self.words()), nearer.chunks_exact_mut(trials.len()));
        with_simd!(simd => with_code!(self.code, code => {
            for ((tile, seeded), nearer) in tiles.zip(seeded).zip(nearer) {
                let mut lowest = f32x16::splat(simd, 0.0);
                score(code, tile, panel, &panel.tickets, &mut scratch.scores, &mut lowest);
                let margins = panel.margin.of(simd, code, tile);
                let distance = f32x16::load_array_ref(simd, &seeded.distances);
                let threshold = margins.threshold(distance);
                for ((scores, trial), nearer) in scratch.scores.iter().zip(&mut *trials).zip(nearer) {
                    let scores = f32x16::load_array_ref(simd, scores);
                    *nearer = scores.simd_le(threshold).to_bitmask() as u16;
                    let cost = (scores + margins.offset).max(0.0);
                    let square = if margins.squared { cost } else { cost * cost };
                    let weights = f32x16::load_array_ref(simd, &seeded.weights);
                    let gain = (distance * distance - square).max(0.0) * weights;
                    (f32x16::load_array_ref(simd, &trial.0) + gain).store_array(&mut trial.0);
                }
            }
        }));
    }
}
