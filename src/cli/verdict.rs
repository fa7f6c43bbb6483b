//! A command's result, before it is an exit code.

/// How a command that ran to its end came out.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Passed,
    /// A check found something.
    Found,
}

impl Verdict {
    pub fn found_if(found: bool) -> Self {
        if found { Self::Found } else { Self::Passed }
    }
}
