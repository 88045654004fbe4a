//! Seeded random numbers, the same in every release.

use rand::SeedableRng;

/// The one generator that the crate uses.
pub(crate) type Random = rand::rngs::Xoshiro256PlusPlus;

/// One of the many independent streams of `seed`. Parallel tasks take a stream each.
pub(crate) fn stream(seed: u64, stream: u64) -> Random {
    Random::seed_from_u64(seed ^ stream.wrapping_mul(0xD1B5_4A32_D192_ED03))
}

/// At most `count` distinct positions below `length`, in rising order.
pub(crate) fn sample(random: &mut Random, length: usize, count: usize) -> Vec<usize> {
    if count >= length {
        return (0..length).collect();
    }
    let mut chosen = rand::seq::index::sample(random, length, count).into_vec();
    chosen.sort_unstable();
    chosen
}
