//! Ops, and how each hands over to the next.
//!
//! A handler ends by calling the next one, which an optimising build turns into a jump. Nothing
//! depends on that: the run loop keeps chains short enough for the stack.

use super::cache::Entries;
use crate::cpu::chip::Chip;
use crate::cpu::execute::operand::Place;
use crate::cpu::execute::{Args, Flow};
use crate::cpu::observer::{Note, Observer};
use crate::cpu::width::Width;
use crate::cpu::{Exit, Ports};

/// Runs the first of the ops, and all that follows from it.
pub type Handler = fn(&mut Chip, &[Op], &mut Context);

pub struct Op {
    pub handler: Handler,
    pub args: Args,
}

/// What handlers need besides the chip.
pub struct Context<'a> {
    /// Every block.
    pub ops: &'a [Op],
    pub entries: &'a Entries,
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
        Flow::Write => finish_write(chip, ops, context),
        Flow::Jump(offset) => chain(chip, context, ops[0].args.steps_after(chip), offset),
    }
}

/// Leaves a block, and enters the one at `offset` if it is at hand and may run.
#[inline(always)]
fn chain(chip: &mut Chip, context: &mut Context, steps: u64, offset: u16) {
    (chip.steps, chip.ip) = (steps, offset);
    if steps < chip.chain_until
        && let Some(start) = context.entries.get(chip.in_code_segment(offset))
        && let Some(ops) = context.ops.get(start..)
    {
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
    chain(chip, context, chip.steps + u64::from(args.done), args.ip);
}

/// Leaves the block unless the code byte at offset `displacement` is still `immediate`.
pub fn guard(chip: &mut Chip, ops: &[Op], context: &mut Context) {
    let [Op { args, .. }, _, ..] = ops else {
        return;
    };
    let byte: u8 = chip.in_code_segment(args.displacement.get()).get(chip);
    if u16::from(byte) == args.immediate.get() {
        dispatch(chip, &ops[1..], context);
    } else if args.done > 0 {
        end(chip, ops, context);
    }
}

/// Copies the number at offset `displacement` of the code into the op that is `immediate` ops on.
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

/// Shows the observer the next op's instruction, whose note is number `displacement:immediate`.
pub fn observe<const REPEATED: bool>(chip: &mut Chip, ops: &[Op], context: &mut Context) {
    let [Op { args: number, .. }, Op { args, .. }, ..] = ops else { return };
    let number = usize::from(number.displacement.get()) << 16 | usize::from(number.immediate.get());
    let Some(note) = context.notes.get(number) else { return };
    let verdict = if REPEATED {
        context.observer.observe_repeated(chip, note, args)
    } else {
        context.observer.observe(chip, note, args)
    };
    match verdict {
        Ok(()) => dispatch(chip, &ops[1..], context),
        Err(finding) => {
            chip.exit = Some(Exit::Finding(*finding));
            chip.break_chain();
            end(chip, ops, context);
        }
    }
}
