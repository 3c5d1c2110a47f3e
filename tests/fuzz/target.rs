//! One parser under libFuzzer. `tests/fuzz/run` builds and runs it.
#![no_main]

use std::sync::LazyLock;

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let wanted = std::env::var("PARSER").unwrap_or_default();
    flagfall::lab::PARSERS
        .into_iter()
        .find(|(name, _)| *name == wanted)
        .expect("PARSER should name a parser")
        .1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PARSER(bytes));
