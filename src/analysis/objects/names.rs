//! The names of the objects that are commonly found in Life.

use crate::format::apgcode::Apgcode;
use crate::rule::{Neighbourhood, Table, Topology};
use crate::{Board, FxHashMap, Rule};

impl Apgcode {
    /// The usual name of the object with this canonical code, if it is a common one and behaves
    /// under `rule`, on any grid, just as it does in Conway's Life.
    ///
    /// ```
    /// use sparse_life::Rule;
    /// use sparse_life::analysis::Apgcode;
    ///
    /// let beehive: Apgcode = "xs6_696".parse()?;
    /// assert_eq!(beehive.name(Rule::LIFE), Some("beehive"));
    /// assert_eq!(beehive.name("B36/S23".parse()?), Some("beehive"));
    /// assert_eq!(beehive.name("B35/S23".parse()?), None);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn name(&self, rule: Rule) -> Option<&'static str> {
        let names = if self.is_of_source() { SOURCES } else { NAMES };
        let &(_, name) = names.iter().find(|(code, _)| *code == self.as_str())?;
        let table = rule.table();
        (*table == Table::LIFE || runs_as_in_life(self.to_board().ok()?, table)).then_some(name)
    }
}

/// Whether `table` agrees with Life on every neighbourhood that occurs when `object` runs in Life.
fn runs_as_in_life(mut object: Board, table: &Table) -> bool {
    for _ in 0..MAX_NAMED_PERIOD {
        let mut neighbourhoods: FxHashMap<_, Neighbourhood> = FxHashMap::default();
        for cell in &object {
            Topology::Infinite.tally(cell, &mut neighbourhoods);
        }
        let agrees = |&around| table.lives(around) == Table::LIFE.lives(around);
        if !neighbourhoods.values().all(agrees) || object.step().is_err() {
            return false;
        }
    }
    true
}

const MAX_NAMED_PERIOD: u64 = 30;

/// Sources of growth. Their codes contain no cells that could be run under another rule, so they
/// are named only under Life.
const SOURCES: &[(&str, &str)] = &[
    ("ys288_24_24_ba0ec2fb", "block-laying switch engine"),
    ("ys384_32_32_7fd5ce58", "glider-producing switch engine"),
];

const NAMES: &[(&str, &str)] = &[
    ("xs4_33", "block"),
    ("xs4_252", "tub"),
    ("xs5_253", "boat"),
    ("xs6_696", "beehive"),
    ("xs6_356", "ship"),
    ("xs6_25a4", "barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs6_bd", "snake"),
    ("xs7_2596", "loaf"),
    ("xs7_25ac", "long boat"),
    ("xs7_178c", "eater 1"),
    ("xs7_3lo", "long snake"),
    ("xs8_6996", "pond"),
    ("xs8_69ic", "mango"),
    ("xs8_25ak8", "long barge"),
    ("xs8_35ac", "long ship"),
    ("xs8_3pm", "shillelagh"),
    ("xs8_178k8", "tub with tail"),
    ("xs8_312ko", "canoe"),
    ("xs8_32qk", "hook with tail"),
    ("xs9_31ego", "integral sign"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs9_178kc", "cis-boat with tail"),
    ("xs9_25ako", "very long boat"),
    ("xs9_4aar", "hat"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs10_35ako", "very long ship"),
    ("xs10_32qr", "block on table"),
    ("xs10_178kk8", "beehive with tail"),
    ("xs10_69ar", "loop"),
    ("xs11_g8o652z11", "boat tie ship"),
    ("xs11_g0s453z11", "elevener"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs12_raar", "table on table"),
    ("xs12_330f96", "block on cap"),
    ("xs13_g88m96z121", "beehive at loaf"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs14_69bqic", "paperclip"),
    ("xs14_g88b96z123", "big S"),
    ("xs14_39e0e93", "bookends"),
    ("xs14_6970796", "cis-mirrored bun"),
    ("xs16_g88m996z1221", "bipond"),
    ("xs16_69egmiczx1", "scorpion"),
    ("xs17_2ege1ege2", "twin hat"),
    ("xs18_rhe0ehr", "dead spark coil"),
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xp2_2a54", "clock"),
    ("xp2_31ago", "bipole"),
    ("xp2_rhewehr", "spark coil"),
    ("xp2_0g0k053z32", "quadpole"),
    ("xp2_g8gid1e8z1226", "great on-off"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp3_4hh186z07", "caterer"),
    ("xp3_695qc8zx33", "jam"),
    ("xp4_37bkic", "mold"),
    ("xp4_ssj3744zw3", "mazing"),
    ("xp5_idiidiz01w1", "octagon 2"),
    ("xp6_ccb7w66z066", "unix"),
    ("xp8_gk2gb3z11", "figure eight"),
    ("xp8_g3jgz1ut", "blocker"),
    ("xp14_j9d0d9j", "tumbler"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xp30_w33z8kqrqk8zzzx33", "trans-queen bee shuttle"),
    ("xp30_w33z8kqrqk8zzzw33", "cis-queen bee shuttle"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
    ("xq7_3nw17862z6952", "loafer"),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_named_code_is_canonical_and_one_object() {
        for &(code, name) in NAMES {
            let board = code.parse::<Apgcode>().unwrap().to_board().unwrap();
            let analysis = board.analyze(100).unwrap();
            assert_eq!(
                analysis.apgcode().map(Apgcode::as_str),
                Some(code),
                "{name}"
            );
            assert_eq!(analysis.census().unwrap().count(code), 1, "{name}");
            assert!(analysis.period().unwrap() <= MAX_NAMED_PERIOD);
        }
    }
}
