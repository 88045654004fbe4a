//! The first half of a round: finding each row's nearest centroid.

mod assigner;
mod choice;
mod doubts;
mod feed;
mod tiles;

pub use assigner::{Assigner, Neighbour};
pub(super) use choice::{choose_screen, cycles_per_tile, tiles_per_task};
pub(super) use feed::{Feed, cache_for};
pub(super) use tiles::{Strategy, Tiles};
