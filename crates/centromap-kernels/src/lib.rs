//! The SIMD kernels of centromap.
