//! Screening: cheap distances that prove which centroids cannot be a row's nearest.
//!
//! Sixteen rows make a *tile*, stored with one row in each SIMD lane. A tile is scored against
//! any list of centroids, in 16-bit integers or in f32. `margin.rs` bounds the error of a score,
//! which rules out every centroid that scores clearly above the lowest. Mostly one is left.

mod encode;
mod frame;
mod label;
mod lines;
mod margin;
mod panel;
mod quantise;
mod rivals;
mod score;
mod seeding;
mod slack;
mod source;

pub use encode::Encoder;
pub use label::{Goal, Scratch};
pub use lines::Lines;
pub use panel::Panel;
pub use seeding::{Seeded, Trial};
pub use slack::{Bounds, Slack};

use crate::Metric;

/// The rows in a tile.
pub const LANES: usize = 16;

/// The most centroids that can be screened.
pub const MAX_CENTROIDS: u32 = 1 << 24;

/// A centroid's number plus [`MAX_CENTROIDS`]. A sum of tickets tells whether there was just one,
/// and whose.
type Ticket = u32;

#[cfg_attr(not(unoptimised), inline(always))]
fn number(ticket: Ticket) -> usize {
    (ticket % MAX_CENTROIDS) as usize
}

/// One number for each row of a tile. In the short codes it holds the bits of two 16-bit columns.
pub type Lanes = [f32; LANES];

/// The arithmetic that a screen works in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// Squared Euclidean distance from 16-bit dot products, with a scale for each vector.
    Integer,
    /// Manhattan or Chebyshev distance from 16-bit differences, on one scale for all vectors.
    Fixed(Metric),
    /// Differences in f32: slower on wide rows, but finer, and fit for any metric.
    Float(Metric),
}

impl Code {
    /// Beyond this, a total of 16-bit terms could overflow.
    pub const MAX_SHORT_COLUMNS: usize = 1 << 16;

    /// The 16-bit code for a metric.
    pub fn short(metric: Metric) -> Self {
        if metric == Metric::Squared { Self::Integer } else { Self::Fixed(metric) }
    }

    /// Whether a word holds two 16-bit columns.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn is_short(self) -> bool {
        !matches!(self, Self::Float(_))
    }

    /// The metric that scores approximate.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn metric(self) -> Metric {
        match self {
            Self::Integer => Metric::Squared,
            Self::Fixed(metric) | Self::Float(metric) => metric,
        }
    }

    /// The words ahead of a vector's columns: its cost from the centre, and its integer scale.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn header(self) -> usize {
        if self == Self::Integer { 2 } else { 1 }
    }
}

/// Evaluates `$body` once for each code, so that it is compiled with `$name` as a constant.
macro_rules! with_code {
    ($code:expr, $name:ident => $body:expr) => {
        with_code!(@arms $code, $name, $body, Code::Integer, Code::Float(Metric::Squared),
            Code::Float(Metric::Manhattan), Code::Float(Metric::Chebyshev),
            Code::Fixed(Metric::Manhattan), Code::Fixed(Metric::Chebyshev))
    };
    (@arms $code:expr, $name:ident, $body:expr, $($enum:ident::$variant:ident $(($metric:path))?),*) => {
        match $code {
            $($enum::$variant $(($metric))? => {
                let $name = $enum::$variant $(($metric))?;
                $body
            })*
            Code::Fixed(Metric::Squared) => unreachable!("squares take the integer code"),
        }
    };
}
use with_code;

/// A code, and the frame that rows and centroids are encoded in.
#[derive(Clone, Debug)]
pub struct Screen {
    code: Code,
    columns: usize,
    frame: frame::Frame,
}

impl Screen {
    /// No value of the centre may exceed `largest` in magnitude. Rows and centroids may, though
    /// far beyond it they leave more in doubt.
    pub fn new(code: Code, centre: &[f64], largest: f64) -> Self {
        let columns = centre.len();
        assert!(!code.is_short() || columns <= Code::MAX_SHORT_COLUMNS);
        let frame = frame::Frame::new(centre, largest);
        Self { code, columns, frame }
    }

    /// The arithmetic in use.
    pub fn code(&self) -> Code {
        self.code
    }

    /// The same frame in other arithmetic.
    pub fn recoded(&self, code: Code) -> Self {
        Self { code, ..self.clone() }
    }

    /// The 32-bit words of an encoded vector, and so the [`Lanes`] of a tile.
    pub fn words(&self) -> usize {
        self.code.header()
            + if self.code.is_short() { self.columns.div_ceil(2) } else { self.columns }
    }

    /// A true distance in the screen's units, rounded well up.
    #[inline]
    pub fn at_least(&self, distance: f64) -> f32 {
        (distance * self.frame.unit * (1.0 + 1e-6)) as f32 + f32::MIN_POSITIVE
    }
}
