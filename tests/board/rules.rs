//! Rules as text. How they evolve is checked with the step.

use std::hash::{BuildHasher, RandomState};

use proptest::prelude::*;
use sparse_life::{Board, ErrorKind, Rect, Rule, Transition};

use crate::common::{Square, config, isotropic_rules, life, rules, soup, unbounded_rules};

const LIFE_AS_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

fn rule(text: &str) -> Rule {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn life_has_many_spellings() {
    for text in [
        "B3/S23",
        "b3/s23",
        "B3S23",
        "s23b3",
        "S23/B3",
        "B3_S23",
        "23/3",
        "B3/23",
        "23/B3",
        "S23/3",
        "3/S23",
        "B33/S32",
        " B3 / S23\r\n",
        "Life",
        "LIFE",
        "LifeHistory",
        "lifesuper",
        "B3/S23History",
        "B3/S23Super",
        "B3/S23:T0,0",
        "B3aceijknqry/S2-3",
    ] {
        assert_eq!(rule(text), Rule::LIFE, "{text}");
        assert_eq!(rule(text).to_string(), "B3/S23");
    }
}

/// The rules are those of Golly's help and of LifeWiki.
#[test]
fn well_known_rules_go_by_name() {
    for (name, text) in [
        ("Conway's Life", "B3/S23"),
        ("HighLife", "B36/S23"),
        ("high life:T8,6", "B36/S23:T8,6"),
        ("SEEDS", "B2/S"),
        ("Day & Night", "B3678/S34678"),
        ("day-and-night", "B3678/S34678"),
        ("Life without Death", "B3/S012345678"),
        ("2x2", "B36/S125"),
        ("3-4 Life", "B34/S34"),
        ("Persian Rug", "B234/S"),
        ("tlife", "B3/S2-i34q"),
        ("StateInvestigator", "B3/S23"),
    ] {
        assert_eq!(rule(name).to_string(), text);
    }
}

#[test]
fn any_rule_takes_a_suffix_for_more_states() {
    for stem in [
        "B3/S2",
        "B3/S2-i34q",
        "B2/S34H",
        "B2/S013V",
        "B2/S",
        "23/36",
        "Seeds",
        "MAPAAD//w==",
        LIFE_AS_MAP,
    ] {
        for suffix in ["History", "Super", "Investigator", "history"] {
            assert_eq!(
                rule(&format!("{stem}{suffix}:P9")),
                rule(&format!("{stem}:P9"))
            );
        }
    }
    assert_eq!(rule("MAPAAAAAAAAAAAAAAAAASuper").to_string().len(), 25);
}

#[test]
fn only_the_plain_states_of_an_investigator_rule_are_read() {
    let read =
        |cells| format!("x = 3, y = 1, rule = B36/S23Investigator\n{cells}!").parse::<Board>();
    assert!(read("A.A").unwrap().iter_sorted().eq([(0, 0), (2, 0)]));
    let error = read("A.C").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.to_string().contains("state 3"), "{error}");
}

fn squares() -> impl Iterator<Item = Square> {
    (0..512).map(|bits| [0, 3, 6].map(|y| [0, 1, 2].map(|x| bits >> (x + y) & 1 != 0)))
}

#[test]
fn the_transitions_are_hensels_102() {
    let names: Vec<String> = Transition::all()
        .map(|transition| transition.to_string())
        .collect();
    assert_eq!(
        (names.len(), names[..5].join(" ")),
        (102, "B0 B1c B1e B2a B2c".into())
    );
    assert!(
        names
            .iter()
            .map(|name| name.parse::<Transition>().unwrap())
            .eq(Transition::all())
    );
    for text in ["", "B3", "B1a", "S8c", "B2ac"] {
        assert_eq!(
            text.parse::<Transition>().unwrap_err().kind(),
            ErrorKind::Parse
        );
    }
    assert_eq!(Rule::LIFE.transitions().unwrap().len(), 10 + 6 + 10);
    assert_eq!(rule("B2/S34H").transitions(), None);
}

#[test]
fn a_built_rule_prints_in_the_shortest_notation() {
    assert_eq!(Rule::from_fn(life).unwrap().to_string(), "B3/S23");
    assert_eq!(Rule::from_transitions([]).unwrap().to_string(), "B/S");
    let falling = Rule::from_fn(|square| square[0][1]).unwrap();
    assert_eq!(falling.to_string(), "MAPAAD//w");
    assert_eq!(rule(LIFE_AS_MAP).simplified().to_string(), "B3/S23");
    assert_eq!(
        rule("B/S01234V:T5").simplified().to_string(),
        "B/S01234V:T5,5"
    );
    for b0 in [
        Rule::from_fn(|_| true),
        Rule::from_transitions(Transition::all()),
    ] {
        assert_eq!(b0.unwrap_err().kind(), ErrorKind::Unsupported);
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn a_rule_is_rebuilt_from_its_squares(model in unbounded_rules()) {
        let centre_lives = |square: Square| {
            let cells = Rect::new((0, 0), (2, 2)).cells();
            let cells = cells.filter(|&(x, y)| square[y as usize][x as usize]).collect();
            model.step(&cells).contains(&(1, 1))
        };
        let (read, built) = (model.rule(), Rule::from_fn(centre_lives).unwrap());
        prop_assert!(squares().all(|square| read.next_state(square) == centre_lives(square)));
        prop_assert_eq!((built, rule(&built.to_string())), (read, read));
        prop_assert!(built.to_string().len() <= read.to_string().len());
    }

    #[test]
    fn an_isotropic_rule_is_rebuilt_from_its_transitions(model in isotropic_rules()) {
        let transitions = model.rule().transitions().unwrap();
        for square in squares() {
            let is_listed = transitions.contains(&Transition::of(square));
            prop_assert_eq!(is_listed, model.rule().next_state(square));
        }
        prop_assert_eq!(Rule::from_transitions(transitions).unwrap(), model.rule());
    }
}

/// The right-hand sides are what Golly 3.3 prints.
#[test]
fn rules_print_as_in_golly() {
    for (text, canonical) in [
        ("B3", "B3/S"),
        ("S23", "B/S23"),
        ("/", "B/S"),
        ("B2/S34h", "B2/S34H"),
        ("B/SH", "B/SH"),
        ("B2/S013v", "B2/S013V"),
        ("2-i34q/3", "B3/S2-i34q"),
        ("B2A/S", "B2a/S"),
        ("B2a2c/S", "B2ac/S"),
        ("B2-a2-c/S", "B2-ac/S"),
        ("B2acei/S", "B2-kn/S"),
        ("B3aceik/S", "B3aceik/S"),
        ("B3aceikn/S", "B3-jqry/S"),
        ("B4-qjrtwz/S", "B4aceikny/S"),
        ("B4aceiknyq/S", "B4-jrtwz/S"),
        ("B2-aceikn3/S", "B3/S"),
        ("B1c/S1-c", "B1c/S1e"),
        ("MAPAAD//w==", "MAPAAD//w"),
        (LIFE_AS_MAP, LIFE_AS_MAP),
        ("B3/S23:t10,0", "B3/S23:T10,0"),
        ("B3/S23:T10", "B3/S23:T10,10"),
        ("B3/S23:T10+0,10", "B3/S23:T10,10"),
        ("B3/S23:t30+5,20", "B3/S23:T30+5,20"),
        ("B3/S23:T30,20-42", "B3/S23:T30,20-2"),
        ("B3/S23:T30+30,20", "B3/S23:T30,20"),
        ("B3/S23:T30-4", "B3/S23:T30-4,30"),
        ("B3/S23:k30,20", "B3/S23:K30,20*"),
        ("B3/S23:K30*-4,20", "B3/S23:K30*+1,20"),
        ("B3/S23:K30,21*+1", "B3/S23:K30,21*"),
        ("B3/S23:K30*", "B3/S23:K30*,30"),
        ("B3/S23:c30", "B3/S23:C30,30"),
        ("B3/S23:s30", "B3/S23:S30"),
        ("B3/S23:p2000000000,1", "B3/S23:P2000000000,1"),
    ] {
        assert_eq!(rule(text).to_string(), canonical);
    }
}

#[test]
fn rules_that_act_alike_are_equal_whatever_their_notation() {
    let hasher = RandomState::new();
    assert_eq!(rule(LIFE_AS_MAP), Rule::LIFE);
    assert_eq!(
        hasher.hash_one(rule(LIFE_AS_MAP)),
        hasher.hash_one(Rule::LIFE)
    );
    let shifted = ["B3/S23:T5+2,5", "B3/S23:T5-3,5"].map(rule);
    assert_eq!(
        (shifted[0], hasher.hash_one(shifted[0])),
        (shifted[1], hasher.hash_one(shifted[1]))
    );
    assert_ne!(shifted[0], rule("B3/S23:T5-2,5"));
    assert_ne!(rule("B3/S23:T5,5"), rule("B3/S23:P5,5"));
    assert_ne!(rule("B3/S23H"), Rule::LIFE);
}

#[test]
fn grids_are_placed_as_in_golly() {
    assert_eq!(Rule::LIFE.grid(), None);
    assert_eq!(
        rule("B3/S23:P4,3").grid(),
        Some(Rect::new((-2, -1), (1, 1)))
    );
    assert_eq!(
        rule("LifeHistory:T0,1").grid(),
        Some(Rect::new((i64::MIN, 0), (i64::MAX, 0)))
    );
}

/// The populations are Golly 3.3's, for the 64×64 soup after 20 generations.
#[test]
fn every_family_evolves_as_in_golly() {
    for (text, population) in [
        ("B36/S23", 965),
        ("B2/S34H", 824),
        ("B13/S012V", 5199),
        ("B3/S2-i34q", 692),
        ("B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8", 524),
        ("MAPRAuy7DrTX08onAtNAnS7eQ", 3316),
        ("MAPF4zb4w", 3734),
        (
            "MAPARYXfhZofugWaH7RAuy7DBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA",
            767,
        ),
        ("B3/S23:T64,65", 647),
        ("B3/S23:P65,64", 671),
        ("B2/S34H:T0,64", 866),
        ("B3/S2-i34q:P64,0", 630),
    ] {
        let mut board = Board::with_rule(rule(text));
        board.extend(soup(64).iter().map(|(x, y)| (x - 32, y - 32)));
        (0..20).for_each(|_| board.step().unwrap());
        assert_eq!(board.population(), population, "{text}");
    }
}

#[test]
fn families_that_are_left_out_are_refused_by_name() {
    let families: [(&str, &[&str]); 10] = [
        ("B0", &["B03/S23", "23/03", "B0/SH", "MAPgAAAAA"]),
        (
            "Generations",
            &[
                "345/2/4",
                "/2/3",
                "B2/S/C3",
                "b2s345g4",
                "g4b2s345",
                "B2/S34/3H",
                "MAPAAD//w/3",
            ],
        ),
        (
            "Larger than Life",
            &[
                "R5,C0,M1,S34..58,B34..45,NM:T400,400",
                "5,34,45,34,58",
                "r2b7t8s6t9",
            ],
        ),
        ("range", &["B2a/S1/NV2"]),
        ("one-dimensional", &["W22", "w110"]),
        (
            "rule table",
            &[
                "WireWorld",
                "Banks-I",
                "SDSR-Loop",
                "JvN29",
                "HPP",
                "LifeOnTheEdge",
            ],
        ),
        (
            "shifted",
            &[
                "B3/S23:T30+5,20+1",
                "Life:T0,20-2",
                "Life:P30+1,20",
                "Life:K30*,20+1",
                "Life:C8+1",
            ],
        ),
        (
            "twisted",
            &[
                "B3/S23:K30*,20*",
                "B3/S23:C0,20",
                "LifeHistory:S0",
                "B3/S23:T30*,20",
            ],
        ),
        ("sphere", &["B3/S23:S30,20"]),
        ("with letters", &["B2o/S2m34H", "B2a/S1V"]),
    ];
    for (family, texts) in families {
        for text in texts {
            let error = text.parse::<Rule>().unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
            assert!(
                [family, text, "unsupported"]
                    .iter()
                    .all(|words| error.to_string().contains(words)),
                "{error}"
            );
        }
    }
}

#[test]
fn mistakes_are_refused_with_their_column() {
    for (text, column, words) in [
        ("", 1, "B3/S23"),
        ("23", 1, "B3/S23"),
        ("B39/S23", 3, "not 9"),
        ("B27/S34H", 3, "6 neighbours"),
        ("B2/S5V", 5, "4 neighbours"),
        ("B1a/S", 3, "no letter a"),
        ("B3/S8c", 6, "no letter c"),
        ("B2a-c/S", 4, "'-'"),
        ("B22a/S", 3, "two ways"),
        ("B3/B23", 4, "second B"),
        ("B2H/S34", 4, "'/'"),
        ("\u{a0}B3/S23é", 8, "'é'"),
        ("B3/S2 3", 7, "'3'"),
        ("MAPAAAA", 8, "not 4"),
        ("B3/S23:", 8, ":T30,20"),
        ("B3/S23:T8,", 11, "a side"),
        ("B3/S23:T2000000001,5", 9, "2000000000"),
        ("B3/S23:T8,6,4", 12, "','"),
    ] {
        let error = text.parse::<Rule>().unwrap_err();
        assert_eq!(
            (error.kind(), error.column()),
            (ErrorKind::Parse, Some(column)),
            "{error}"
        );
        assert!(error.to_string().contains(words), "{error}");
        assert!(
            error.line() == Some(1) && error.to_string().starts_with("invalid rule"),
            "{error}"
        );
    }
}

#[test]
fn a_message_stays_short_and_printable() {
    let message = "B3/S23\u{1b}[2J"
        .repeat(10_000)
        .parse::<Rule>()
        .unwrap_err()
        .to_string();
    assert!(
        message.len() < 300 && !message.contains(char::is_control),
        "{message}"
    );
}

/// Text that is read must survive printing, and text that is refused must be pointed into.
fn check_any_text(text: &str) {
    match text.parse::<Rule>() {
        Ok(read) => {
            let reread = rule(&read.to_string());
            assert_eq!((reread, reread.to_string()), (read, read.to_string()));
        }
        Err(error) => assert!(error.column().unwrap() <= text.chars().count() as u64 + 1),
    }
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn random_text_never_panics(text in r"\PC{0,12}|(Life|MAP|History|[BSHVTPKCWRbs0-9aceiknz/_:,*+= é-]){0,12}") {
        check_any_text(&text);
    }

    #[test]
    fn rules_round_trip_and_survive_a_typo(model in rules(), place: prop::sample::Index, typo: char) {
        prop_assert_eq!(rule(&model.rule().to_string()), model.rule());
        let mut text = model.text;
        text.insert(place.index(text.len() + 1), typo);
        check_any_text(&text);
    }
}
