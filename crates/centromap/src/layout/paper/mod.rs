//! The eight maps of Doğan et al. (2018), <https://doi.org/10.1155/2018/9253295>.

pub(super) mod best_features;
pub(super) mod components;
pub(super) mod genetic;
pub(super) mod projection;
pub(super) mod self_organising;
pub(super) mod weighted;
