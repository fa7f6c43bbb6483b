//! What a command has to say, apart from how it is shown. All strings are plain text: each
//! renderer escapes them.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    Good,
    Warning,
    Bad,
    Muted,
}

#[derive(Clone, Debug)]
pub enum Block {
    Heading(String),
    Subheading(String),
    Paragraph(Tone, String),
    /// A paragraph, and a shorter form of it for where it would not fit one line.
    Headline(Tone, String, String),
    /// A title, and named facts under it.
    Finding(Tone, String, Vec<(&'static str, String)>),
    List(Vec<String>),
    Grid(Grid),
    /// Text whose lines are kept as they are.
    Verbatim(Tone, String),
    /// A table whose first cells link to these pages, where the format has links.
    LinkedGrid(Grid, Vec<String>),
    Figure(Figure),
    Panel(Panel),
}

/// What only a page lays out. Each has a plain form, for the formats that have no layout.
#[derive(Clone, Debug)]
pub enum Panel {
    /// A page's first sentence.
    Verdict(Tone, String),
    Tiles(Vec<Tile>),
    Actions(Vec<Action>),
    /// A table with a bar in each row, whose length is from 0 to 1.
    Bars(Grid, Vec<f64>),
    /// Side by side, where the page is wide enough.
    Columns(Vec<Vec<Block>>),
}

/// A headline figure.
#[derive(Clone, Debug)]
pub struct Tile {
    pub label: String,
    pub value: String,
    pub notes: Vec<String>,
}

/// Something to do, and what it does to the bill.
#[derive(Clone, Debug)]
pub struct Action {
    pub tone: Tone,
    /// Such as "Saves" and "$1.20".
    pub effect: (&'static str, String),
    pub problem: String,
    pub fix: String,
}

impl Panel {
    pub fn plain(&self) -> Vec<Block> {
        match self {
            Self::Verdict(tone, text) => vec![Block::Paragraph(*tone, text.clone())],
            Self::Tiles(tiles) => {
                let row = |tile: &Tile| [tile.label.clone(), tile.value.clone(), tile.notes.join(" ")];
                vec![Block::Grid(Grid::new(&["In short", "Figure", "Basis"], &[]).with_rows(tiles.iter().map(row)))]
            }
            Self::Actions(actions) => {
                let item = |Action { effect: (verb, amount), problem, fix, .. }: &Action| {
                    format!("{verb} {amount}: {problem}. {fix}")
                };
                vec![Block::List(actions.iter().map(item).collect())]
            }
            Self::Bars(grid, _) => vec![Block::Grid(grid.clone())],
            Self::Columns(columns) => columns.concat(),
        }
    }
}

/// A chart, and its figures as a table for the formats that cannot draw.
#[derive(Clone, Debug)]
pub struct Figure {
    pub caption: String,
    pub drawing: maud::Markup,
    pub grid: Grid,
}

/// A table of finished strings.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    pub headers: Vec<String>,
    /// For each column, whether it holds figures, which line up on the right and are never cut.
    pub is_figure: Vec<bool>,
    pub rows: Vec<Vec<String>>,
}

impl Grid {
    pub fn new(words: &[&str], figures: &[&str]) -> Self {
        Self {
            headers: words.iter().chain(figures).map(|&header| header.to_owned()).collect(),
            is_figure: words.iter().map(|_| false).chain(figures.iter().map(|_| true)).collect(),
            rows: Vec::new(),
        }
    }

    pub fn with_rows<R: Into<Vec<String>>>(mut self, rows: impl IntoIterator<Item = R>) -> Self {
        self.rows.extend(rows.into_iter().map(Into::into));
        self
    }
}

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub blocks: Vec<Block>,
}

impl Document {
    pub fn heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading(text.into()));
    }

    pub fn paragraph(&mut self, tone: Tone, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(tone, text.into()));
    }

    pub fn finding(&mut self, tone: Tone, title: impl Into<String>, facts: Vec<(&'static str, String)>) {
        self.blocks.push(Block::Finding(tone, title.into(), facts));
    }

    /// An empty list adds nothing.
    pub fn list(&mut self, items: impl IntoIterator<Item = String>) {
        let items: Vec<String> = items.into_iter().collect();
        if !items.is_empty() {
            self.blocks.push(Block::List(items));
        }
    }

    pub fn grid(&mut self, grid: Grid) {
        self.blocks.push(Block::Grid(grid));
    }

    pub fn panel(&mut self, panel: Panel) {
        self.blocks.push(Block::Panel(panel));
    }

    pub fn verbatim(&mut self, tone: Tone, text: impl Into<String>) {
        self.blocks.push(Block::Verbatim(tone, text.into()));
    }
}

/// Whether a finding's fact of this name is a sentence of ours. The others quote the user's commands and paths.
pub fn is_prose(name: &str) -> bool {
    matches!(name, "why" | "fix")
}

/// Leaves out the facts that have no value.
pub fn known_facts(facts: impl IntoIterator<Item = (&'static str, Option<String>)>) -> Vec<(&'static str, String)> {
    facts.into_iter().filter_map(|(name, fact)| Some((name, fact?))).collect()
}
