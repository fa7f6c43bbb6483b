//! What a user should know about how the files were read.

use super::correction::Correction;
use super::reading::Book;
use super::row::Row;
use super::status::Status;
use crate::text::words::{counted, shortened, some_of};

/// The most rows or cells that are named one by one.
const MOST_NAMED: usize = 20;

impl Correction {
    /// Each is one line, and names its file.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings: Vec<String> = Vec::new();
        for book in &self.books {
            let of_file = repeats(book).into_iter().chain(possible_amounts(book)).chain(unread_money(book));
            warnings.extend(of_file.map(|warning| format!("{}: {warning}", book.path.display())));
        }
        let unreadable: Vec<&Row> = self.rows.iter().filter(|row| row.status == Status::Unreadable).collect();
        for row in unreadable.iter().take(MOST_NAMED) {
            warnings.push(format!("{}: line {} cannot be read: {}", row.file, row.line, row.evidence));
        }
        if unreadable.len() > MOST_NAMED {
            warnings
                .push(format!("{} in all cannot be read; --format csv lists them", counted(unreadable.len(), "row")));
        }
        warnings
    }
}

fn repeats(book: &Book) -> Option<String> {
    let repeats = book.sheet.repeats;
    (repeats > 0).then(|| format!("left out {} that had been read before", counted(repeats, "log record")))
}

/// A file that was taken for a log without sizes may have them under a name that we do not know.
fn possible_amounts(book: &Book) -> Option<String> {
    let numbers = book.columns.without_amount.as_ref().filter(|columns| !columns.is_empty())?;
    let names: Vec<&str> = numbers.iter().map(|&column| book.sheet.columns[column].name.as_str()).collect();
    Some(format!(
        "found no amount, so each row only gets a status. If it is among {}, name it with --map amount=COLUMN",
        some_of(&names, 10)
    ))
}

fn unread_money(book: &Book) -> Vec<String> {
    let mut cells =
        book.bookings().flat_map(|(at, booking)| booking.figures.unread_costs.iter().map(move |cell| (at, cell)));
    let named = cells.by_ref().take(MOST_NAMED).map(|(at, (column, text))| {
        let (line, name) = (book.sheet.records[at].line, &book.sheet.columns[*column].name);
        format!(
            "line {line}: the money {:?} in {name:?} cannot be read, so the money has no total",
            shortened(text, 40)
        )
    });
    let mut warnings: Vec<String> = named.collect();
    if let more @ 1.. = cells.count() {
        warnings.push(format!("{} in all cannot be read", counted(MOST_NAMED + more, "money cell")));
    }
    warnings
}
