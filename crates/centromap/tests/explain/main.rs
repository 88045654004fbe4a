//! The analysis and its explanations, through the library.

mod cautions;
mod choosing;
mod clusters;
mod given;
mod like;
mod made_up;
mod options;
mod redraw;
mod silhouettes;
mod structure;
