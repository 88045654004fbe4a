//! A table as read from a file.
