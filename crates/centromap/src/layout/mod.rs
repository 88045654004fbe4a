//! Maps: a grid cell for each centroid.
