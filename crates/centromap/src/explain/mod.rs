//! How many clusters there are, whether they are real, and what each one is.
