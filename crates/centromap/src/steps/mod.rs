//! K-means round by round, as a textbook shows it.
