//! The first half of a round: finding each row's nearest centroid.

mod assigner;
mod labeller;
mod tiles;

pub use assigner::{Assigner, Neighbour};
pub(super) use labeller::{choose_screen, consecutive, cycles_per_tile};
pub(super) use tiles::{Strategy, Tiles};
