//! The evidence for k, as one small chart for each score, and for the structure.

use centromap::explain::words::number;
use centromap::explain::{Candidate, Choice, Evidence, Measure};

use crate::visual::chart::{Axis, Tick};
use crate::visual::shapes::Point;

/// Beyond this many values of k, only the chosen one and the runners-up get a dot.
const MOST_DOTTED: usize = 40;

/// One score against k, in a box of 260 × 150.
pub struct Curve {
    pub title: &'static str,
    pub hint: &'static str,
    pub across: Vec<Tick>,
    pub up: Vec<Tick>,
    pub line: String,
    pub dots: Vec<Dot>,
}

pub struct Dot {
    pub at: Point,
    /// `chosen`, `runner-up` or `other`.
    pub rank: &'static str,
    pub title: String,
}

pub fn curves(choice: &Choice, k: usize) -> [Curve; 4] {
    let curve = |title, hint, score: fn(&Candidate) -> Option<f64>| {
        let scored: Vec<(usize, f64)> = (choice.candidates.iter())
            .filter_map(|candidate| {
                Some((candidate.k, score(candidate).filter(|s| s.is_finite())?))
            })
            .collect();
        let x = Axis::over(choice.candidates.iter().map(|tried| tried.k as f64), [52.0, 250.0]);
        let y = Axis::over(scored.iter().map(|&(_, score)| score), [128.0, 6.0]);
        let y = y.spanning(1.16 * y.span());
        let dot = |&(tried, score): &(usize, f64)| Dot {
            at: Point::new(x.place(tried as f64), y.place(score)),
            rank: match tried {
                _ if tried == k => "chosen",
                _ if choice.runners_up.contains(&tried) => "runner-up",
                _ => "other",
            },
            title: format!("k = {tried}: {}", number(score)),
        };
        let mut dots: Vec<Dot> = scored.iter().map(dot).collect();
        let line = dots.iter().map(|dot| format!("{},{} ", dot.at.x, dot.at.y)).collect();
        dots.retain(|dot| scored.len() <= MOST_DOTTED || dot.rank != "other");
        Curve { title, hint, across: x.ticks(6, 1.0), up: y.ticks(5, 0.0), line, dots }
    };
    [
        curve("Silhouette", "higher is better", |tried| Some(tried.silhouette)),
        curve("Calinski–Harabasz", "higher is better", |tried| tried.calinski_harabasz),
        curve("Davies–Bouldin", "lower is better", |tried| Some(tried.davies_bouldin)),
        curve("SSE", "look for a bend", |tried| Some(tried.sse)),
    ]
}

/// The two measures behind the verdict on structure, with their titles.
pub fn tests(evidence: &Evidence) -> [(&'static str, Measure); 2] {
    [
        ("Rows at the borders between clusters", evidence.crowding),
        ("Variation left within clusters", evidence.unexplained),
    ]
}
