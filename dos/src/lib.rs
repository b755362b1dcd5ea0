//! The 8086 source of SPELL.COM and spellcom's routine library.
