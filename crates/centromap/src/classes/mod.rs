//! Scores against known classes.
