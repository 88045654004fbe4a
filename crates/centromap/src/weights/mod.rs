//! Feature scores, and the weights made from them.
