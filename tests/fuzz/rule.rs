//! Any text is either refused, or read as a rule whose printed form reads back the same.

#![no_main]

use sparse_life::Rule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(rule) = text.parse::<Rule>() {
        let printed = rule.to_string();
        let again: Rule = printed.parse().unwrap();
        assert_eq!((again, again.to_string()), (rule, printed));
    }
});
