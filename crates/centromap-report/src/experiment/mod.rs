//! Text and figures for feature scores, method comparisons and worked rounds.
