//! The names by which well-known rules go.

/// Each rule with its names, as [`plain`] spells them.
const NAMES: [(&str, &[&str]); 34] = [
    (
        "B3/S23",
        &[
            "life",
            "conway",
            "conwayslife",
            "gameoflife",
            "conwaysgameoflife",
        ],
    ),
    ("B36/S125", &["2x2"]),
    ("B34/S34", &["34life"]),
    ("B357/S1358", &["amoeba"]),
    ("B4678/S35678", &["anneal"]),
    ("B345/S4567", &["assimilation"]),
    ("B378/S235678", &["coagulations"]),
    ("B3/S45678", &["coral"]),
    ("B3678/S34678", &["day&night", "dayandnight", "daynight"]),
    ("B35678/S5678", &["diamoeba"]),
    ("B3/S023", &["dotlife"]),
    ("B37/S23", &["drylife"]),
    ("B3/S238", &["eightlife"]),
    ("B3/S12", &["flock"]),
    ("B1357/S02468", &["fredkin"]),
    ("B1/S1", &["gnarl"]),
    ("B36/S23", &["highlife"]),
    ("B38/S238", &["honeylife"]),
    ("B2-a/S12", &["justfriends"]),
    ("B3/S012345678", &["lifewithoutdeath", "flakes"]),
    ("B2/S0", &["livefreeordie"]),
    ("B345/S5", &["longlife"]),
    ("B368/S238", &["lowdeath"]),
    ("B3/S12345", &["maze"]),
    ("B3/S1234", &["mazectric"]),
    ("B368/S245", &["morley", "move"]),
    ("B38/S23", &["pedestrianlife"]),
    ("B357/S238", &["pseudolife"]),
    ("B1357/S1357", &["replicator"]),
    ("B2/S", &["seeds"]),
    ("B234/S", &["serviettes", "persianrug"]),
    ("B3678/S235678", &["stains"]),
    ("B3/S2-i34q", &["tlife"]),
    ("B45678/S2345", &["walledcities"]),
];

/// The births and survivals of the rule that is called `name`.
pub(super) fn look_up(name: &str) -> Option<&'static str> {
    let is_meant = |known: &&str| plain(name).eq(known.chars());
    NAMES
        .iter()
        .find_map(|&(rule, names)| names.iter().any(is_meant).then_some(rule))
}

/// `name` in lower case, without the blanks and marks that people put in or leave out.
fn plain(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|&c| !" -_'’".contains(c))
        .map(|c| c.to_ascii_lowercase())
}
