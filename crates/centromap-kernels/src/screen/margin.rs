//! The error of a score, and its proof.
//!
//! Let x and c be a row and a centroid after centring and scaling, x̃ and c̃ what their codes stand
//! for, D = |x − c| and D̃ = |x̃ − c̃|, all in the metric's own norm. There are d columns, and
//! u = 2⁻²⁴ is the rounding of f32.
//!
//! 1. **Encoding.** |x − x̃| ≤ ε|x̃| + τ, and the same for c. Rounding to f32 gives ε = 2u. Integer
//!    code also rounds each column by at most 0.51 steps, where |x| is about 32,000 steps long and
//!    |x̃| from 31,500 to 32,500, which adds 0.51√d / 31,500. τ = 2⁻⁴⁰ covers all underflow: squares
//!    that vanish, and vectors too short to be given their own step. Fixed code instead has
//!    ε = 0, and τ = 0.505 steps in each column: half a step, and 4u of at most 16,383 steps.
//! 2. **The centroid's length drops out.** |c̃| ≤ |x̃| + D̃, so by the triangle inequality
//!    |D − D̃| ≤ εD̃ + 2ε|x̃| + 2τ.
//! 3. **Arithmetic.** A float score is D̃, or its square, within a factor 1 ± (d + 3)u. A fixed one
//!    is an exact count of steps, rounded twice. An integer score is |x̃|² + |c̃|² − 2x̃·c̃. Its dot
//!    products are exact, and the few roundings that follow come to under
//!    12u(|x̃|² + |c̃|²) ≤ 36u|x̃|² + 24uD̃².
//!
//! So, with `root` the square root for squared costs and nothing otherwise,
//!
//! ```text
//! (1 − ρ) root(score − A) − B  ≤  D  ≤  (1 + ρ) root(score + A) + B
//! ```
//!
//! where A = 36u|x̃|² in integer code and 0 otherwise, B = 2ε|x̃| + 2τ, and ρ = ε + (d + 3)u + 12u.
//! The constants below are larger by enough to cover the rounding of these bounds themselves, and
//! that of the f64 costs, which is 2²⁹ times smaller. A centroid whose lower bound exceeds
//! another's upper bound therefore has a strictly higher f64 cost. A row that overflows its code
//! has a bound of NaN or infinity, which rules out nothing.
//!
//! **Short centroids.** In wide, noisy data the centroids lie near the centre, and a row's own
//! encoding error moves all its distances alike. Integer scores are stored without |x̃|², so they
//! stand for |c|² − 2x·c. If no c̃ is longer than C, and B′ is B for a row of length C, expanding
//! that with step 1 shows a score to be within BC + B′(|x̃| + C + B + B′) + 12u(|x̃|² + C²) of it.
//! Scores more than twice that apart are in their true order. That test is tried first. Where the
//! centroids differ much in length, each score gets the error for its own C instead.
//!
//! **Without a root.** For squared float scores, (a + b)² ≤ (1 + δ)a² + (1 + 1/δ)b² turns the
//! threshold for the lowest score into one that is linear in it and in |x̃|². That too is tried first.

use fearless_simd::{f32x16, prelude::*};

use super::quantise::FIXED_STEP;
use super::{Code, Lanes};
use crate::Metric;

const ROUNDING: f32 = f32::EPSILON / 2.0;
/// 2τ, doubled.
const UNDERFLOW: f32 = 4.0 / (1u64 << 40) as f32;

/// δ.
const SPLIT: f32 = 1.0 / 32_768.0;

/// No vector in integer code is longer than this many of its steps.
const MOST_STEPS: f32 = 32_500.0;

/// The constants of the bound for one code and width.
#[derive(Clone, Copy, Debug)]
pub(super) struct Margin {
    /// ρ.
    relative: f32,
    /// B is this for each unit of a row's length, and `floor`.
    per_length: f32,
    floor: f32,
}

impl Margin {
    /// Rules out nothing: for centroids that overflow their code.
    pub const ENDLESS: Self =
        Self { relative: 0.0, per_length: f32::INFINITY, floor: f32::INFINITY };

    pub fn new(code: Code, columns: usize) -> Self {
        let columns = columns as f32;
        let (encoding, arithmetic) = match code {
            Code::Integer => (0.51 * columns.sqrt() / 31_500.0 + 2.0 * ROUNDING, 0.0),
            Code::Fixed(_) => (0.0, 0.0),
            Code::Float(_) => (2.0 * ROUNDING, 1.1 * (columns + 3.0) * ROUNDING),
        };
        let floor = match code {
            Code::Fixed(Metric::Chebyshev) => 1.02 * FIXED_STEP,
            Code::Fixed(_) => 1.02 * FIXED_STEP * columns,
            _ => UNDERFLOW,
        };
        Self {
            relative: encoding + arithmetic + 32.0 * ROUNDING,
            per_length: 2.2 * encoding,
            floor,
        }
    }

    /// The quick bound for squared costs. In integer code, no centroid may be longer than `longest`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn quick(self, code: Code, longest: f32) -> Quick {
        if code != Code::Integer {
            let (grown, spread) = ((1.0 + 3.0 * self.relative).powi(2), 4.1 / SPLIT);
            return Quick {
                per_score: (1.0 + 2.0 * SPLIT) * grown * grown,
                per_size: grown * spread * self.per_length * self.per_length,
                per_length: 0.0,
                fixed: grown * spread * self.floor * self.floor,
            };
        }
        let centroid_error = longest * self.per_length + self.floor;
        let reach = longest + centroid_error;
        Quick {
            per_score: 1.0,
            per_size: 48.0 * ROUNDING,
            per_length: self.per_length * reach + centroid_error,
            fixed: (self.floor + centroid_error) * reach + longest * longest * (48.0 * ROUNDING),
        }
    }

    /// The bound for the rows of `tile`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn of<S: Simd>(self, simd: S, code: Code, tile: &[Lanes]) -> RowMargins<S> {
        let size = f32x16::load_array_ref(simd, &tile[0]);
        let zero = f32x16::splat(simd, 0.0);
        let squared = code.metric() == Metric::Squared;
        let length = match code {
            Code::Integer => f32x16::load_array_ref(simd, &tile[1]) * MOST_STEPS,
            _ if squared => size.sqrt(),
            _ => size,
        };
        RowMargins {
            squared,
            integer: code == Code::Integer,
            margin: self,
            size,
            length,
            offset: if code == Code::Integer { size } else { zero },
            in_cost: if code == Code::Integer { size * (48.0 * ROUNDING) } else { zero },
            in_distance: length * self.per_length + self.floor,
        }
    }
}

/// A bound that needs no square root. A score's error is linear in the row's size and length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quick {
    per_score: f32,
    per_size: f32,
    per_length: f32,
    fixed: f32,
}

/// The bound for sixteen rows.
pub(super) struct RowMargins<S: Simd> {
    pub squared: bool,
    integer: bool,
    margin: Margin,
    size: f32x16<S>,
    length: f32x16<S>,
    /// Integer scores are stored without |x̃|², which is the same for every centroid.
    pub offset: f32x16<S>,
    /// A.
    in_cost: f32x16<S>,
    /// B.
    in_distance: f32x16<S>,
}

impl<S: Simd> RowMargins<S> {
    /// ρ.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn relative(&self) -> f32 {
        self.margin.relative
    }

    /// The most that the true distance can be, given a stored score.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn upper(&self, score: f32x16<S>) -> f32x16<S> {
        let cost = score + self.offset + self.in_cost;
        let length = if self.squared { cost.sqrt() } else { cost };
        length * (1.0 + self.margin.relative) + self.in_distance
    }

    /// V = (distance + B) / (1 − ρ), rounded up: past it, root(score − A) proves a larger distance.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn reach(&self, distance: f32x16<S>) -> f32x16<S> {
        (distance + self.in_distance) * (1.0 + 2.0 * self.margin.relative)
    }

    /// The most that a score can be off, beside its share of `per_score`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn error(&self, quick: Quick) -> f32x16<S> {
        let fixed = f32x16::splat(self.size.token(), quick.fixed);
        let rest =
            if self.integer { self.length.mul_add_precise(quick.per_length, fixed) } else { fixed };
        self.size.mul_add_precise(quick.per_size, rest)
    }

    /// The stored score above which a centroid is farther than one that has `score`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn quick_threshold(&self, score: f32x16<S>, quick: Quick) -> f32x16<S> {
        score.mul_add_precise(quick.per_score, self.error(quick) * 2.0)
    }

    /// The stored score above which the true distance exceeds `distance`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn threshold(&self, distance: f32x16<S>) -> f32x16<S> {
        let reach = self.reach(distance);
        (if self.squared { reach * reach } else { reach }) + self.in_cost - self.offset
    }
}
