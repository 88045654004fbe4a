//! The number of clusters, or the range to choose it from.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Error, Result};

/// How many clusters to make. It is written `6` or `2..40`; a range includes both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClusterCount {
    /// This many.
    Exactly(usize),
    /// The best number from the first to the second.
    Between(usize, usize),
}

impl ClusterCount {
    /// The largest number that a range may reach.
    pub(crate) const MAX_SEARCHED: usize = 1000;

    /// The range that is searched when none is given: up to 20, or fewer on few rows or cells.
    pub(crate) fn for_rows(rows: usize, cells: usize) -> Self {
        Self::Between(2, rows.isqrt().min(cells).clamp(2, 20))
    }

    /// The most clusters that it allows.
    pub(crate) fn most(self) -> usize {
        let (Self::Exactly(most) | Self::Between(_, most)) = self;
        most
    }

    /// Refuses counts that no table could meet.
    pub(crate) fn check(self) -> Result<Self> {
        let refusal = match self {
            Self::Exactly(0) => "k must be at least 1".into(),
            Self::Between(low, _) if low < 2 => {
                format!("a range for k starts at 2 or more, not at {low}")
            }
            Self::Between(low, high) if low > high => {
                format!("the range {self} is empty; did you mean {high}..{low}?")
            }
            Self::Between(_, high) if high > Self::MAX_SEARCHED => format!(
                "a range for k ends at {} or less, not at {high}; give one number instead",
                Self::MAX_SEARCHED
            ),
            _ => return Ok(self),
        };
        Err(Error::Usage(refusal))
    }
}

impl From<usize> for ClusterCount {
    fn from(k: usize) -> Self {
        Self::Exactly(k)
    }
}

impl FromStr for ClusterCount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |part: &str| {
            part.trim().parse().map_err(|_| {
                Error::Usage(format!("k is a whole number or a range such as 2..40, not {text:?}"))
            })
        };
        match text.split_once("..") {
            Some((low, high)) => Self::Between(number(low)?, number(high)?),
            None => Self::Exactly(number(text)?),
        }
        .check()
    }
}

impl fmt::Display for ClusterCount {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exactly(k) => write!(out, "{k}"),
            Self::Between(low, high) => write!(out, "{low}..{high}"),
        }
    }
}

impl Serialize for ClusterCount {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Exactly(k) => k.serialize(out),
            Self::Between(..) => out.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for ClusterCount {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match serde_json::Value::deserialize(input)? {
            serde_json::Value::String(text) => text.parse(),
            other => other.to_string().parse(),
        }
        .map_err(de::Error::custom)
    }
}
