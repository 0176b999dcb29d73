//! Rules as text, in Golly's notation.

mod birth_survival;
mod cursor;
mod grid;
mod hensel;
mod map;
mod refusals;
mod text;

pub(crate) use text::States;
