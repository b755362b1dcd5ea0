//! Labels and `#define`s, and which of them each use of a name means.

mod bind;
mod order;
mod spellings;

use rustc_hash::FxHashSet;

use self::spellings::Spellings;
use crate::diagnostic::{Diagnostic, quoted};
use crate::expr::{Expr, Node};
use crate::source::Span;
use crate::syntax::{Word, classify, mistyped_digits};

#[derive(Debug, Default)]
pub struct Names {
    pub symbols: Vec<Symbol>,
    /// The last symbol of each name. The others follow by [`Symbol::namesake`].
    by_name: Spellings,
    /// Each included file, with each file that it has an `#include` for.
    pub(super) needs: FxHashSet<(u32, u32)>,
    /// The `#define`s, each after those that it uses.
    pub evaluation_order: Vec<u32>,
}

#[derive(Debug)]
pub struct Symbol {
    pub span: Span,
    pub file: u32,
    /// The line whose address a label has, or that holds a `#define`.
    pub statement: usize,
    pub definition: Definition,
    /// Its value depends on where code lands.
    pub moves: bool,
    /// The `#define` that holds the string it stands for.
    text: Option<u32>,
    namesake: Option<u32>,
}

#[derive(Debug)]
pub enum Definition {
    Label,
    /// A label for the next byte placed, until that has been found.
    Waiting,
    Value(Box<Expr>),
    /// A `#define` that has no value, for a reason already reported.
    Faulty,
}

/// Why a name means nothing.
pub enum Unresolved {
    Undefined,
    Ambiguous(u32, u32),
}

impl Names {
    pub(super) fn define(
        &mut self,
        name: &str,
        span: Span,
        file: u32,
        statement: usize,
        definition: Definition,
    ) {
        let namesake = self.by_name.insert(name, self.symbols.len() as u32);
        let moves = !matches!(definition, Definition::Value(_));
        self.symbols.push(Symbol {
            span,
            file,
            statement,
            definition,
            moves,
            text: None,
            namesake,
        });
    }

    /// What `name` means in `file`: its own definition, else the only other one.
    pub fn find(&self, name: &str, file: u32) -> Result<u32, Unresolved> {
        let last = self.by_name.get(name).ok_or(Unresolved::Undefined)?;
        match (self.namesakes(last).find(|id| self[*id].file == file), self[last].namesake) {
            (Some(own), _) => Ok(own),
            (None, None) => Ok(last),
            // A library routine must not break because its user has chosen one of the same names.
            (None, Some(other)) => {
                let mut needed =
                    self.namesakes(last).filter(|id| self.needs.contains(&(file, self[*id].file)));
                needed
                    .next()
                    .filter(|_| needed.next().is_none())
                    .ok_or(Unresolved::Ambiguous(other, last))
            }
        }
    }

    fn namesakes(&self, last: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(last), |id| self[*id].namesake)
    }

    /// The string that a symbol stands for.
    pub fn text(&self, symbol: u32) -> Option<&[u8]> {
        match &self[self[symbol].text?].definition {
            Definition::Value(expr) if let Node::Text(bytes) = &expr.node => Some(bytes),
            _ => None,
        }
    }

    /// Whether the value of `expr` depends on where code lands.
    pub fn moves(&self, expr: &Expr) -> bool {
        match &expr.node {
            Node::Here => true,
            Node::Name(Some(symbol)) => self[*symbol].moves,
            Node::Chain(terms) => terms.iter().any(|(_, term)| self.moves(term)),
            _ => false,
        }
    }

    /// The error for a use of `name` at `span`.
    pub fn explain(
        &self,
        name: &str,
        span: Span,
        why: Unresolved,
        sources: &crate::Sources,
    ) -> Diagnostic {
        match why {
            Unresolved::Ambiguous(first, second) => {
                let [one, other] = [first, second].map(|id| sources.find(self[id].span).0.name());
                Diagnostic::error(
                    span,
                    format!("{} is defined in both {one} and {other}", quoted(name)),
                )
                .note(self[first].span, "defined here")
                .note(self[second].span, "and here")
                .help("rename one of them")
            }
            Unresolved::Undefined => Diagnostic::error(
                span,
                format!("{} is not a number, a register or a defined name", quoted(name)),
            )
            .help_if(self.advice(name)),
        }
    }

    fn advice(&self, name: &str) -> Option<String> {
        let capitals = name.to_ascii_uppercase();
        let is_extended = capitals
            .strip_prefix('E')
            .is_some_and(|rest| matches!(classify(rest), Word::Register(_)));
        match capitals.as_str() {
            "IP" => Some("IP cannot be an operand; `$` is the address of the line".into()),
            "DUP" => {
                Some("repeat bytes with the `f` command, or leave room with `a $+COUNT`".into())
            }
            _ if is_extended || capitals == "FS" || capitals == "GS" => {
                Some(format!("{capitals} is a register of the 80386"))
            }
            _ => self
                .by_name
                .nearest(name)
                .map(|known| format!("did you mean {known}?"))
                .or_else(|| mistyped_digits(name)),
        }
    }
}

impl std::ops::Index<u32> for Names {
    type Output = Symbol;

    fn index(&self, id: u32) -> &Symbol {
        &self.symbols[id as usize]
    }
}
