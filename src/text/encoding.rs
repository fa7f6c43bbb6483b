//! From bytes to text.

use anyhow::{Result, bail};
use encoding_rs::{DecoderResult, Encoding};

/// For what the client reads too, and so takes for UTF-8: a hook's output, a skill, the settings. A byte order mark is
/// honoured. Also says whether some bytes were invalid, and became U+FFFD.
pub fn decode_unicode(bytes: &[u8]) -> (String, bool) {
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes);
    (text.into_owned(), had_errors)
}

/// Decodes `bytes` by their byte order mark, or else as `encoding`. An invalid byte is an error that names its line.
pub fn decode_strictly(bytes: &[u8], encoding: &'static Encoding) -> Result<String> {
    let mut decoder = encoding.new_decoder();
    let capacity = decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or(0);
    let mut text = String::with_capacity(capacity);
    let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    if result != DecoderResult::InputEmpty {
        let line_number = 1 + text.matches('\n').count().max(text.matches('\r').count());
        bail!("line {line_number} is not valid {}", decoder.encoding().name());
    }
    text.shrink_to_fit();
    Ok(text)
}
