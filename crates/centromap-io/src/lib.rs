//! File readers and safe writers for centromap.
