//! One circle for each cluster, with an area in proportion to its size.

use centromap::analysis::Analysis;
use centromap::layout::Cell;

use crate::visual::colour::{self, Colour};
use crate::visual::shapes::{Point, Rect, tidy};
use crate::visual::{font, words};

/// Numbers in a smaller font than this cannot be read without zooming.
const LEGIBLE: f64 = 5.0;

/// What a map shows of one cluster.
pub struct Subject {
    pub name: String,
    /// Its size in words, where it has one.
    pub note: Option<String>,
    /// Its size, in any unit.
    pub size: f64,
    pub colour: Colour,
}

impl Subject {
    pub fn all_of(analysis: &Analysis) -> Vec<Self> {
        let coloured = analysis.clusters.iter().zip(colour::of_clusters(&analysis.map.cells));
        coloured
            .map(|(cluster, colour)| Self {
                name: cluster.name.clone(),
                note: words::size(analysis, cluster),
                size: cluster.share,
                colour,
            })
            .collect()
    }
}

/// A cluster in its place.
pub struct Mark {
    pub id: usize,
    pub name: String,
    pub note: Option<String>,
    pub colour: Colour,
    pub centre: Point,
    pub cell: Rect,
    pub radius: f64,
    pub number: Number,
}

/// A cluster's number: inside its circle, or over one that is too small.
pub struct Number {
    pub size: f64,
    pub y: f64,
    pub inside: bool,
}

impl Number {
    fn new(id: usize, centre: Point, radius: f64, least_size: f64) -> Self {
        let half_diagonal = font::width(&id.to_string(), 0.5).hypot(0.42);
        let size =
            tidy((0.8 * radius / half_diagonal).min(0.75 * radius).min(21.0).max(least_size));
        let inside = size * half_diagonal <= radius;
        let drop = if inside { 0.36 * size } else { -radius - 0.2 * size };
        Self { size, y: tidy(centre.y + drop), inside }
    }

    pub fn is_legible(&self) -> bool {
        self.size >= LEGIBLE
    }
}

impl Mark {
    /// How far from its centre the mark and its number go.
    pub fn reach(&self) -> f64 {
        let number = if self.number.inside { 0.0 } else { self.number.size };
        self.radius + number
    }

    /// The square round the mark and its number.
    pub fn body(&self) -> Rect {
        Rect::around(self.centre, 2.0 * self.reach(), 2.0 * self.reach())
    }

    /// The name, fit for an attribute.
    pub fn title(&self) -> String {
        font::shorten(&self.name, 1.0, 80.0)
    }
}

/// Sizes the marks on one scale, as large as they can be without touching. With a `limit` on the
/// radius they may outgrow their cells.
pub fn lay_out(
    cells: &[Cell],
    subjects: &[Subject],
    plot: Rect,
    cell: f64,
    limit: Option<f64>,
) -> Vec<Mark> {
    let middle = |start: f64, index: usize| start + (index as f64 + 0.5) * cell;
    let centres: Vec<Point> = (cells.iter())
        .map(|&[row, column]| Point::new(middle(plot.left, column), middle(plot.top, row)))
        .collect();
    let largest = subjects.iter().map(|subject| subject.size).fold(f64::MIN_POSITIVE, f64::max);
    let radii: Vec<f64> = subjects.iter().map(|subject| (subject.size / largest).sqrt()).collect();
    let scale = limit.map_or(0.47 * cell, |limit| widest_scale(&centres, &radii, cell, limit));
    let least_font = match limit {
        Some(_) => (0.33 * cell).clamp(9.0, 11.0),
        None => (cell * 0.7 / (subjects.len() - 1).to_string().len().max(3) as f64).min(11.0),
    };
    let mark = |(id, subject): (usize, &Subject)| {
        let (centre, radius) = (centres[id], tidy(scale * radii[id]));
        Mark {
            id,
            name: subject.name.clone(),
            note: subject.note.clone(),
            colour: subject.colour,
            centre,
            cell: Rect::around(centre, cell, cell),
            radius,
            number: Number::new(id, centre, radius, least_font),
        }
    };
    subjects.iter().enumerate().map(mark).collect()
}

/// The largest factor on `radii` at which no circle touches another, or most of another's cell.
fn widest_scale(centres: &[Point], radii: &[f64], cell: f64, limit: f64) -> f64 {
    let pairs = (0..centres.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.fold(limit, |scale, (a, b)| {
        let room = 0.94 * centres[a].distance(centres[b]);
        let clear_of_cell = (room - 0.3 * cell) / radii[a].max(radii[b]);
        scale.min(room / (radii[a] + radii[b])).min(clear_of_cell)
    })
}
