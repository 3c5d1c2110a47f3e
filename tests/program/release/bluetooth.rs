//! UUIDs and bytes.

use flagfall::lab::bluetooth::{self, NAME_PREFIX, Named, UUIDS};

use super::facts::Facts;
use super::folder::releases;

const ID: u32 = 0x0a0b_0c0d;
/// One part, a part that is just full, and three parts.
const REQUESTS: [(u16, &str); 3] =
    [(0, "pause"), (2, "set white 30s"), (0x0102, "control 40/90m+30s, 30m+30s, 15m")];

fn in_hex(values: Named) -> impl Iterator<Item = String> {
    values.into_iter().map(|(name, bytes)| {
        let digits: Vec<_> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{name}: {}", digits.join(" "))
    })
}

#[test]
fn every_uuid_and_byte_is_the_same() {
    for release in releases() {
        let mut facts = Facts::default();
        facts.add("name", [format!("prefix: {NAME_PREFIX:?}")]);
        facts.add("UUIDs", UUIDS.map(|(name, uuid)| format!("{name}: {uuid:032x}")));
        facts.add("advertisement with a fault", in_hex(bluetooth::advertisements_by_fault()));
        facts.add("reply", in_hex(bluetooth::replies(ID, "why")));
        for (game, text) in REQUESTS {
            let writes = bluetooth::writes(ID, game, text);
            assert_eq!(bluetooth::request_in(&writes), Some((ID, game, text.to_owned())));
            let named = (1..).map(|number| format!("write {number}")).zip(writes).collect();
            facts.add(&format!("request for game {game}: {text}"), in_hex(named));
        }
        for (title, script) in release.scripts() {
            let values = bluetooth::values_after(&script).unwrap_or_else(|why| panic!("{title}: {why}"));
            facts.add(&format!("script: {title}"), in_hex(values));
        }
        release.compare("bluetooth.txt", &facts);
    }
}
