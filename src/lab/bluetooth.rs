//! What Bluetooth carries, in plain types, so that the test of past releases names nothing inside.

use crate::panel::{Faults, Panel, Settings};
use crate::script::{self, Line};
use crate::wire::bluetooth::command::{self, Assembler, Request, Status};
use crate::wire::bluetooth::{self, advertisement, history, state};

/// Values, each with its name.
pub type Named = Vec<(String, Vec<u8>)>;

/// What clients find a clock by.
pub const NAME_PREFIX: &str = bluetooth::NAME_PREFIX;

/// The service and its characteristics.
pub const UUIDS: [(&str, u128); 6] = [
    ("Service", bluetooth::SERVICE),
    ("State", bluetooth::STATE),
    ("Control", bluetooth::CONTROL),
    ("Game", bluetooth::GAME),
    ("Command", bluetooth::COMMAND),
    ("History", bluetooth::HISTORY),
];

/// What a clock sends at the end of `script`, with the history's pages in the order that reads give them.
///
/// # Errors
///
/// The first line that is malformed or refused.
pub fn values_after(script: &str) -> Result<Named, String> {
    let mut panel = Panel::simulated(Settings::default());
    for line in script::lines(script) {
        let Line { number, at, action } = line.map_err(|error| error.to_string())?;
        panel.advance(at);
        if let Some(action) = action {
            panel.act(at, action).map_err(|refusal| format!("line {number}: {refusal}"))?;
        }
    }
    let mut values = vec![
        ("State".into(), state::encode(&panel).into()),
        ("Game".into(), state::game(&panel)),
        ("Advertisement".into(), advertisement::encode(&panel).into()),
    ];
    let mut previous = None;
    for read in 1.. {
        let (page, bytes) = history::page_before(&panel, previous);
        values.push((format!("History {read}"), bytes));
        if page == 0 {
            break;
        }
        previous = Some(page);
    }
    Ok(values)
}

/// A new clock's advertisement with each fault alone, under that fault's word. No script can cause one.
pub fn advertisements_by_fault() -> Named {
    let advertise = |faults: Faults| {
        let mut panel = Panel::simulated(Settings::default());
        panel.set_faults(faults);
        Some((faults.words().pop()?.into(), advertisement::encode(&panel).into()))
    };
    (0..u16::BITS).filter_map(|bit| advertise(Faults(1 << bit))).collect()
}

/// What a client writes to send a command.
pub fn writes(id: u32, game: u16, text: &str) -> Vec<Vec<u8>> {
    Request { id, game, text: text.into() }.writes()
}

/// The id, game and text that a clock makes of those writes.
pub fn request_in(writes: &[Vec<u8>]) -> Option<(u32, u16, String)> {
    let mut assembler = Assembler::default();
    let Request { id, game, text } = writes.iter().find_map(|write| assembler.take(write).ok()?)?;
    Some((id, game, text))
}

/// A reply of each status.
pub fn replies(id: u32, reason: &str) -> Named {
    let statuses = [
        ("done", Status::Done, ""),
        ("refused", Status::Refused, reason),
        ("malformed", Status::Malformed, reason),
        ("other game", Status::OtherGame, reason),
        ("id in use", Status::IdInUse, reason),
    ];
    statuses.map(|(name, status, reason)| (name.into(), command::reply(id, status, reason))).into()
}
