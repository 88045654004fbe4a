//! The experiment of Doğan et al. (2018): every method on every dataset, over several seeds.

mod result;

pub use result::{Comparison, DatasetResult, MethodResult, SampleMap};
