//! The `centromap` command.

fn main() {}
