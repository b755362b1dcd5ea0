//! `spellcom check`.

use std::process::ExitCode;

pub use crate::listings::Listings as Args;

pub fn run(listings: Args) -> anyhow::Result<ExitCode> {
    listings.build()?;
    Ok(ExitCode::SUCCESS)
}
