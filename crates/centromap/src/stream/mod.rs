//! Clustering data that does not fit in memory.
//!
//! A [`Stream`] sees each batch of rows once (`learner`), and keeps a `summary` of them: each
//! `cluster` as a few of the `group`s that `tally` makes of the rows.
//!
//! Shards can be read again, wherever they are held. A start is found on their [`sample`], and
//! [`KMeans::fit_shards`](crate::KMeans::fit_shards) then puts one [`Question`] a round to them.
//! Carrying questions and answers is left to the caller.

mod cluster;
mod group;
mod learner;
mod question;
mod sample;
mod sharded;
mod summary;
mod tally;

pub use learner::{Labelled, Stream};
pub use question::{Answer, Question};
pub use sample::{Sample, sample};
pub use sharded::ShardedFit;
