//! Clustering data that does not fit in memory.
