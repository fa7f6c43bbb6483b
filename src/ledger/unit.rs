//! What a ledger counts in.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Tokens,
    Bytes,
    #[value(alias = "characters", alias = "units", alias = "utf16")]
    Chars,
    #[value(alias = "kb")]
    Kilobytes,
    Words,
    /// Any currency.
    #[value(alias = "usd")]
    Money,
    /// Neither the file nor the sizes of its deliveries tell.
    #[value(skip)]
    Unknown,
}

impl Unit {
    pub fn name(self) -> &'static str {
        ["tokens", "bytes", "chars", "kilobytes", "words", "money", "unknown"][self as usize]
    }

    /// The unit that a lower-case word of a column's name, or of a cell, stands for.
    pub fn of_word(word: &str) -> Option<Self> {
        Some(match word {
            "tokens" | "token" | "tok" | "toks" | "ntokens" => Self::Tokens,
            "bytes" | "byte" | "nbytes" | "octets" => Self::Bytes,
            "chars" | "char" | "characters" | "nchars" | "u16" | "utf16" | "units" | "zeichen" => Self::Chars,
            "kb" | "kib" | "kilobytes" => Self::Kilobytes,
            "words" => Self::Words,
            "money" | "cost" | "costs" | "usd" | "eur" | "gbp" | "dollars" | "cents" | "kosten" => Self::Money,
            _ => return None,
        })
    }

    /// Whether it counts whole things, so that `1.234` can only be over a thousand.
    pub fn is_count(self) -> bool {
        !matches!(self, Self::Kilobytes | Self::Money)
    }
}
