//! What names and numbers stand for at one statement of a layout.

use super::{Follow, Layout};
use crate::isa::Value;
use crate::program::Program;
use crate::source::Span;
use crate::syntax::{Evaluated, Expr, Node, Scope};

pub struct At<'a> {
    pub(super) program: &'a Program,
    pub(super) layout: &'a Layout,
    pub(super) statement: usize,
}

impl At<'_> {
    fn follow(&self, expr: &Expr) -> Option<&Follow> {
        let follows = &self.layout.follows;
        if follows.is_empty() { None } else { follows.get(&expr.span.start) }
    }
}

impl Scope for At<'_> {
    fn value_of(&self, _: Span, symbol: Option<u32>) -> Evaluated<Value> {
        symbol.and_then(|symbol| self.layout.value(self.program, symbol)).ok_or(None)
    }

    fn text_of(&self, _: Span, symbol: Option<u32>) -> Option<&[u8]> {
        self.program.names.text(symbol?)
    }

    fn here(&self) -> Value {
        self.layout.places[self.statement].here.into()
    }

    #[inline]
    fn number(&self, expr: &Expr) -> Evaluated<Value> {
        match self.follow(expr) {
            None if let Node::Number(value) = expr.node => Ok(value),
            None => self.evaluate(expr),
            Some(Follow::Line(line, offset)) => {
                Ok(Value::from(self.layout.places[*line].address) + offset)
            }
            Some(Follow::Symbol(symbol, offset)) => {
                Ok(self.value_of(expr.span, Some(*symbol))?.saturating_add(*offset))
            }
        }
    }

    /// A fixed address moves with its file. One that is a label has moved already.
    fn offset(&self, expr: &Expr) -> Evaluated<u16> {
        let is_fixed = !self.program.names.moves(expr) && self.follow(expr).is_none();
        let moved_by = self.layout.offsets[self.program.statements[self.statement].file as usize];
        let offset = Value::from(self.word(expr)?) + if is_fixed { moved_by } else { 0 };
        u16::try_from(offset).map_err(|_| Some(Box::new(crate::image::too_long(expr.span))))
    }
}
