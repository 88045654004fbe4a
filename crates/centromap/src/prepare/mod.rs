//! From a table to points: column roles, filling and scaling.
