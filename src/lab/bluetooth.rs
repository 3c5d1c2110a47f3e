//! What Bluetooth carries, in plain types, so that the test of past releases names nothing inside.

use flagfall_panel::script::{self, Line};
use flagfall_panel::{Faults, Panel, PanelSettings};
use flagfall_protocol::Fault;
use flagfall_protocol::bluetooth::{self, Assembler, HistoryPage, Reply, Request, Status};

/// Values, each with its name.
pub type Named = Vec<(String, Vec<u8>)>;

/// What clients find a clock by.
pub const NAME_PREFIX: &str = bluetooth::NAME_PREFIX;

/// The service and its characteristics.
pub const UUIDS: [(&str, u128); 7] = [
    ("Service", bluetooth::SERVICE),
    ("State", bluetooth::STATE),
    ("Control", bluetooth::CONTROL),
    ("Game", bluetooth::GAME),
    ("Command", bluetooth::COMMAND),
    ("History", bluetooth::HISTORY),
    ("Refusal", bluetooth::REFUSAL),
];

/// What a clock sends at the end of `script`, with the history's pages in the order that reads give them.
///
/// # Errors
///
/// The first line that is malformed or refused.
pub fn values_after(script: &str) -> Result<Named, String> {
    let panel = panel_after(script)?;
    let mut values = vec![
        ("State".into(), panel.state_without_extras().to_bluetooth().into()),
        ("Game".into(), panel.game_info().encode().into()),
        ("Advertisement".into(), panel.advertisement().encode().into()),
    ];
    values.extend((1..).map(|read| format!("History {read}")).zip(history_pages(&panel)));
    Ok(values)
}

pub(super) fn panel_after(script: &str) -> Result<Panel, String> {
    let mut panel = Panel::simulated(PanelSettings::default());
    for line in script::lines(script) {
        let Line { number, at, action } = line.map_err(|error| error.to_string())?;
        panel.advance(at);
        if let Some(action) = action {
            panel.act(at, action).map_err(|refusal| format!("line {number}: {refusal}"))?;
        }
    }
    Ok(panel)
}

/// In the order in which a client reads them.
pub(super) fn history_pages(panel: &Panel) -> Vec<Vec<u8>> {
    let before = |page: &HistoryPage| (page.first > 0).then(|| panel.history_page_before(Some(page.first)));
    std::iter::successors(Some(panel.history_page_before(None)), before).map(|page| page.encode()).collect()
}

/// A new clock's advertisement with each fault alone, under that fault's word. No script can cause one.
pub fn advertisements_by_fault() -> Named {
    let advertise = |&fault: &Fault| {
        let mut panel = Panel::simulated(PanelSettings::default());
        panel.set_faults(Faults::only(fault));
        (fault.to_string(), panel.advertisement().encode().into())
    };
    Fault::ALL.iter().map(advertise).collect()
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
    statuses
        .map(|(name, status, reason)| (name.into(), Reply { id, status, reason: reason.into() }.encode()))
        .into()
}
