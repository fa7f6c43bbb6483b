//! Opens a transcript in the form in which it was kept, and refuses a file of another kind by name.

use crate::system::compression::{decompressed, is_compressed, read_head};
use crate::system::files::open_regular;
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytes;
use infer::MatcherType;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

pub const ARCHIVE_ADVICE: &str = "unpack it, and name the folder with --root";

pub enum Content {
    /// UTF-8 as the client wrote it, which can be read from any place.
    Plain(File),
    /// Compressed or UTF-16, and so read from its start. It yields UTF-8.
    Stream(Box<dyn Read>),
}

pub fn open(path: &Path) -> io::Result<Content> {
    let mut file = open_regular(path)?;
    let head = read_head(&mut file)?;
    let is_utf16 = Encoding::for_bom(&head).is_some_and(|(encoding, _)| encoding != UTF_8);
    if !is_compressed(&head) && !is_utf16 {
        refuse_archive(&head)?;
        return Ok(Content::Plain(file));
    }
    file.rewind()?;
    let mut content = decompressed(file)?;
    let head = read_head(&mut content)?;
    refuse_archive(&head)?;
    Ok(Content::Stream(Box::new(DecodeReaderBytes::new(io::Cursor::new(head).chain(content)))))
}

fn refuse_archive(head: &[u8]) -> io::Result<()> {
    if head.starts_with(b"{") {
        return Ok(());
    }
    match infer::get(head).filter(|kind| kind.matcher_type() == MatcherType::Archive).map(|kind| kind.extension()) {
        Some(kind @ ("pdf" | "sqlite" | "rtf")) => Err(io::Error::other(format!("a {kind} file, not a transcript"))),
        Some(kind) => Err(io::Error::other(format!("a {kind} archive; {ARCHIVE_ADVICE}"))),
        None => Ok(()),
    }
}
