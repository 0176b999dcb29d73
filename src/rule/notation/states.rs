//! Golly's suffixes that give a two-state rule more states, for marks and annotations.

use crate::{Error, ErrorKind, Result};

/// The cell states that a pattern file may use under a rule's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum States {
    Two,
    /// `…History`: states 0 to 6, of which the odd ones are alive.
    History,
    /// `…Super`: states 0 to 25, of which the odd ones are alive.
    Super,
    /// `…Investigator`: only states 0 and 1 act as in the plain rule.
    Investigator,
}

impl States {
    /// Whether a cell in `state` is alive. Fails if the state does not exist, or has no two-state
    /// equivalent.
    pub fn is_alive(self, state: u64) -> Result<bool> {
        let (last, family) = match self {
            States::Two => (1, "a two-state rule"),
            States::History => (6, "a History rule"),
            States::Super => (25, "a Super rule"),
            States::Investigator if state <= 1 => return Ok(state == 1),
            States::Investigator => {
                let cause = format!(
                    "state {state} of an Investigator rule acts unlike a live or dead cell, so the \
                     pattern does not run as a two-state one"
                );
                return Err(Error::new(ErrorKind::Unsupported, cause));
            }
        };
        if state > last {
            let cause = format!("there is no state {state} under {family}");
            Err(Error::new(ErrorKind::Parse, cause))
        } else if state == 6 {
            let cause =
                "state 6 (F) kills its neighbours, so the pattern does not run as a two-state one";
            Err(Error::new(ErrorKind::Unsupported, cause))
        } else {
            Ok(state % 2 == 1)
        }
    }

    /// `name` without its suffix, and the states that the suffix stands for.
    pub(super) fn split_off(name: &str) -> (&str, States) {
        let suffixes = [
            ("History", States::History),
            ("Super", States::Super),
            ("Investigator", States::Investigator),
        ];
        let split = |&(suffix, states): &(&str, States)| {
            let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
            (!stem.is_empty() && end.eq_ignore_ascii_case(suffix)).then_some((stem, states))
        };
        suffixes
            .iter()
            .find_map(split)
            .unwrap_or((name, States::Two))
    }
}
