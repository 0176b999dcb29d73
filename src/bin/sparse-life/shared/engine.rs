//! The engines by name.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sparse_life::Engine;

const NAMES: [(&str, Engine); 4] = [
    ("auto", Engine::Auto),
    ("sparse", Engine::Sparse),
    ("tiles", Engine::Tiles),
    ("hashlife", Engine::HashLife),
];

/// The `value_parser` of `--engine`.
pub fn parser() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(NAMES.map(|(name, _)| name)).map(|typed| {
        let named = NAMES
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(&typed));
        named.map_or(Engine::Auto, |&(_, engine)| engine)
    })
}

pub fn name(engine: Engine) -> &'static str {
    let named = NAMES.iter().find(|&&(_, other)| other == engine);
    named.map_or("other", |(name, _)| name)
}
