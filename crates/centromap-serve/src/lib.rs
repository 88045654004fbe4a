//! The local web app of centromap.
