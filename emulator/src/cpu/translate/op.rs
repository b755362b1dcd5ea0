//! Ops, and how each hands over to the next.
//!
//! A handler ends by calling the next one, which an optimising build turns into a jump. Nothing
//! depends on that: the run loop keeps chains short enough for the stack.

use std::cell::Cell;

use super::cache::{Entries, Table};
use crate::cpu::Ports;
use crate::cpu::chip::Chip;
use crate::cpu::execute::operand::Place;
use crate::cpu::execute::{Args, Flow};
use crate::cpu::observer::{Note, Observer};
use crate::cpu::width::Width;

/// Runs the first of the ops, and all that follows from it.
pub type Handler = fn(&mut Chip, &[Op], &mut Context);

pub struct Op {
    pub handler: Handler,
    pub args: Args,
    /// The index of the block that it last jumped to, or 0.
    link: Cell<usize>,
}

impl Op {
    pub fn new(handler: Handler, args: Args) -> Self {
        Self { handler, args, link: Cell::new(0) }
    }

    pub fn unlink(&self) {
        self.link.set(0);
    }
}

/// What handlers need besides the chip.
pub struct Context<'a> {
    /// Every block.
    pub ops: &'a [Op],
    pub entries: Entries<&'a Table>,
    /// The ops whose links are trusted, and must be undone when any block goes.
    pub linked: &'a mut Vec<usize>,
    pub ports: &'a mut dyn Ports,
    pub notes: &'a [Note],
    pub observer: &'a mut Observer,
}

/// Makes a [`Handler`] of an instruction's function, given any further arguments that it takes.
macro_rules! handler {
    (|$chip:ident, $args:ident, $context:ident| $body:expr) => {
        (|$chip, ops, $context| {
            let [op, _, ..] = ops else { return };
            let $args = &op.args;
            let flow = $body;
            $crate::cpu::translate::op::proceed($chip, ops, $context, flow)
        }) as $crate::cpu::translate::op::Handler
    };
    ($function:expr, ports $(, $argument:expr)*) => {
        handler!(|chip, args, context| $function(chip, args, context.ports $(, $argument)*))
    };
    ($function:expr $(, $argument:expr)*) => {
        handler!(|chip, args, context| $function(chip, args $(, $argument)*))
    };
}
pub(super) use handler;

/// Runs the first of `ops`.
#[inline(always)]
pub fn dispatch(chip: &mut Chip, ops: &[Op], context: &mut Context) {
    if let Some(op) = ops.first() {
        (op.handler)(chip, ops, context);
    }
}

/// Goes on from the first of `ops`, which has run.
#[inline(always)]
pub fn proceed(chip: &mut Chip, ops: &[Op], context: &mut Context, flow: Flow) {
    match flow {
        Flow::Next => dispatch(chip, &ops[1..], context),
        Flow::Branch(offset) => {
            chain_fixed(chip, ops, context, ops[0].args.steps_after(chip), offset)
        }
        Flow::Write => finish_write(chip, ops, context),
        Flow::Jump(offset) => chain(chip, ops, context, ops[0].args.steps_after(chip), offset),
    }
}

/// Leaves a block at the first of `ops`, and enters the one at `offset` if it is at hand and may run.
///
/// The link is only a guess here, checked against the table. It lets the host start on the next
/// block while it is still working out the target.
#[inline(always)]
fn chain(chip: &mut Chip, ops: &[Op], context: &mut Context, steps: u64, offset: u16) {
    let link = ops[0].link.get();
    (chip.steps, chip.ip) = (steps, offset);
    if steps < chip.chain_until
        && let Some(start) = context.entries.get(chip.in_code_segment(offset))
    {
        if start == link {
            enter(chip, context, link)
        } else {
            guess_anew(chip, &ops[0], context, start)
        }
    }
}

#[inline(never)]
fn guess_anew(chip: &mut Chip, op: &Op, context: &mut Context, start: usize) {
    op.link.set(start);
    enter(chip, context, start);
}

/// The same for an op that always leads to the same address, and so can trust its link.
#[inline(always)]
fn chain_fixed(chip: &mut Chip, ops: &[Op], context: &mut Context, steps: u64, offset: u16) {
    let link = ops[0].link.get();
    chip.steps = steps;
    if steps < chip.chain_until && link != 0 {
        enter(chip, context, link);
    } else {
        link_up(chip, ops, context, offset);
    }
}

#[cold]
#[inline(never)]
fn link_up(chip: &mut Chip, ops: &[Op], context: &mut Context, offset: u16) {
    chip.ip = offset;
    if chip.steps < chip.chain_until
        && let Some(start @ 1..) = context.entries.get(chip.in_code_segment(offset))
    {
        ops[0].link.set(start);
        context.linked.push(context.ops.len() - ops.len());
        enter(chip, context, start);
    }
}

#[inline(always)]
fn enter(chip: &mut Chip, context: &mut Context, start: usize) {
    if let Some(ops) = context.ops.get(start..) {
        dispatch(chip, ops, context);
    }
}

#[cold]
#[inline(never)]
fn finish_write(chip: &mut Chip, ops: &[Op], context: &mut Context) {
    chip.write_marked(chip.pending_write);
    let flow =
        if chip.memory.rewritten.is_empty() { Flow::Next } else { Flow::Jump(ops[0].args.next) };
    proceed(chip, ops, context, flow);
}

/// Returns to the run loop.
pub fn stop(_: &mut Chip, _: &[Op], _: &mut Context) {}

/// Ends a block: the instruction at this op's `ip` belongs to another.
#[inline(always)]
pub fn end(chip: &mut Chip, ops: &[Op], context: &mut Context) {
    let [Op { args, .. }, ..] = ops else { return };
    chain_fixed(chip, ops, context, args.steps_before(chip), args.ip);
}

/// Leaves the block unless the code byte at offset `displacement` is still `immediate`.
/// If it `RELOADS`, the next op reloads a word immediate, and is run without a jump.
pub fn guard<const RELOADS: bool>(chip: &mut Chip, ops: &[Op], context: &mut Context) {
    let [Op { args, .. }, _, ..] = ops else {
        return;
    };
    let byte: u8 = chip.in_code_segment(args.displacement.get()).get(chip);
    if u16::from(byte) == args.immediate.get() {
        (if RELOADS { reload::<u16, true> } else { dispatch })(chip, &ops[1..], context);
    } else if args.done > 0 {
        end(chip, ops, context);
    } else {
        chip.ip = args.ip;
    }
}

/// Copies the number at offset `displacement` of the code into the op that is `immediate` ops on.
#[inline(always)]
pub fn reload<W: Width, const IMMEDIATE: bool>(chip: &mut Chip, ops: &[Op], context: &mut Context) {
    let [Op { args, .. }, _, ..] = ops else {
        return;
    };
    let Some(Op { args: user, .. }) = ops.get(usize::from(args.immediate.get())) else {
        return;
    };
    let number: W = chip.in_code_segment(args.displacement.get()).get(chip);
    let field = if IMMEDIATE { &user.immediate } else { &user.displacement };
    field.set(number.signed() as u16);
    dispatch(chip, &ops[1..], context);
}
