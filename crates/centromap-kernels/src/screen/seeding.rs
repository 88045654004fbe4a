//! Weighing candidate seeds for k-means++.

use fearless_simd::{f32x16, prelude::*};

use super::{LANES, Lanes, Panel, Scratch, Screen};

/// What one candidate seed would gain, lane by lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trial(Lanes);

impl Trial {
    /// Roughly the fall in the weighted sum of squared distances, in the screen's units.
    pub fn gain(&self) -> f64 {
        self.0.iter().copied().map(f64::from).sum()
    }
}

impl Screen {
    /// Adds a tile's rows to the trial of each seed in `panel`. `rows` holds their distances to the
    /// seeds so far, and their weights. Sets `nearer` to the rows that each seed may come nearer to.
    pub fn try_seeds(
        &self,
        tile: &[Lanes],
        panel: &Panel,
        rows: &[Lanes; 2],
        trials: &mut [Trial],
        nearer: &mut [u16],
        scratch: &mut Scratch,
    ) {
        self.score(tile, panel, &panel.tickets, &mut scratch.scores, &mut [0.0; LANES]);
        with_simd!(simd => {
            let margins = self.margin.of(simd, self.code, tile);
            let distance = f32x16::load_array_ref(simd, &rows[0]);
            let weight = f32x16::load_array_ref(simd, &rows[1]);
            let threshold = margins.threshold(distance);
            for ((scores, trial), nearer) in scratch.scores.iter().zip(trials).zip(nearer) {
                let scores = f32x16::load_array_ref(simd, scores);
                *nearer = scores.simd_le(threshold).to_bitmask() as u16;
                let square = if margins.squared { (scores + margins.offset).max(0.0) } else { scores * scores };
                let gain = (distance * distance - square).max(0.0) * weight;
                (f32x16::load_array_ref(simd, &trial.0) + gain).store_array(&mut trial.0);
            }
        });
    }
}
