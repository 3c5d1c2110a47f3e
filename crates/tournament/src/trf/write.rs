//! Writes a report: ASCII, with CRLF.

use std::collections::HashMap;

use flagfall_engine::{Color, Control};
use jiff::civil::Date;

use super::{FIRST_ROUND, control, pairing_records, scoring_records};
use crate::event::{Tenths, in_points};
use crate::{Cell, Event, Person, System, TieBreak, standings};

pub fn write(event: &Event) -> String {
    let is_swiss = event.settings.system == System::Swiss;
    let pairing = if is_swiss { pairing_records::write(event, None) } else { Vec::new() };
    let has_own_order = !event.settings.tie_breaks.is_empty()
        && !event.other_records.iter().any(|record| record.starts_with("202"));
    let codes = event.settings.tie_break_order().into_iter().map(TieBreak::code);
    let order = has_own_order
        .then(|| format!("212 {}", ["PTS"].into_iter().chain(codes).collect::<Vec<_>>().join(",")));
    let is_kept = |line: &String| event.other_records.iter().any(|record| record.get(..3) == line.get(..3));
    let own = particulars(event).into_iter().chain(order).filter(|line| !is_kept(line));
    let records = own.chain(event.other_records.iter().cloned()).chain(pairing);
    finish(event, records, |_| None)
}

/// Nothing in it is passed on from an imported file. It has the byes that keep players out of the next round, which is
/// how an engine is told of them.
pub fn for_engine(event: &Event) -> String {
    let sitting_out = event.sitting_out();
    let records =
        particulars(event).into_iter().chain(pairing_records::write(event, Some(event.round() + 1)));
    finish(event, records, |number| sitting_out.get(&number).copied().map(Cell::Bye))
}

fn finish(
    event: &Event,
    records: impl Iterator<Item = String>,
    next_round: impl Fn(u32) -> Option<Cell>,
) -> String {
    let mut records: Vec<_> = records.chain(scoring_records::write(event)).collect();
    // The event's own particulars come first, in order, whichever program wrote them.
    records.sort_by_cached_key(|line| {
        let is_particular = |code: &&str| code.ends_with('2') || *code == "XXR";
        line.get(..3).filter(is_particular).unwrap_or("~").to_owned()
    });
    records.into_iter().chain(players(event, next_round)).map(|line| ascii(&line) + "\r\n").collect()
}

fn ascii(text: &str) -> String {
    deunicode::deunicode_with_tofu(text, "?").replace(|letter: char| letter.is_ascii_control(), " ")
}

fn particulars(event: &Event) -> Vec<String> {
    let settings = &event.settings;
    let date = |date: Option<Date>| date.map(|date| date.to_string().replace('-', "/")).unwrap_or_default();
    let short_date = |day| date(day).get(2..).unwrap_or_default().to_owned();
    let dates: Vec<_> = event.rounds.iter().map(|round| format!("{:8}", short_date(round.date))).collect();
    let kind =
        if settings.system == System::Swiss { "Individual: Swiss-System" } else { "Individual: Round-Robin" };
    let planned = Some(event.rounds_planned())
        .filter(|&rounds| rounds > 0)
        .map(|rounds| rounds.to_string())
        .unwrap_or_default();
    let own = [
        ("012", settings.name.clone()),
        ("022", settings.city.clone()),
        ("032", settings.federation.clone()),
        ("042", date(settings.start)),
        ("052", date(settings.end)),
        ("062", event.players.len().to_string()),
        ("072", event.players.values().filter(|player| player.person.rating > 0).count().to_string()),
        ("092", kind.to_owned()),
        ("102", settings.arbiter.clone()),
        ("122", settings.control.clone()),
        ("132", format!("{:width$}{}", "", dates.join("  "), width = FIRST_ROUND - 4)),
        ("142", planned.clone()),
        (
            "222",
            settings
                .control
                .parse::<Control>()
                .ok()
                .and_then(|control| control::write(&control))
                .unwrap_or_default(),
        ),
        ("XXR", planned),
    ];
    let given = own.into_iter().filter(|(_, text)| !text.trim().is_empty());
    given.map(|(code, text)| format!("{code} {}", text.trim_end())).collect()
}

/// In four columns, if they fit.
fn points_field(tenths: Tenths) -> String {
    let points = in_points(tenths);
    [format!("{points:.1}"), points.to_string()].into_iter().find(|text| text.len() <= 4).unwrap_or_default()
}

fn players(event: &Event, next_round: impl Fn(u32) -> Option<Cell>) -> Vec<String> {
    let places: HashMap<_, _> =
        standings(event).into_iter().map(|standing| standing.number).zip(1_u32..).collect();
    let mut cells = event.cells();
    let line = |number: u32| {
        let player = &event.players[&number];
        let Person { name, sex, title, rating, federation, fide_id, birth } = &player.person;
        let (name, birth, rating) =
            (ascii(name), ascii(birth), if *rating == 0 { String::new() } else { rating.to_string() });
        // Some characters, such as a soft hyphen, come to nothing in ASCII.
        let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("?");
        // Readers check the points against the whole line, with any bye that is still to come.
        let cells: Vec<_> = cells.remove(&number).into_iter().flatten().chain(next_round(number)).collect();
        let points = points_field(
            event.scores(player, &cells).into_iter().sum::<Tenths>() + player.bonus(cells.len()),
        );
        let place = places[&number];
        let rounds: String = cells.into_iter().map(entry).collect();
        format!(
            "001 {number:4} {sex:1}{title:>3} {name:33.33} {rating:>4} {federation:3} {fide_id:>11} {birth:10.10} {points:>4} {place:4}{rounds}"
        )
    };
    event.seeds().into_iter().map(line).collect()
}

/// A forfeit keeps its opponent and color.
fn entry(cell: Cell) -> String {
    match cell {
        Cell::Game { opponent, color, .. } => {
            format!("  {opponent:4} {} {}", if color == Color::White { 'w' } else { 'b' }, cell.code())
        }
        Cell::Bye(_) => format!("  0000 - {}", cell.code()),
    }
}
