//! The whole job, from a table and options to an analysis.
