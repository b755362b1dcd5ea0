//! The examples that are whole programs.

use anyhow::Result;

use crate::support::build;

fn output(listing: &str, arguments: &str) -> Result<String> {
    let program = build(listing)?;
    let mut machine = program.machine_with(arguments)?;
    assert_eq!(machine.run()?, 0);
    Ok(String::from_utf8(machine.output().into())?)
}

#[test]
fn hello_greets() -> Result<()> {
    assert_eq!(output("examples/hello.dbg", "")?, "Hello, world!\r\n");
    Ok(())
}

#[test]
fn shout_uses_a_routine_that_has_moved() -> Result<()> {
    assert_ne!(build("examples/shout.dbg")?.address("UPCASE")?, 0x600);
    assert_eq!(output("examples/shout.dbg", "hello there")?, "HELLO THERE!\r\n");
    Ok(())
}
