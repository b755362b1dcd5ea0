//! Labels and `#define`s, and which of them each use of a name means.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Kind, Program};
use crate::diagnostic::{Diagnostic, Report, nearest, quoted};
use crate::source::Span;
use crate::syntax::{Expr, MAX_DEPTH, Node, Word, classify, mistyped_digits};

#[derive(Debug, Default)]
pub struct Names {
    pub symbols: Vec<Symbol>,
    /// The last symbol of each name. The others follow by [`Symbol::namesake`].
    by_name: FxHashMap<Box<str>, u32>,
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
    Value(Expr),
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
        let id = self.symbols.len() as u32;
        let namesake = match self.by_name.entry(name.to_ascii_uppercase().into()) {
            Entry::Occupied(mut last) => Some(last.insert(id)),
            Entry::Vacant(first) => {
                first.insert(id);
                None
            }
        };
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
        let has_lowercase = name.bytes().any(|letter| letter.is_ascii_lowercase());
        let last = if has_lowercase {
            self.by_name.get(&*name.to_ascii_uppercase())
        } else {
            self.by_name.get(name)
        };
        let last = *last.ok_or(Unresolved::Undefined)?;
        match (self.namesakes(last).find(|id| self[*id].file == file), self[last].namesake) {
            (Some(own), _) => Ok(own),
            (None, None) => Ok(last),
            (None, Some(other)) => Err(Unresolved::Ambiguous(other, last)),
        }
    }

    fn namesakes(&self, last: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(last), |id| self[*id].namesake)
    }

    /// The string that a symbol stands for.
    pub fn text(&self, symbol: u32) -> Option<&[u8]> {
        match &self[self[symbol].text?].definition {
            Definition::Value(Expr { node: Node::Text(bytes), .. }) => Some(bytes),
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
            _ => nearest(name, self.by_name.keys().map(|known| &**known))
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

impl Program {
    /// Ties every use of a name to its symbol, once all files have been read.
    pub(super) fn bind_names(&mut self, report: &mut Report) {
        self.settle_waiting_labels();
        self.refuse_redefinitions(report);
        let mut definitions: Vec<(usize, Expr)> = Vec::new();
        for (id, symbol) in self.names.symbols.iter().enumerate() {
            if let Definition::Value(expr) = &symbol.definition {
                definitions.push((id, expr.clone()));
            }
        }
        let (names, sources) = (&self.names, &self.sources);
        let mut bind = |expr: &mut Expr, file: u32| {
            expr.leaves_mut(&mut |leaf| {
                let Node::Name(symbol) = &mut leaf.node else { return };
                let name = sources.text(leaf.span);
                match names.find(name, file) {
                    Ok(found) => *symbol = Some(found),
                    Err(why) if !report.is_full() => {
                        report.add(names.explain(name, leaf.span, why, sources))
                    }
                    Err(_) => {}
                }
            });
        };
        for statement in &mut self.statements {
            let file = statement.file;
            statement.visit_exprs(|expr| {
                if !matches!(expr.node, Node::Number(_)) {
                    bind(expr, file);
                }
            });
        }
        definitions.iter_mut().for_each(|(id, expr)| bind(expr, names.symbols[*id].file));
        self.bind_marks(report);
        for (id, expr) in definitions {
            self.names.symbols[id].definition = Definition::Value(expr);
        }
        self.names.order_definitions(report);
    }

    fn bind_marks(&mut self, report: &mut Report) {
        // DEBUG takes no comment after data, so its marks may stand alone on the line above.
        let statements = &self.statements;
        self.marks.retain_mut(|mark| {
            let is_alone = matches!(statements[mark.statement].kind, Kind::Nothing);
            mark.statement += usize::from(is_alone);
            !is_alone || matches!(statements[mark.statement].kind, Kind::Data(..))
        });
        let mut advised = 0;
        for mark in &mut self.marks {
            let Some(name) = mark.name.map(|name| self.sources.text(name)) else { continue };
            match self.names.find(name, self.statements[mark.statement].file) {
                Ok(symbol) => mark.symbol = Some(symbol),
                Err(Unresolved::Undefined) => {
                    advised += 1;
                    let unchecked = Diagnostic::warning(
                        mark.span,
                        format!("nothing defines {}, so the number stands unchecked", quoted(name)),
                    );
                    report.add(
                        unchecked
                            .help_if((advised < 20).then(|| self.names.advice(name)).flatten()),
                    );
                }
                Err(why) => report.add(self.names.explain(name, mark.span, why, &self.sources)),
            }
        }
    }

    /// Gives each label and annotation on a line of its own the next statement that places bytes.
    fn settle_waiting_labels(&mut self) {
        let (statements, files) = (&self.statements, &self.files);
        let mut found = 0;
        let mut next_placed = |from: usize| {
            if found < from || found == 0 {
                found = statements[from..]
                    .iter()
                    .position(|statement| statement.places_bytes())
                    .map_or(statements.len(), |more| from + more);
            }
            found.min(files[statements[from].file as usize].statements.end - 1)
        };
        let waiting = self
            .names
            .symbols
            .iter_mut()
            .filter(|symbol| matches!(symbol.definition, Definition::Waiting));
        let mut subjects: Vec<&mut usize> =
            self.annotations.iter_mut().map(|annotation| &mut annotation.subject).collect();
        for symbol in waiting {
            symbol.definition = Definition::Label;
            subjects.push(&mut symbol.statement);
        }
        subjects.sort_by_key(|subject| **subject);
        subjects.into_iter().for_each(|subject| *subject = next_placed(*subject));
    }

    fn refuse_redefinitions(&self, report: &mut Report) {
        let is_label = |symbol: &Symbol| matches!(symbol.definition, Definition::Label);
        for symbol in &self.names.symbols {
            let Some(namesake) = symbol.namesake.filter(|_| !report.is_full()) else { continue };
            let earlier = self
                .names
                .namesakes(namesake)
                .map(|id| &self.names[id])
                .find(|earlier| earlier.file == symbol.file);
            // A routine's header and its first line may both name it.
            if let Some(earlier) = earlier.filter(|earlier| {
                !(is_label(symbol) && is_label(earlier) && earlier.statement == symbol.statement)
            }) {
                let message = format!(
                    "{} is already defined in this file",
                    quoted(self.sources.text(symbol.span))
                );
                report.add(
                    Diagnostic::error(symbol.span, message)
                        .note(earlier.span, "first defined here"),
                );
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    Underway,
    Done,
}

impl Names {
    fn order_definitions(&mut self, report: &mut Report) {
        let mut visits = vec![Visit::NotYet; self.symbols.len()];
        for id in 0..self.symbols.len() {
            self.order(id, 0, &mut visits, report);
        }
    }

    fn order(&mut self, id: usize, depth: usize, visits: &mut [Visit], report: &mut Report) {
        let symbol = &self.symbols[id];
        let Definition::Value(expr) = &symbol.definition else { return };
        let problem = match visits[id] {
            Visit::Done => return,
            Visit::Underway => Some("this name is defined in terms of itself".to_owned()),
            Visit::NotYet => {
                (depth > MAX_DEPTH).then(|| format!("names are nested over {MAX_DEPTH} deep here"))
            }
        };
        if let Some(problem) = problem {
            report.add(Diagnostic::error(symbol.span, problem));
            self.symbols[id].definition = Definition::Faulty;
            return;
        }
        visits[id] = Visit::Underway;
        let mut used = Vec::new();
        expr.leaves(&mut |leaf| {
            used.extend(if let Node::Name(symbol) = leaf.node { symbol } else { None })
        });
        for used in used {
            self.order(used as usize, depth + 1, visits, report);
        }
        visits[id] = Visit::Done;
        if let Definition::Value(expr) = &self.symbols[id].definition {
            let text = match expr.node {
                Node::Text(_) => Some(id as u32),
                Node::Name(Some(other)) => self[other].text,
                _ => None,
            };
            (self.symbols[id].moves, self.symbols[id].text) = (self.moves(expr), text);
            self.evaluation_order.push(id as u32);
        }
    }
}
