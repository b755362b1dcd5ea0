//! The values of expressions, lists and ranges, given what their names stand for.

use super::command::{Extent, Range};

use super::line::Unit;
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Node, Value};
use crate::isa::{Instruction, too_large};
use crate::source::Span;

/// The error is `None` where its cause has been reported already.
pub type Evaluated<T> = Result<T, Option<Box<Diagnostic>>>;

fn error<T>(span: Span, message: impl Into<String>) -> Evaluated<T> {
    Err(Some(Box::new(Diagnostic::error(span, message))))
}

pub trait Scope {
    fn value_of(&self, name: Span, symbol: Option<u32>) -> Evaluated<Value>;

    /// The string that a name stands for.
    fn text_of(&self, name: Span, symbol: Option<u32>) -> Option<&[u8]>;

    /// The value of `$`.
    fn here(&self) -> Value;

    /// A whole operand, item or argument.
    fn number(&self, expr: &Expr) -> Evaluated<Value> {
        self.evaluate(expr)
    }

    /// An offset at which a command works.
    fn offset(&self, expr: &Expr) -> Evaluated<u16> {
        self.word(expr)
    }

    /// The string that `expr` is or names.
    fn text<'a>(&'a self, expr: &'a Expr) -> Option<&'a [u8]> {
        match &expr.node {
            Node::Text(bytes) => Some(bytes),
            Node::Name(symbol) => self.text_of(expr.span, *symbol),
            _ => None,
        }
    }

    fn evaluate(&self, expr: &Expr) -> Evaluated<Value> {
        match (&expr.node, self.text(expr)) {
            (Node::Number(value), _) => Ok(*value),
            (_, Some([letter])) => Ok((*letter).into()),
            (Node::Text(_), _) | (_, Some(_)) => {
                error(expr.span, "only a string of one character can stand for a number")
            }
            (Node::Name(symbol), _) => self.value_of(expr.span, *symbol),
            (Node::Here, _) => Ok(self.here()),
            (Node::Chain(terms), _) => terms.iter().try_fold(0, |left: Value, (operator, term)| {
                let right = self.evaluate(term)?;
                let result = match operator {
                    '+' => left.checked_add(right),
                    '-' => left.checked_sub(right),
                    '*' => left.checked_mul(right),
                    _ if right == 0 => return error(term.span, "division by zero"),
                    _ => left.checked_div(right),
                };
                match result {
                    Some(result) if result != Value::MIN && right.abs() != Value::MAX => Ok(result),
                    _ => error(expr.span, "this arithmetic overflows"),
                }
            }),
        }
    }

    /// A number that must fit in `unit`, signed or not.
    fn sized(&self, expr: &Expr, unit: Unit) -> Evaluated<u32> {
        let (value, limit) = (self.number(expr)?, (1 << (8 * unit as u32)) - 1);
        if value.abs() > limit {
            return Err(Some(Box::new(too_large(value, limit, expr.span))));
        }
        Ok(value as u32)
    }

    fn word(&self, expr: &Expr) -> Evaluated<u16> {
        Ok(self.sized(expr, Unit::Word)? as u16)
    }

    /// The value of each operand, 0 where it has none.
    fn operands(&self, instruction: &Instruction) -> Evaluated<[Value; 5]> {
        let mut values = [0; 5];
        for (value, operand) in values.iter_mut().zip(&instruction.operands) {
            if let Some(expr) = &operand.value {
                *value = self.number(expr)?;
            }
        }
        Ok(values)
    }

    /// How many bytes a list makes. A string is copied as it is, even after DW.
    fn list_len(&self, items: &[Expr], unit: Unit) -> usize {
        items.iter().map(|item| self.text(item).map_or(unit as usize, <[u8]>::len)).sum()
    }

    fn list(&self, items: &[Expr], unit: Unit) -> Evaluated<Vec<u8>> {
        let mut bytes = Vec::with_capacity(items.len());
        for item in items {
            match self.text(item) {
                Some(text) => bytes.extend(text),
                None => bytes.extend(&self.sized(item, unit)?.to_le_bytes()[..unit as usize]),
            }
        }
        Ok(bytes)
    }

    /// `len` bytes of a list that repeats, as `f` stores it.
    fn pattern(&self, items: &[Expr], len: usize) -> Evaluated<Vec<u8>> {
        let mut pattern = Vec::new();
        for item in items {
            let room = len - pattern.len();
            match self.text(item) {
                Some(text) => pattern.extend(text.iter().take(room)),
                None => pattern.extend([self.sized(item, Unit::Byte)? as u8].iter().take(room)),
            }
        }
        if pattern.is_empty() {
            return error(
                items.first().map(|item| item.span).unwrap_or_default(),
                "there are no bytes here to fill with",
            );
        }
        let mut bytes = pattern.repeat(len.div_ceil(pattern.len()));
        bytes.truncate(len);
        Ok(bytes)
    }

    /// The first offset and the length of `range`, which has `default` bytes if it gives no end.
    fn range(&self, range: &Range, default: u32) -> Evaluated<(u16, u32)> {
        let start = self.offset(&range.start.offset)?;
        let room = 0x10000 - u32::from(start);
        let len = match &range.extent {
            Extent::Default => default.min(room),
            Extent::Last(last) => match self.offset(last)?.checked_sub(start) {
                Some(more) => u32::from(more) + 1,
                None => {
                    return error(
                        last.span,
                        format!("this range ends before its start, {start:04X}"),
                    );
                }
            },
            // To DEBUG, a length of 0 is the whole segment.
            Extent::Length(len) => match u32::from(self.word(len)?.wrapping_sub(1)) + 1 {
                len if len <= room => len,
                0x10000 => {
                    return error(len.span, "a length of 0 means 10000 bytes, which run past FFFF");
                }
                _ => return error(len.span, "this range runs past FFFF"),
            },
        };
        Ok((start, len))
    }
}
