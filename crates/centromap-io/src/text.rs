//! Text in any encoding, a block at a time.

use std::io::Read;

use centromap::{Error, Result};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8};

use crate::input::{Stream, unreadable};

/// The most bytes in one row of a text file.
const MAX_ROW_BYTES: usize = 64 << 20;

/// Tiny for the fuzzer, whose inputs could not otherwise reach a second block.
const BLOCK_BYTES: u64 = if cfg!(fuzzing) { 256 } else { 4 << 20 };
/// How much text the encoding is guessed from, counted from the first byte that is not ASCII.
const GUESS_BYTES: usize = 16 << 10;

pub(crate) struct TextReader<'a> {
    stream: Stream<'a>,
    raw: Vec<u8>,
    /// Chosen at the first byte that is not ASCII, since until then all encodings agree.
    decoder: Option<Decoder>,
    /// Decoded text that has not been consumed.
    pub text: String,
    /// Whether `text` runs to the end of the input.
    pub ended: bool,
}

impl<'a> TextReader<'a> {
    /// Starts with the first block read.
    pub fn new(stream: Stream<'a>) -> Result<Self> {
        let mut reader =
            Self { stream, raw: Vec::new(), decoder: None, text: String::new(), ended: false };
        reader.read_block()?;
        Ok(reader)
    }

    /// Adds a block to `text`, unless the input has ended.
    pub fn read_block(&mut self) -> Result<()> {
        if self.ended {
            return Ok(());
        }
        self.raw.clear();
        let count = self
            .stream
            .by_ref()
            .take(BLOCK_BYTES)
            .read_to_end(&mut self.raw)
            .map_err(unreadable)?;
        self.ended = (count as u64) < BLOCK_BYTES;
        if self.decoder.is_none() && !self.raw.is_ascii() {
            let sample =
                &self.raw[..count.min(Encoding::ascii_valid_up_to(&self.raw) + GUESS_BYTES)];
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(sample, self.ended && sample.len() == count);
            self.decoder = Some(detector.guess(None, Utf8Detection::Allow).new_decoder());
        }
        match &mut self.decoder {
            Some(decoder) => {
                self.text.reserve(decoder.max_utf8_buffer_length(count).expect("a block is small"));
                let _ = decoder.decode_to_string(&self.raw, &mut self.text, self.ended);
            }
            None => self.text.push_str(&UTF_8.decode_without_bom_handling(&self.raw).0),
        }
        Ok(())
    }

    /// Moves the first `length` bytes of `text` into `block`, whose memory is reused.
    pub fn take(&mut self, length: usize, block: &mut String) {
        block.clear();
        block.push_str(&self.text[length..]);
        std::mem::swap(block, &mut self.text);
        block.truncate(length);
    }

    /// Reads on because `text` ends within a row. If that is too long, `line_of` finds it in `text`.
    pub fn extend_row(&mut self, line_of: impl FnOnce(&str) -> usize) -> Result<()> {
        if self.text.len() > MAX_ROW_BYTES {
            let limit = MAX_ROW_BYTES >> 20;
            let cause = format!("the row is over the limit of {limit} MiB; is a quote left open?");
            return Err(at_line(line_of(&self.text), cause));
        }
        self.read_block()
    }
}

pub(crate) fn at_line(line: usize, cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("line {line}: {cause}"))
}

/// A user's text for a message: quoted, with control characters escaped, and not too long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The length of the line break that `bytes` starts with: 2, 1 or, if there is none, 0.
#[inline]
pub(crate) fn line_break(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

/// The lines of `text`, whichever line breaks it has.
pub(crate) fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
        let line = Some(&text[..end]).filter(|_| !text.is_empty());
        text = &text[end + line_break(&text.as_bytes()[end..])..];
        line
    })
}
