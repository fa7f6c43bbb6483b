//! Each week's sessions as a bar, stacked by their arms.

use super::axes::legend;
use super::stacks::{self, Piece, Stack};
use crate::analysis::arms::Arm;
use crate::analysis::overview::weeks::Weeks;
use crate::analysis::spend::Period;
use crate::report::document::{Figure, Grid};
use crate::text::words::grouped;
use chrono::NaiveDate;
use maud::html;
use std::collections::BTreeMap;

/// From the bottom.
const STACK: [Arm; 7] =
    [Arm::Preview, Arm::Cut, Arm::ReadBack, Arm::Vanished, Arm::MayHaveLost, Arm::Whole, Arm::NotObservable];

/// `None` if there is no week.
pub fn draw(weeks: &Weeks) -> Option<Figure> {
    let bars: Vec<Stack> = weeks.iter().map(|(monday, sessions)| stack(*monday, sessions)).collect();
    let plot = stacks::draw(&bars, Period::Week, ["Sessions", "Week, from Monday"], grouped)?;

    // The rarer arms take room only where they occur.
    let without_absent = |rare: &[Arm]| -> Vec<Arm> {
        let occurs = |arm: &Arm| weeks.values().any(|sessions| sessions.contains_key(arm));
        STACK.into_iter().filter(|arm| !rare.contains(arm) || occurs(arm)).collect()
    };
    let in_legend: Vec<_> = without_absent(&[Arm::Cut, Arm::MayHaveLost, Arm::Vanished])
        .into_iter()
        .map(|arm| (class(arm), arm.name()))
        .collect();
    let drawing = html! {
        (plot)
        (legend(in_legend.iter().map(|(class, name)| (class.as_str(), *name))))
    };
    let grid = grid(weeks, &without_absent(&[Arm::Cut, Arm::MayHaveLost]));
    Some(Figure { caption: "Each session counts once, by its worst hook text".to_owned(), drawing, grid })
}

fn class(arm: Arm) -> String {
    arm.name().replace(' ', "-")
}

fn stack(monday: NaiveDate, sessions: &BTreeMap<Arm, u64>) -> Stack {
    let piece = |arm: Arm| {
        let size = *sessions.get(&arm)?;
        Some(Piece { class: class(arm), size, tooltip: format!("{monday}: {size} {}", arm.name()) })
    };
    Stack {
        first_day: monday,
        pieces: STACK.into_iter().filter_map(piece).collect(),
        total: grouped(sessions.values().sum()),
    }
}

fn grid(weeks: &Weeks, arms: &[Arm]) -> Grid {
    let row = |(monday, sessions): (&NaiveDate, &BTreeMap<Arm, u64>)| -> Vec<String> {
        let counts = arms.iter().map(|arm| grouped(sessions.get(arm).copied().unwrap_or(0)));
        [monday.to_string()].into_iter().chain(counts).collect()
    };
    let names: Vec<&str> = arms.iter().map(|arm| arm.name()).collect();
    Grid::new(&["Week of"], &names).with_rows(weeks.iter().map(row))
}
