//! Passes down the program, until nothing changes.
//!
//! They start from the smallest sizes, and so end at the smallest layout.

use super::{Fault, Layout, Place};
use crate::expr::Expr;
use crate::isa::{Code, Misfit};
use crate::limits::{COM_START, MAX_PASSES};
use crate::program::{Definition, Kind, Program, Statement};
use crate::syntax::{Command, Scope};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;

/// Far past the end of a segment, and far from overflow.
pub const TOO_FAR: u32 = 1 << 30;

impl Layout {
    /// Runs passes until every address and size agrees with every other.
    pub fn settle(&mut self, program: &Program) {
        let depends = |expr: &Expr| {
            program.names.moves(expr)
                || !self.follows.is_empty() && self.follows.contains_key(&expr.span.start)
        };
        let is_dependent = |statement: &Statement| {
            statement.instruction().is_some_and(|instruction| {
                instruction.operands.iter().flat_map(|operand| &operand.value).any(depends)
            })
        };
        let dependent: Vec<usize> = program
            .detailed()
            .filter(|(_, statement)| is_dependent(statement))
            .map(|(index, _)| index)
            .collect();
        let has_moving_origin = program
            .detailed()
            .flat_map(|(_, statement)| statement.command())
            .any(|command| command.is_placed_by(depends));
        let mut is_dependent = vec![false; program.statements.len()];
        for &index in &dependent {
            (is_dependent[index], self.places[index].size) = (true, 2);
        }
        self.unsettled = None;
        self.evaluate_definitions(program);
        let mut seen = FxHashSet::default();
        for pass in 0.. {
            let moved = self.place(program, &is_dependent, pass == 0).filter(|_| has_moving_origin);
            self.evaluate_definitions(program);
            let mut resized = Vec::new();
            for &index in &dependent {
                let before = self.places[index].size;
                self.encode(program, index);
                resized.extend((self.places[index].size != before).then_some((index, before)));
            }
            let Some(restless) = resized.first().map(|(index, _)| *index).or(moved) else { return };
            self.grow_jumps(program, &resized);
            if pass == MAX_PASSES || !seen.insert(FxBuildHasher.hash_one(&self.places)) {
                self.unsettled = Some(restless);
                return;
            }
        }
    }

    fn evaluate_definitions(&mut self, program: &Program) {
        for &id in &program.names.evaluation_order {
            if let Definition::Value(expr) = &program.names[id].definition {
                self.values[id as usize] =
                    self.at(program, program.names[id].statement).evaluate(expr).ok();
            }
        }
    }

    /// One walk down the program. Sizes that depend on names are taken as they are.
    /// Returns the first command whose place has changed.
    fn place(&mut self, program: &Program, is_dependent: &[bool], is_first: bool) -> Option<usize> {
        let (mut here, mut moved) = (COM_START, None);
        // For each include that is open, the end of the highest bytes that it has placed.
        let mut tops: Vec<u32> = Vec::new();
        for (index, statement) in program.statements.iter().enumerate() {
            if let Kind::Plain(code) = &statement.kind {
                self.places[index] = Place { address: here, size: code.len() as u32, here };
                here = self.places[index].end().min(TOO_FAR);
                tops.last_mut().into_iter().for_each(|top| *top = here.max(*top));
                continue;
            }
            let before = self.places[index];
            let is_included = program.files[statement.file as usize].is_included;
            match statement.kind {
                Kind::Start if is_included => {
                    tops.push(here);
                    let offset =
                        i64::from(here) - i64::from(self.lowest_origin(program, statement.file));
                    self.offsets[statement.file as usize] = offset;
                    here = (i64::from(COM_START) + offset).clamp(0, TOO_FAR.into()) as u32;
                    self.places[index] = Place { address: tops[tops.len() - 1], size: 0, here };
                    continue;
                }
                Kind::End if is_included => {
                    here = tops.pop().map_or(here, |top| {
                        if program.file_of(index).is_numbered { top } else { top.max(here) }
                    })
                }
                _ => {}
            }
            self.places[index] = Place { address: here, here, ..before };
            match &statement.kind {
                Kind::Instruction(..) if is_dependent[index] => {}
                // Other instructions keep the bytes that they have, wherever they go.
                Kind::Instruction(instruction, _)
                    if is_first && self.code(program, index).is_empty()
                        || instruction.mnemonic.is_jump() =>
                {
                    self.encode(program, index)
                }
                Kind::Data(unit, items) if is_first => {
                    self.places[index].size =
                        self.at(program, index).list_len(items, *unit).min(TOO_FAR as usize) as u32
                }
                Kind::Broken => self.places[index].size = 1,
                Kind::Command(command) => {
                    // A name for the command's own bytes stands for where they were.
                    self.places[index].address = before.address;
                    let (address, size) =
                        self.at(program, index).extent(command).unwrap_or((here, 0));
                    self.places[index] = Place { address, size, here };
                    here = if let Command::Assemble(_) = **command { address } else { here };
                    moved = moved.or((self.places[index] != before).then_some(index));
                }
                _ => {}
            }
            if statement.is_code() {
                here = self.places[index].end().min(TOO_FAR);
            }
            let reaches = statement.places_bytes()
                || matches!(statement.kind, Kind::End)
                || matches!(statement.command(), Some(Command::Assemble(Some(_))));
            if let Some(top) = tops.last_mut().filter(|_| reaches) {
                *top = self.places[index].end().clamp(*top, TOO_FAR);
            }
        }
        moved
    }

    /// The lowest address at which an included file, built alone, would place bytes.
    fn lowest_origin(&self, program: &Program, file: u32) -> u32 {
        let (mut lowest, mut origin) = (None, Some(COM_START));
        for index in program.files[file as usize].statements.clone() {
            let statement = &program.statements[index];
            let fixed = |expr: &Expr| {
                (!program.names.moves(expr))
                    .then(|| self.at(program, index).evaluate(expr).ok())
                    .flatten()
                    .map(|value| u32::from(value as u16))
            };
            let placed = match statement.command().filter(|_| statement.file == file) {
                Some(Command::Assemble(Some(at))) if statement.origin as usize == index => {
                    origin = fixed(&at.offset);
                    None
                }
                Some(command) if statement.places_bytes() => {
                    command.addresses().last().and_then(|at| fixed(&at.offset))
                }
                _ => origin.filter(|_| statement.places_bytes()),
            };
            lowest = lowest.into_iter().chain(placed).min();
        }
        lowest.or(origin).unwrap_or(COM_START)
    }

    fn encode(&mut self, program: &Program, index: usize) {
        let Kind::Instruction(instruction, number) = &program.statements[index].kind else {
            return;
        };
        (self.places[index].size, self.code[*number as usize]) =
            match self.try_encode(program, index, instruction) {
                Ok(code) => (code.len() as u32, code),
                Err(Fault::Misfit(Misfit::OutOfReach { .. }, ..)) => {
                    (2 + instruction.prefixes.len() as u32, Code::default())
                }
                Err(_) => (1, Code::default()),
            };
    }
}
