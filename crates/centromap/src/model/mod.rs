//! Saved models, and scoring new rows with them.
