//! Lines from clusters to their true nearest neighbours.

use super::Mark;
use crate::visual::shapes::{Point, Segment};

/// The bows that are tried in turn, as shares of a line's length.
const BOWS: [f64; 7] = [0.0, 0.14, -0.14, 0.26, -0.26, 0.38, -0.38];
/// A bowed line is tested as this many straight pieces.
const PIECES: usize = 12;

/// A line between two clusters. It bows round any other, which it would otherwise seem to join.
pub struct Link {
    pub misleads: bool,
    /// The start, control point and end of a quadratic curve.
    curve: [Point; 3],
}

impl Link {
    /// Joins two marks. Where they are `crowded`, no way is clear, so every long line bows a little.
    pub fn new(clusters: [usize; 2], misleads: bool, marks: &[Mark], crowded: bool) -> Self {
        let [from, to] = clusters.map(|cluster| marks[cluster].centre);
        let bowed = |bow: f64| {
            let x = from.x.midpoint(to.x) + bow * (to.y - from.y);
            let y = from.y.midpoint(to.y) - bow * (to.x - from.x);
            Self { misleads, curve: [from, Point::new(x, y), to] }
        };
        if crowded {
            let cells = from.distance(to) / marks[0].cell.width;
            return bowed(if cells > 1.5 { (1.0 / cells).min(0.5) * 0.8 } else { 0.0 });
        }
        let marks_met = |link: &Self| {
            let others = marks.iter().filter(|mark| !clusters.contains(&mark.id));
            others.filter(|mark| link.pieces().any(|piece| piece.crosses(&mark.body()))).count()
        };
        BOWS.into_iter().map(bowed).min_by_key(marks_met).expect("there are bows")
    }

    pub fn length(&self) -> f64 {
        self.curve[0].distance(self.curve[2])
    }

    pub fn pieces(&self) -> impl Iterator<Item = Segment> {
        let [from, control, to] = self.curve;
        let at = move |piece: usize| {
            let t = piece as f64 / PIECES as f64;
            let blend = |a, b, c| (1.0 - t) * ((1.0 - t) * a + 2.0 * t * b) + t * t * c;
            Point { x: blend(from.x, control.x, to.x), y: blend(from.y, control.y, to.y) }
        };
        (0..PIECES).map(move |piece| Segment { from: at(piece), to: at(piece + 1) })
    }

    /// As SVG path data.
    pub fn path(&self) -> String {
        let [from, control, to] = self.curve;
        format!("M{} {}Q{} {} {} {}", from.x, from.y, control.x, control.y, to.x, to.y)
    }
}
