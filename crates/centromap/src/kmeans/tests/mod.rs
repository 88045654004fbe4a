//! The engine against a plain f64 Lloyd, and against the cases that other tools get wrong.

mod exactness;
mod hard_cases;
mod oracle;
mod properties;
