//! Tests of the processor, through its public interface.

mod machine;
mod vectors;
