//! An expression as it is written.

use thin_vec::ThinVec;

use crate::source::Span;

/// A number as written: `-1` and `FFFF` are one word, but not every DEBUG encodes them alike.
pub type Value = i64;

/// A number, a name, a string or arithmetic on them, as written.
#[derive(Clone, Debug)]
pub struct Expr {
    pub(crate) span: Span,
    pub(crate) node: Node,
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Number(Value),
    /// Spelt by the span. The symbol is filled in once the whole program has been read.
    Name(Option<u32>),
    /// `$`.
    Here,
    Text(ThinVec<u8>),
    /// Operators of one rank, applied from the left to 0. Flat, so that a long sum is not deep.
    Chain(ThinVec<(char, Expr)>),
}

impl Expr {
    pub(crate) fn number(value: Value) -> Expr {
        Expr { span: Span::default(), node: Node::Number(value) }
    }

    pub(crate) fn chain(terms: Vec<(char, Expr)>, span: Span) -> Expr {
        match <[_; 1]>::try_from(terms) {
            Ok([('+', only)]) => only,
            Ok([('-', Expr { node: Node::Number(value), .. })]) => {
                Expr { span, node: Node::Number(-value) }
            }
            Ok(only) => Expr { span, node: Node::Chain(only.into()) },
            Err(terms) => Expr { span, node: Node::Chain(terms.into()) },
        }
    }

    /// Calls `visit` on each number, name, `$` and string.
    pub(crate) fn leaves<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match &self.node {
            Node::Chain(terms) => terms.iter().for_each(|(_, term)| term.leaves(visit)),
            _ => visit(self),
        }
    }

    pub(crate) fn leaves_mut(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        match &mut self.node {
            Node::Chain(terms) => terms.iter_mut().for_each(|(_, term)| term.leaves_mut(visit)),
            _ => visit(self),
        }
    }

    /// Whether it is written with numbers alone.
    pub(crate) fn is_numeric(&self) -> bool {
        match &self.node {
            Node::Number(_) => true,
            Node::Chain(terms) => terms.iter().all(|(_, term)| term.is_numeric()),
            _ => false,
        }
    }
}
