//! What the charts share: a scale, its axes, and a legend.

use crate::text::escape::terminal_line;
use crate::text::words::grouped;
use maud::{Markup, html};

/// The edges of the plot, in pixels.
pub const TOP: f64 = 36.0;
pub const BOTTOM: f64 = 216.0;

pub fn across(share: f64) -> String {
    format!("{:.2}%", share * 100.0)
}

pub fn pixels(value: f64) -> String {
    format!("{value:.1}")
}

/// A vertical axis from 0 to a round number.
pub struct Scale {
    step: u64,
    steps: u64,
    label: fn(u64) -> String,
}

/// A label under the plot.
pub struct Tick {
    /// From 0 to 1.
    pub at: f64,
    pub label: String,
    /// A phone has no room for it.
    pub is_minor: bool,
}

impl Scale {
    pub fn reaching(most: u64) -> Self {
        let power = 10_u64.pow((most / 5).max(1).ilog10());
        let step = [1, 2, 5, 10, 20]
            .map(|factor| factor * power)
            .into_iter()
            .find(|step| most.div_ceil(*step) <= 5)
            .unwrap_or(most);
        Self { step, steps: most.div_ceil(step).max(1), label: grouped }
    }

    pub fn labelled(self, label: fn(u64) -> String) -> Self {
        Self { label, ..self }
    }

    pub fn y(&self, value: u64) -> f64 {
        BOTTOM - (BOTTOM - TOP) * value as f64 / (self.step * self.steps) as f64
    }

    /// The axes around `marks`.
    pub fn frame(&self, description: &str, titles: [&str; 2], ticks: &[Tick], marks: &Markup) -> Markup {
        let anchor = |at: f64| {
            if at < 0.021 {
                "start"
            } else if at > 0.979 {
                "end"
            } else {
                "middle"
            }
        };
        html! {
            div.plot { svg height=(BOTTOM + 42.0) role="img" aria-label=(terminal_line(description)) {
                text x="-52" y="12" { (titles[0]) }
                @for value in (0..=self.steps).map(|step| step * self.step) {
                    line x1="0" x2="100%" y1=(pixels(self.y(value))) y2=(pixels(self.y(value))) {}
                    text x="-6" y=(pixels(self.y(value) + 4.0)) text-anchor="end" { ((self.label)(value)) }
                }
                @for Tick { at, label, is_minor } in ticks {
                    line x1=(across(*at)) x2=(across(*at)) y1=(BOTTOM) y2=(BOTTOM + 5.0) {}
                    text.minor[*is_minor] x=(across(*at)) y=(BOTTOM + 18.0) text-anchor=(anchor(*at)) { (label) }
                }
                text x="50%" y=(BOTTOM + 35.0) text-anchor="middle" { (titles[1]) }
                (marks)
            } }
        }
    }
}

pub fn legend<'a>(entries: impl IntoIterator<Item = (&'a str, impl maud::Render)>) -> Markup {
    html! { ul.legend { @for (class, name) in entries { li { i class=(class) {} (name) } } } }
}
