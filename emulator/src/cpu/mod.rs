//! The 8088, with the additions of the 80186.
