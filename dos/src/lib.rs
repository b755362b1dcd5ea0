//! The 8086 source of SPELL.COM and spellcom's routine library.

macro_rules! listings {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../", $name)))),*]
    };
}

/// The listing that builds SPELL.COM.
pub const SPELL: &str = "spell.dbg";

/// The name and the text of every listing.
pub const LISTINGS: &[(&str, &str)] = listings![
    "banner.dbg",
    "cga.dbg",
    "derive.dbg",
    "format.dbg",
    "hitbox.dbg",
    "lfsr.dbg",
    "multiply.dbg",
    "random.dbg",
    "spell.dbg",
    "str2seed.dbg",
    "tailseed.dbg",
    "textblit.dbg"
];

/// The listing called `name`, in any letter case: its own name and its text.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    LISTINGS.iter().copied().find(|(own, _)| own.eq_ignore_ascii_case(name))
}
