//! Rules as text, in Golly's notation.

mod birth_survival;
mod cursor;
mod grid;
mod map;
mod names;
mod states;
mod text;

pub(crate) use states::States;
