//! The encoder against an independent decoder.

use iced_x86::{Decoder, DecoderOptions, Instruction, Mnemonic, OpKind};
use proptest::prelude::*;
use spellcom_assembler::{Prompt, unassemble};

use crate::programs::dialect;
use crate::seeded;

/// What iced-x86 says that the last instruction in `bytes` does, however it is encoded.
fn meaning(bytes: &[u8], address: u16) -> (Mnemonic, Vec<String>) {
    let mut decoder = Decoder::with_ip(16, bytes, address.into(), DecoderOptions::NO_INVALID_CHECK);
    let decoded: Instruction = decoder.iter().last().unwrap();
    let operand = |index: u32| match decoded.op_kind(index) {
        OpKind::Register => format!("{:?}", decoded.op_register(index)),
        OpKind::Memory => format!(
            "{:?}",
            (
                decoded.memory_size(),
                decoded.memory_base(),
                decoded.memory_index(),
                decoded.memory_displacement32() as u16
            )
        ),
        OpKind::NearBranch16 => decoded.near_branch16().to_string(),
        OpKind::FarBranch16 => {
            format!("{}:{}", decoded.far_branch_selector(), decoded.far_branch16())
        }
        kind => decoded
            .try_immediate(index)
            .map_or(format!("{kind:?}"), |value| (value as u16).to_string()),
    };
    let mut operands: Vec<String> = (0..decoded.op_count()).map(operand).collect();
    match decoded.mnemonic() {
        Mnemonic::Int if operands == ["3"] => return (Mnemonic::Int3, Vec::new()),
        Mnemonic::Xchg if operands == ["AX", "AX"] => return (Mnemonic::Nop, Vec::new()),
        Mnemonic::Xchg | Mnemonic::Test => operands.sort(),
        _ => {}
    }
    (decoded.mnemonic(), operands)
}

/// The names that iced-x86 has for what DEBUG calls otherwise.
fn is_same_name(ours: &str, theirs: Mnemonic) -> bool {
    let theirs = format!("{theirs:?}").to_uppercase();
    let synonyms = [
        "JNB JAE",
        "JZ JE",
        "JNZ JNE",
        "JPE JP",
        "JPO JNP",
        "LOOPZ LOOPE",
        "LOOPNZ LOOPNE",
        "XLAT XLATB",
        "INT INT3",
        "XCHG NOP",
    ];
    ours == theirs
        || synonyms.contains(&format!("{ours} {theirs}").as_str())
        || ours.replacen('F', "FN", 1) == theirs
}

proptest! {
    #![proptest_config(seeded(30_000))]

    /// Random bytes are a random instruction: spelt and encoded again, they must still mean it.
    #[test]
    fn iced_reads_what_we_encode_as_the_same_instruction(bytes in any::<[u8; 6]>(), address in 0..0xFFF0u16, dialect in dialect()) {
        let read = unassemble(&bytes, address, dialect);
        // Later processors gave 0F, and the 8087's unused codes, other meanings.
        if read.is_prefix || bytes[0] == 0x0F || ["DB", "ESC"].contains(&read.mnemonic) {
            return Ok(());
        }
        let text = format!("{} {}", read.mnemonic, read.operands);
        let (_, encoded) = Prompt::new(dialect).with(&text, address).assemble().unwrap();
        let original = meaning(&bytes[..read.len], address);
        prop_assert!(is_same_name(read.mnemonic, original.0), "{} is {:?}", text, original);
        prop_assert_eq!(meaning(&encoded, address), original, "{}", text);
    }
}
