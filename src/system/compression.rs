//! Files that were compressed one by one, with gzip or zstd.

use flate2::read::MultiGzDecoder;
use std::io::{self, Read};

/// Enough of a file's start to tell its kind. A tar archive's mark is at byte 257.
const HEAD_BYTES: u64 = 512;
/// The largest window that `zstd --long` uses, as a power of two.
const LARGEST_WINDOW: u32 = if cfg!(target_pointer_width = "64") { 31 } else { 30 };

/// `a.jsonl` for `a.jsonl.gz`. A name with no other ending, such as `a.gz`, stays as it is.
pub fn without_compression_ending(name: &str) -> &str {
    let is_compression = |ending: &str| ["gz", "zst"].iter().any(|known| ending.eq_ignore_ascii_case(known));
    match name.rsplit_once('.') {
        Some((inner, ending)) if is_compression(ending) && inner.contains('.') => inner,
        _ => name,
    }
}

pub fn read_head(source: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD_BYTES as usize);
    source.take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(head)
}

pub fn is_compressed(head: &[u8]) -> bool {
    infer::archive::is_gz(head) || infer::archive::is_zst(head)
}

/// The content of `source`, whether it is compressed or not.
pub fn decompressed(mut source: impl Read + 'static) -> io::Result<Box<dyn Read>> {
    let head = read_head(&mut source)?;
    let (is_gzip, is_zstd) = (infer::archive::is_gz(&head), infer::archive::is_zst(&head));
    let whole = io::Cursor::new(head).chain(source);
    if is_gzip {
        Ok(Box::new(MultiGzDecoder::new(whole)))
    } else if is_zstd {
        let mut decoder = zstd::Decoder::new(whole)?;
        decoder.window_log_max(LARGEST_WINDOW)?;
        Ok(Box::new(decoder))
    } else {
        Ok(Box::new(whole))
    }
}
