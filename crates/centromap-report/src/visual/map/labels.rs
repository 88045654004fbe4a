//! Finds each name a place beside its mark, where it covers no mark and no other name.
//!
//! Every name has a list of spots, the best first. In order of size, each takes its best free spot,
//! or else one whose only holder can move. A name with no room is left to the key.

use std::f64::consts::TAU;

use super::{Link, Mark};
use crate::visual::font;
use crate::visual::shapes::{Point, Rect, Segment, tidy};

const DIRECTIONS: usize = 24;
/// How far a name may stand from its mark. All but the first need a leader line.
const GAPS: [f64; 6] = [6.0, 20.0, 38.0, 62.0, 92.0, 130.0];
const LINE_HEIGHT: f64 = 1.22;
/// The most ems that a line of a name may take.
const MEASURE: f64 = 16.5;

/// A name in its place.
pub struct Label {
    pub cluster: usize,
    pub x: f64,
    pub anchor: &'static str,
    pub lines: Vec<Line>,
    pub leader: Option<Segment>,
    /// A patch that fades a link which could not be avoided.
    pub backing: Option<Rect>,
}

/// One line of a [`Label`].
pub struct Line {
    pub text: String,
    pub y: f64,
    /// Whether it is the small print under the name.
    pub is_note: bool,
}

#[derive(Clone, Copy)]
struct Spot {
    frame: Rect,
    leader: Option<Segment>,
    cost: f64,
}

impl Spot {
    fn clashes(&self, other: &Self) -> bool {
        let Rect { left, top, width, height } = self.frame;
        let padded =
            Rect { left: left - 12.0, top: top - 7.0, width: width + 24.0, height: height + 14.0 };
        padded.overlaps(&other.frame)
            || self.leader.zip(other.leader).is_some_and(|(own, other)| own.meets(&other))
            || self.leader.is_some_and(|leader| leader.crosses(&other.frame))
            || other.leader.is_some_and(|leader| leader.crosses(&self.frame))
    }
}

/// What names must keep clear of, and stay within.
pub struct Scene<'a> {
    pub marks: &'a [Mark],
    pub links: &'a [Link],
    pub bounds: Rect,
    pub font_size: f64,
}

impl Scene<'_> {
    /// Places the marks' names, each with a line of small print if `with_notes`.
    pub fn labels(&self, with_notes: bool) -> Vec<Label> {
        let texts: Vec<Vec<Line>> = self.marks.iter().map(|m| self.lines(m, with_notes)).collect();
        let spots: Vec<Vec<Spot>> =
            self.marks.iter().zip(&texts).map(|(mark, lines)| self.spots(mark, lines)).collect();
        let mut order: Vec<usize> = (0..self.marks.len()).collect();
        order.sort_by(|&a, &b| self.marks[b].radius.total_cmp(&self.marks[a].radius));
        let chosen = choose(&spots, &order).into_iter().zip(texts).zip(self.marks);
        chosen.filter_map(|((spot, lines), mark)| Some(self.label(mark, spot?, lines))).collect()
    }

    /// A name breaks after its commas where it can, since each part is one trait.
    fn lines(&self, mark: &Mark, with_note: bool) -> Vec<Line> {
        let (size, room) = (self.font_size, self.font_size * MEASURE);
        let mut name: Vec<String> = mark
            .name
            .split_inclusive(", ")
            .flat_map(|part| font::wrap(part, size, room, 2))
            .collect();
        if name.len() > 4 {
            name = font::wrap(&mark.name, size, room, 4);
        }
        let note = mark.note.clone().filter(|_| with_note).map(|text| (text, true));
        let texts = name.into_iter().map(|text| (text, false)).chain(note);
        let line = |(at, (text, is_note))| Line {
            text,
            y: size * (0.95 + LINE_HEIGHT * at as f64),
            is_note,
        };
        texts.enumerate().map(line).collect()
    }

    fn spots(&self, mark: &Mark, lines: &[Line]) -> Vec<Spot> {
        let widths = lines.iter().map(|line| font::width(&line.text, self.font_size));
        let (width, height) =
            (widths.fold(0.0, f64::max), lines.len() as f64 * self.font_size * LINE_HEIGHT);
        let mut spots = Vec::new();
        for turn in 0..DIRECTIONS {
            let (down, across) = (TAU * turn as f64 / DIRECTIONS as f64).sin_cos();
            // Beside the mark reads best, then under or over it, then the slants.
            let slant = 3.0 * down.abs() + 8.0 * (down * across).abs() + f64::from(across < 0.0);
            for gap in GAPS {
                let reach = mark.reach() + gap;
                let lean =
                    |way: f64, side: f64| reach * way + (way * 1.6).clamp(-1.0, 1.0) * side / 2.0;
                let centre = Point::new(
                    mark.centre.x + lean(across, width),
                    mark.centre.y + lean(down, height),
                );
                let frame = Rect::around(centre, width, height);
                let leader = (gap > GAPS[0]).then(|| {
                    let to = frame.grown(3.0).nearest(mark.centre);
                    Segment { from: mark.centre.towards(to, mark.radius + 2.0), to }
                });
                let spot = Spot { frame, leader, cost: gap + slant };
                spots.extend(
                    self.hindrance(mark, &spot).map(|more| Spot { cost: spot.cost + more, ..spot }),
                );
            }
        }
        spots.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        spots
    }

    /// What the marks and links add to a spot's cost, or `None` if they rule it out.
    fn hindrance(&self, owner: &Mark, spot: &Spot) -> Option<f64> {
        if !self.bounds.encloses(&spot.frame) {
            return None;
        }
        let mut cost = 0.0;
        for mark in self.marks {
            let clearance = spot.frame.distance(mark.centre) - mark.reach();
            if clearance < 2.0 || spot.frame.overlaps(&mark.cell) {
                return None;
            }
            if mark.id != owner.id {
                // Without a leader, a name belongs to whichever mark is nearest.
                cost += (22.0 - clearance).max(0.0) * if spot.leader.is_some() { 0.7 } else { 3.0 };

                cost += 90.0
                    * f64::from(spot.leader.is_some_and(|leader| leader.crosses(&mark.body())));
            }
        }
        Some(cost + 120.0 * self.links_through(spot.frame) as f64)
    }

    fn links_through(&self, frame: Rect) -> usize {
        let frame = frame.grown(2.0);
        self.links.iter().filter(|link| link.pieces().any(|piece| piece.crosses(&frame))).count()
    }

    fn label(&self, mark: &Mark, spot: Spot, mut lines: Vec<Line>) -> Label {
        let frame = spot.frame;
        let (x, anchor) = match frame.centre().x - mark.centre.x {
            offset if offset > 0.3 * frame.width => (frame.left, "start"),
            offset if offset < -0.3 * frame.width => (frame.right(), "end"),
            _ => (frame.centre().x, "middle"),
        };
        lines.iter_mut().for_each(|line| line.y = tidy(frame.top + line.y));
        let backing = (self.links_through(frame) > 0).then_some(frame);
        Label { cluster: mark.id, x, anchor, lines, leader: spot.leader, backing }
    }
}

/// Gives as many names as it can one of their spots, with no two clashing.
fn choose(spots: &[Vec<Spot>], order: &[usize]) -> Vec<Option<Spot>> {
    let holders = |chosen: &[Option<Spot>], name: usize, spot: &Spot| -> Vec<usize> {
        let clashes =
            |&other: &usize| other != name && chosen[other].is_some_and(|s| s.clashes(spot));
        (0..chosen.len()).filter(clashes).take(2).collect()
    };
    let best_free = |chosen: &[Option<Spot>], name: usize| {
        spots[name].iter().find(|spot| holders(chosen, name, spot).is_empty()).copied()
    };
    let cost = |spot: Option<Spot>| spot.map_or(1e6, |spot| spot.cost);
    let mut chosen = vec![None; spots.len()];
    for &name in order {
        chosen[name] = best_free(&chosen, name);
    }
    for &name in order.iter().chain(order) {
        for spot in &spots[name] {
            let before = chosen[name];
            if spot.cost >= cost(before) {
                break;
            }
            match holders(&chosen, name, spot)[..] {
                [] => chosen[name] = Some(*spot),
                [holder] => {
                    chosen[name] = Some(*spot);
                    let moved = best_free(&chosen, holder);
                    if spot.cost + cost(moved) < cost(before) + cost(chosen[holder]) {
                        chosen[holder] = moved;
                    } else {
                        chosen[name] = before;
                    }
                }
                _ => {}
            }
        }
    }
    chosen
}
