//! A program as one plain script that its dialect's real DEBUG takes.
//!
//! Instructions are spelt afresh from their bytes, so whatever the listing said, the script says
//! something that gives the same bytes. Where no spelling does, it says DB.

use rustc_hash::FxHashSet;
use yore::code_pages::CP437;

use super::numbered::{self, MAX_LINE};
use crate::assembly::Assembly;
use crate::isa::{Dialect, respell};
use crate::layout::{COM_START, Follow};
use crate::program::{Definition, Kind, Number, Role, TargetMark};
use crate::syntax::{Command, Node, Scope, Unit, address_comment, annotation, marks};

struct Script<'a> {
    assembly: &'a Assembly,
    dialect: Dialect,
    text: String,
    /// Each label's name, made unique now that all are in one file.
    names: Vec<String>,
    /// The address at which an open `a` block would go on.
    block: Option<u32>,
    /// Lines that wait for a block: at the `-` prompt, a comment is an error.
    comments: Vec<String>,
}

impl Assembly {
    /// The program as a script with no names or includes, in CP437 with CRLF. A file that the
    /// listing does not name is called `default_name`.
    pub fn export(&self, default_name: &str) -> Vec<u8> {
        let (program, dialect) = (&self.program, self.program.dialect);
        let mut script = Script {
            assembly: self,
            dialect,
            text: String::new(),
            names: self.unique_names(),
            block: None,
            comments: Vec::new(),
        };
        if dialect != Dialect::default() {
            script.comments.push(format!(";@dialect {dialect}"));
        }
        script.clear_memory();
        let mut labels: Vec<(usize, usize)> = (program.names.symbols.iter().enumerate())
            .filter(|(id, _)| !script.names[*id].is_empty())
            .map(|(id, symbol)| (symbol.statement, id))
            .collect();
        labels.sort();
        let (mut labels, mut numbers) =
            (labels.into_iter().peekable(), program.numbers().peekable());
        let mut claims = crate::check::claims(program, &self.layout)
            .into_iter()
            .map(|claim| claim.statement)
            .collect::<Vec<_>>();
        claims.sort();
        let last_placed = program.statements.iter().rposition(|statement| statement.places_bytes());
        for index in 0..=program.statements.len() {
            // The last `w` waits for the labels and comments below it, which need an open block.
            let due = |taken_at: usize| {
                if Some(taken_at) > last_placed { program.statements.len() } else { taken_at }
            };
            for file in self.files().iter().filter(|file| due(file.taken_at) == index) {
                script.command(format!("n {}", file.name.as_deref().unwrap_or(default_name)));
                script.command(format!("rcx\r\n{:X}", file.bytes.len()));
                script.command(if u32::from(file.start) == COM_START {
                    "w".into()
                } else {
                    format!("w {:X}", file.start)
                });
            }
            if index < program.statements.len() {
                let own_labels: Vec<String> =
                    std::iter::from_fn(|| labels.next_if(|(line, _)| *line == index))
                        .map(|(_, id)| format!(":{}", script.names[id]))
                        .collect();
                let own_numbers =
                    std::iter::from_fn(|| numbers.next_if(|(line, ..)| *line == index));
                let targets = own_numbers
                    .map(|(_, number, mark)| script.target(index, number, mark))
                    .collect();
                script.statement(index, claims.binary_search(&index).is_ok(), own_labels, targets);
            }
        }
        script.command("q".into());
        CP437.encode_lossy(&script.text, b'?').into_owned()
    }

    /// For each symbol, a name that no other has; empty for what a mark cannot name.
    fn unique_names(&self) -> Vec<String> {
        // A mark on a line of its own names the next byte placed, or else the end of the last block.
        let last = self.program.statements.iter().rposition(|statement| statement.places_bytes());
        let end = last
            .filter(|last| {
                self.program.statements[*last].is_code() && !self.program.statements[*last].is_shown
            })
            .map(|last| self.layout.places[last].end());
        let mut next_placed: Vec<Option<u32>> =
            (self.program.statements.iter().zip(&self.layout.places).rev())
                .scan(end, |next, (statement, place)| {
                    *next = (place.size > 0 && statement.places_bytes())
                        .then_some(place.address)
                        .or(*next);
                    Some(*next)
                })
                .collect();
        next_placed.reverse();
        let mut taken = FxHashSet::default();
        let name = |(id, symbol): (usize, &crate::program::Symbol)| {
            let name = self.sources().text(symbol.span);
            match symbol.definition {
                _ if next_placed[symbol.statement]
                    != Some(self.layout.places[symbol.statement].address) =>
                {
                    String::new()
                }
                Definition::Label if name.len() < 60 && taken.insert(name.to_ascii_uppercase()) => {
                    name.to_owned()
                }
                Definition::Label => (id..)
                    .map(|n| format!("{}_{n}", &name[..name.len().min(50)]))
                    .find(|name| {
                        self.program.names.find(name, 0).is_err()
                            && taken.insert(name.to_ascii_uppercase())
                    })
                    .unwrap_or_default(),
                _ => String::new(),
            }
        };
        self.program.names.symbols.iter().enumerate().map(name).collect()
    }
}

impl Script<'_> {
    fn line(&mut self, line: &str) {
        self.text.extend([line, "\r\n"]);
    }

    fn command(&mut self, command: String) {
        if let Some(address) = self.block {
            self.open(address);
            self.line("");
        }
        self.block = None;
        self.line(&command);
    }

    /// Goes on in a block at `address`, starting with the comments that have waited for one.
    fn open(&mut self, address: u32) {
        if self.block != Some(address) {
            if self.block.replace(address).is_some() {
                self.line("");
            }
            self.line(&format!("a {address:X}"));
        }
        for comment in std::mem::take(&mut self.comments) {
            self.line(&comment);
        }
    }

    /// Real DEBUG starts on whatever memory holds, so gaps have to be zeroed.
    fn clear_memory(&mut self) {
        let Assembly { program, layout, .. } = self.assembly;
        let moved =
            program.statements.iter().enumerate().filter_map(|(index, statement)| match statement
                .command()?
            {
                Command::Move(from, _) => layout.at(program, index).range(from, 0).ok(),
                _ => None,
            });
        let written =
            self.assembly.files().iter().map(|file| (file.start, file.bytes.len() as u32));
        for (start, len) in written.chain(moved).filter(|(_, len)| *len > 0) {
            self.line(&format!("f {start:X} {:X} 0", (u32::from(start) + len - 1).min(0xFFFF)));
        }
    }

    /// The mark that keeps the meaning of a number, if it has one.
    fn target(
        &self,
        index: usize,
        number: Number<'_>,
        mark: Option<&TargetMark>,
    ) -> Option<String> {
        let Assembly { program, layout, .. } = self.assembly;
        let mut labels = Vec::new();
        number.expr.leaves(&mut |leaf| {
            labels.extend(if let Node::Name(symbol) = leaf.node { symbol } else { None })
        });
        labels.retain(|symbol| program.names[*symbol].moves);
        let symbol = match (mark, layout.follows.get(&number.expr.span.start), &labels[..]) {
            (Some(TargetMark { symbol: Some(symbol), .. }), ..)
            | (_, Some(Follow::Symbol(symbol, _)), _)
            | (None, _, [symbol]) => *symbol,
            (Some(mark), ..) => return Some(program.sources.text(mark.span).to_owned()),
            (None, _, [])
                if number.role == Role::Word
                    && !number.expr.is_numeric()
                    && !program.names.moves(number.expr) =>
            {
                return Some(">-".into());
            }
            _ => return None,
        };
        let offset = layout
            .at(program, index)
            .number(number.expr)
            .ok()?
            .checked_sub(layout.value(program, symbol)?)?;
        match (self.names[symbol as usize].as_str(), offset) {
            ("", _) => (!program.names[symbol].moves).then(|| ">-".into()),
            (name, 0) => Some(format!(">{name}")),
            (name, 1..0x1000) => Some(format!(">{name}+{offset:X}")),
            (name, -0xFF..0) => Some(format!(">{name}-{:X}", -offset)),
            _ => None,
        }
    }

    fn statement(
        &mut self,
        index: usize,
        has_address: bool,
        labels: Vec<String>,
        mut targets: Vec<Option<String>>,
    ) {
        let Assembly { program, layout, .. } = self.assembly;
        let (statement, place, scope) =
            (&program.statements[index], layout.places[index], layout.at(program, index));
        let comment = program.sources.text(statement.comment);
        let mut rest = marks(comment);
        rest.by_ref().for_each(drop);
        let prose = match annotation(comment) {
            Some((keyword, _)) if keyword.eq_ignore_ascii_case("dialect") => "",
            Some(_) => comment,
            None => address_comment(rest.prose)
                .filter(|_| has_address)
                .map_or(rest.prose, |(_, _, prose)| prose),
        };
        if statement.is_instruction() {
            // Marks go with the numbers in order, so one that is missing ends them.
            targets.truncate(targets.iter().take_while(|target| target.is_some()).count());
            let is_partial =
                targets.len() < statement.numbers().count() && targets == [Some(">-".into())];
            let targets: Vec<String> =
                targets.into_iter().flatten().filter(|_| !is_partial).collect();
            return self.instruction(&layout.code[index], place.address, prose, &labels, &targets);
        }
        let is_blank_comment = statement.comment != Default::default()
            && matches!(statement.kind, Kind::Nothing)
            && comment.is_empty()
            && statement.span.range().is_empty();
        self.comments.extend(is_blank_comment.then(|| ";".to_owned()));
        self.remark(prose);
        self.comments.extend(labels.iter().map(|label| format!("; {label}")));
        let listed = |items, unit| scope.list(items, unit).unwrap_or_default();
        if place.size > 0
            && (statement.is_code() && !statement.is_shown || !self.comments.is_empty())
        {
            self.open(place.address);
        }
        match (&statement.kind, statement.command()) {
            (Kind::Data(Unit::Word, items), _)
                if items.iter().all(|item| scope.text(item).is_none()) =>
            {
                for words in listed(items, Unit::Word).chunks(24) {
                    let words: Vec<String> = words
                        .chunks(2)
                        .map(|word| format!("{:02X}{:02X}", word[1], word[0]))
                        .collect();
                    self.line(&format!("DW      {}", words.join(",")));
                }
            }
            (Kind::Data(unit, items), _) if !statement.is_shown => {
                self.data(&listed(items, *unit), None)
            }
            (Kind::Data(_, items), _) | (_, Some(Command::Enter(_, items))) => {
                self.data(&listed(items, Unit::Byte), Some(place.address))
            }
            (_, Some(Command::Fill(_, items))) => {
                let pattern = scope
                    .pattern(items, scope.list_len(items, Unit::Byte).min(place.size as usize))
                    .unwrap_or_default();
                match numbered::list(&pattern, MAX_LINE - 12, 3) {
                    (list, taken) if taken == pattern.len() => {
                        self.command(format!("f {:X} {:X} {list}", place.address, place.end() - 1))
                    }
                    _ => self.data(
                        &scope.pattern(items, place.size as usize).unwrap_or_default(),
                        Some(place.address),
                    ),
                }
            }
            (_, Some(Command::Move(from, _))) => {
                let from = u32::from(scope.offset(&from.start.offset).unwrap_or_default());
                self.command(format!("m {from:X} {:X} {:X}", from + place.size - 1, place.address));
            }
            _ => {}
        }
        if statement.is_code() && place.size > 0 && self.block.is_some() {
            self.block = Some(place.end());
        }
    }

    /// DB lines, or `e` lines from `entered_at`. No DEBUG takes a comment after either.
    fn data(&mut self, mut bytes: &[u8], mut entered_at: Option<u32>) {
        while !bytes.is_empty() {
            let (list, taken) = numbered::list(bytes, MAX_LINE - 8, 3);
            match &mut entered_at {
                Some(address) => self.command(format!(
                    "e {:X} {list}",
                    std::mem::replace(address, *address + taken as u32)
                )),
                None => self.line(&format!("DB      {list}")),
            }
            bytes = &bytes[taken..];
        }
    }

    /// Prose on lines of its own, wrapped so that no part of it reads as a mark.
    fn remark(&mut self, prose: &str) {
        let prose: String =
            prose.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
        let is_annotation = annotation(&prose).is_some();
        let mut rest = prose.trim_end();
        while !rest.is_empty() {
            let limit = rest.char_indices().nth(MAX_LINE - 3).map(|(at, _)| at);
            let end = limit.map_or(rest.len(), |limit| {
                rest[..limit].rfind(' ').filter(|space| *space > 0).unwrap_or(limit)
            });
            let (part, is_whole) = (&rest[..end], end == prose.trim_end().len());
            self.comments.push(match (annotation(part), marks(part).next()) {
                (Some(_), _) if is_annotation && is_whole => format!(";{part}"),
                (Some(_), _) => format!(";.{part}."),
                (None, mark) => format!("; {part}{}", if mark.is_some() { "." } else { "" }),
            });
            rest = rest[end..].trim_start();
        }
    }

    /// A line for each prefix, which every DEBUG takes, and one for the instruction.
    fn instruction(
        &mut self,
        mut bytes: &[u8],
        mut address: u32,
        prose: &str,
        mut labels: &[String],
        targets: &[String],
    ) {
        let mut prose = prose;
        while !bytes.is_empty() {
            let spelt = respell(bytes, address as u16, self.dialect);
            let len = spelt.as_ref().map_or(bytes.len(), |spelt| spelt.len);
            let mut line = spelt.map(|spelt| {
                numbered::with_address(numbered::instruction(&spelt, self.dialect), address)
            });
            let targets = if len == bytes.len() { targets } else { &[] };
            let marks_len =
                |marks: &[String]| marks.iter().map(|mark| mark.len() + 1).sum::<usize>();
            let room = line.as_ref().map_or(0, |line| MAX_LINE.saturating_sub(line.len()));
            let targets = if marks_len(targets) <= room { targets } else { &[] };
            let is_plain = !prose.contains(char::is_control) && annotation(prose).is_none();
            if !is_plain
                || prose.chars().count() + 1 + marks_len(targets) + marks_len(labels) > room
            {
                self.remark(std::mem::take(&mut prose));
            }
            if marks_len(targets) + marks_len(labels) > room {
                self.comments
                    .extend(std::mem::take(&mut labels).iter().map(|label| format!("; {label}")));
            }
            self.open(address);
            match &mut line {
                Some(line) => {
                    let words = [std::mem::take(&mut prose)].into_iter().chain(
                        targets.iter().chain(std::mem::take(&mut labels)).map(String::as_str),
                    );
                    words.filter(|word| !word.is_empty()).for_each(|word| line.extend([" ", word]));
                    self.line(line);
                }
                None => {
                    self.line(&format!("DB      {}", numbered::list(bytes, MAX_LINE, usize::MAX).0))
                }
            }
            (bytes, address) = (&bytes[len..], address + len as u32);
            self.block = Some(address);
        }
    }
}
