//! The reports' charts, as SVG: one file each, on shared `axes`. `stacks` draws the bars of two of them.
//!
//! Horizontal places are percentages, so that text keeps its size on a phone.

mod axes;
pub mod bill;
pub mod cut;
pub mod sizes;
mod stacks;
pub mod weeks;
