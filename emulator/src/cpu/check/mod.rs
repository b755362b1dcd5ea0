//! The checker.

use super::Address;

/// Something wrong that the checker saw.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the checker objects to the instruction at {at}")]
pub struct Finding {
    /// The guilty instruction.
    pub at: Address,
}
