//! The options that every interface shares.
