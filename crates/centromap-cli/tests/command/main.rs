//! `fit` and `map`, and what all commands share, as a user meets them.

mod assign;
mod datasets;
mod failures;
mod mishaps;
mod results;
mod summary;
mod support;
