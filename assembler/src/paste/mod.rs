//! From a listing as it was published, pasted or saved to the lines that were typed into DEBUG.
//!
//! [`frame`] cuts away what surrounds the listing, [`session`] tells typing from DEBUG's prompts
//! and output, and [`typography`] undoes what web pages and word processors do within a line.
//! No rule moves a byte: each only picks slices of the file or overwrites a copy of a line in
//! place, so every span still points into the user's file.

mod batch;
mod frame;
mod screen;
mod session;
mod typography;

use std::ops::ControlFlow;

pub(crate) use typography::split_comment;

use crate::diagnostic::Diagnostic;
use crate::isa::Mnemonic;
use crate::source::{Source, Span};
use crate::syntax::Parser;

/// One line as it was typed.
pub(crate) struct Line<'a> {
    /// Knows where `code` and `comment` are.
    pub parser: Parser<'a>,
    pub code: &'a str,
    /// The mnemonic that `code` starts with, and its length. Most lines have one, and need no
    /// second look to be told from commands, prompts and output.
    pub mnemonic: Option<(&'static Mnemonic, usize)>,
    /// The text after `;`.
    pub comment: Option<&'a str>,
    /// The address that DEBUG printed in front of it.
    pub address: Option<ShownAddress>,
    /// The bytes that DEBUG printed, if this is output of `u`, `d` or `e`.
    pub bytes: Option<Vec<u8>>,
    /// It is from a pasted screen.
    pub in_transcript: bool,
    /// Something that the author should hear about.
    pub warning: Option<Box<Diagnostic>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ShownAddress {
    pub segment: Option<u16>,
    pub offset: u16,
    pub span: Span,
}

/// Hands `each` the typed lines of `source`, whose first byte is at `position`.
pub(crate) fn typed_lines(
    source: &Source,
    position: u32,
    each: impl FnMut(&mut Line<'_>) -> ControlFlow<()>,
) {
    let file = Parser::new(source.text(), position);
    session::read(file, &frame::listing(source.text()), source.is_unicode(), each);
}
