//! The rectangle of cells that a map is drawn on.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{Error, Result};

/// A place on a [`Grid`]: `[row, column]`, from 0. Row 0 is drawn at the top.
pub type Cell = [usize; 2];

/// The size of a map. It reads and prints as `ROWSxCOLUMNS`. In JSON it is `[rows, columns]`, and
/// is read from either form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "[usize; 2]")]
pub struct Grid {
    rows: usize,
    columns: usize,
}

impl Grid {
    /// The most rows, and the most columns, that a grid can have.
    pub const MAX_SIDE: usize = 1000;

    /// A grid from 2 × 2 up to [`MAX_SIDE`](Self::MAX_SIDE) each way.
    pub fn new(rows: usize, columns: usize) -> Result<Self> {
        let most = Self::MAX_SIDE;
        if [rows, columns].iter().all(|side| (2..=most).contains(side)) {
            Ok(Self { rows, columns })
        } else {
            Err(Error::Usage(format!(
                "the grid must be from 2x2 to {most}x{most}, not {rows}x{columns}"
            )))
        }
    }

    /// The default for `k` clusters: 20 × 20, or the smallest square that stays half empty.
    pub fn for_clusters(k: usize) -> Self {
        Self::square_of(k.saturating_mul(2).max(400))
    }

    /// The smallest square with at least `cells` cells.
    fn square_of(cells: usize) -> Self {
        let side = ((cells - 1).isqrt() + 1).min(Self::MAX_SIDE);
        Self { rows: side, columns: side }
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(self) -> usize {
        self.columns
    }

    /// The number of cells.
    pub fn area(self) -> usize {
        self.rows * self.columns
    }

    /// Whether the cell lies on this grid.
    pub fn contains(self, [row, column]: Cell) -> bool {
        row < self.rows && column < self.columns
    }

    /// Fails, naming a grid that fits, unless there is a cell for each of `k` clusters.
    pub(crate) fn check_room(self, k: usize) -> Result<()> {
        if k <= self.area() {
            return Ok(());
        }
        Err(Error::Usage(format!(
            "a {self} grid has {} cells, too few for {k} clusters; {} fits",
            self.area(),
            Self::square_of(k)
        )))
    }

    /// The cell's position when cells are counted row by row.
    pub(super) fn index(self, [row, column]: Cell) -> usize {
        row * self.columns + column
    }

    /// The inverse of [`index`](Self::index).
    pub(super) fn cell(self, index: usize) -> Cell {
        [index / self.columns, index % self.columns]
    }

    /// The longest distance between two cells.
    pub(super) fn diagonal(self) -> f64 {
        gap([0, 0], self.last())
    }

    /// The last row and the last column.
    pub(super) fn last(self) -> Cell {
        [self.rows - 1, self.columns - 1]
    }
}

/// The squared distance between two cells.
pub(super) fn squared_gap(a: Cell, b: Cell) -> usize {
    a[0].abs_diff(b[0]).pow(2) + a[1].abs_diff(b[1]).pow(2)
}

/// The distance between two cells.
pub(super) fn gap(a: Cell, b: Cell) -> f64 {
    (squared_gap(a, b) as f64).sqrt()
}

/// The squared distance between the two nearest of the cells, or 1 where there is no pair.
pub(super) fn closest_squared_gap(cells: &[Cell]) -> usize {
    let mut closest = None;
    for (at, &cell) in cells.iter().enumerate() {
        closest = cells[..at].iter().map(|&other| squared_gap(cell, other)).chain(closest).min();
        if closest == Some(1) {
            break;
        }
    }
    closest.unwrap_or(1)
}

impl Default for Grid {
    fn default() -> Self {
        Self::for_clusters(1)
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x{}", self.rows, self.columns)
    }
}

impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let side = |text: &str| text.trim().parse().ok();
        match text.split_once(['x', 'X', '×']).map(|(rows, columns)| (side(rows), side(columns))) {
            Some((Some(rows), Some(columns))) => Self::new(rows, columns),
            _ => Err(Error::Usage(format!("a grid is ROWSxCOLUMNS, such as 20x20, not {text:?}"))),
        }
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a grid is two whole numbers, or text such as 20x20")]
        enum Form {
            Sides([usize; 2]),
            Text(String),
        }
        match Form::deserialize(input)? {
            Form::Sides([rows, columns]) => Self::new(rows, columns),
            Form::Text(text) => text.parse(),
        }
        .map_err(de::Error::custom)
    }
}

impl From<Grid> for [usize; 2] {
    fn from(grid: Grid) -> Self {
        [grid.rows, grid.columns]
    }
}
