//! Two ways to hold a column of text: cell by cell, or as codes into a list of levels.

use indexmap::IndexSet;

/// A column of text in one buffer. An empty cell is a missing one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Texts {
    buffer: String,
    ends: Vec<usize>,
}

impl Texts {
    /// Adds a cell.
    #[inline]
    pub fn push(&mut self, cell: &str) {
        self.buffer.push_str(cell);
        self.ends.push(self.buffer.len());
    }

    /// Adds all the cells of another column.
    pub fn append(&mut self, other: &Self) {
        let start = self.buffer.len();
        self.buffer.push_str(&other.buffer);
        self.ends.extend(other.ends.iter().map(|end| start + end));
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// One cell, unless it is missing.
    #[inline]
    pub fn get(&self, row: usize) -> Option<&str> {
        let start = if row == 0 { 0 } else { self.ends[row - 1] };
        Some(&self.buffer[start..self.ends[row]]).filter(|cell| !cell.is_empty())
    }

    /// All cells, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<&str>> + Clone {
        (0..self.len()).map(|row| self.get(row))
    }
}

impl<S: AsRef<str>> FromIterator<Option<S>> for Texts {
    fn from_iter<I: IntoIterator<Item = Option<S>>>(cells: I) -> Self {
        let mut texts = Self::default();
        for cell in cells {
            texts.push(cell.as_ref().map_or("", AsRef::as_ref));
        }
        texts
    }
}

/// A column of categories.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Categorical {
    /// The categories' names. A file may declare some that no row has.
    pub levels: Vec<String>,
    /// For each row, a position in `levels` or [`Categorical::MISSING`].
    pub codes: Vec<u32>,
}

impl Categorical {
    /// The code of a missing cell.
    pub const MISSING: u32 = u32::MAX;

    /// One row's position in `levels`, unless it is missing.
    #[inline]
    pub fn code(&self, row: usize) -> Option<usize> {
        Some(self.codes[row]).filter(|&code| code != Self::MISSING).map(|code| code as usize)
    }

    /// One row's category, unless it is missing.
    pub fn get(&self, row: usize) -> Option<&str> {
        self.code(row).map(|code| self.levels[code].as_str())
    }

    /// How many rows each level has.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.levels.len()];
        (0..self.codes.len()).filter_map(|row| self.code(row)).for_each(|code| counts[code] += 1);
        counts
    }

    /// Numbers the distinct cells in sorted order, or gives up beyond `most` of them.
    pub(super) fn encode<T: std::hash::Hash + Ord>(
        cells: impl Iterator<Item = Option<T>>,
        most: usize,
        name: impl Fn(&T) -> String,
    ) -> Option<Self> {
        let mut seen = IndexSet::new();
        let mut codes = Vec::with_capacity(cells.size_hint().0);
        for cell in cells {
            codes.push(cell.map_or(Self::MISSING, |cell| seen.insert_full(cell).0 as u32));
            if seen.len() > most {
                return None;
            }
        }
        let mut order: Vec<usize> = (0..seen.len()).collect();
        order.sort_unstable_by_key(|&code| &seen[code]);
        let mut ranks = vec![0; order.len()];
        (0..).zip(&order).for_each(|(rank, &code)| ranks[code] = rank);
        for code in codes.iter_mut().filter(|code| **code != Self::MISSING) {
            *code = ranks[*code as usize];
        }
        Some(Self { levels: order.iter().map(|&code| name(&seen[code])).collect(), codes })
    }
}
