//! Writes a report: ASCII, with CRLF.

use std::collections::HashMap;

use flagfall_engine::{Color, Control};
use jiff::civil::Date;

use super::{FIRST_ROUND, control};
use crate::event::standings::points;
use crate::{Cell, Event, Person, System, standings};

pub fn write(event: &Event) -> String {
    finish(&[headers(event), players(event, |_| None)].concat())
}

/// With the byes that keep players out of the next round, which is how an engine is told of them.
pub fn for_engine(event: &Event) -> String {
    let (sitting_out, mut lines) = (event.sitting_out(), headers(event));
    // Who has White in round 1. Each engine reads only one of these, and without it draws lots.
    let says_black = |record: &String| {
        record.starts_with("152 B") || record.starts_with("XXC") && record.contains("black1")
    };
    let black = event.other_records.iter().any(says_black);
    let records = if black { ["152 B", "XXC black1"] } else { ["152 W", "XXC white1"] };
    lines.extend(records.into_iter().filter(|record| !has_record(event, &record[..3])).map(String::from));
    // Each engine reads only one of these two as well.
    let round = event.round() + 1;
    for [one, other] in event.kept_apart() {
        lines.extend([format!("260 {round:3} {round:3} {one:4} {other:4}"), format!("XXP {one} {other}")]);
    }
    finish(&[lines, players(event, |number| sitting_out.get(&number).copied().map(Cell::Bye))].concat())
}

fn finish(lines: &[String]) -> String {
    lines.iter().map(|line| ascii(line) + "\r\n").collect()
}

fn ascii(text: &str) -> String {
    deunicode::deunicode_with_tofu(text, "?").replace(|letter: char| letter.is_ascii_control(), " ")
}

fn has_record(event: &Event, code: &str) -> bool {
    event.other_records.iter().any(|record| record.starts_with(code))
}

fn headers(event: &Event) -> Vec<String> {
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
    let own = own.into_iter().filter(|(code, text)| !text.trim().is_empty() && !has_record(event, code));
    let own = own.map(|(code, text)| format!("{code} {}", text.trim_end()));
    let mut lines: Vec<_> = own.chain(event.other_records.iter().cloned()).collect();
    // The event's own particulars come first, in order, whichever program wrote them.
    lines.sort_by_cached_key(|line| {
        let is_particular = |code: &&str| code.ends_with('2') || *code == "XXR";
        line.get(..3).filter(is_particular).unwrap_or("~").to_owned()
    });
    lines
}

fn players(event: &Event, next_round: impl Fn(u32) -> Option<Cell>) -> Vec<String> {
    let places: HashMap<_, _> =
        standings(event).into_iter().map(|standing| standing.number).zip(1_u32..).collect();
    let line = |((&number, player), cells): ((&u32, &crate::EventPlayer), Vec<Cell>)| {
        let Person { name, sex, title, rating, federation, fide_id, birth } = &player.person;
        let (name, birth, rating) =
            (ascii(name), ascii(birth), if *rating == 0 { String::new() } else { rating.to_string() });
        // Some characters, such as a soft hyphen, come to nothing in ASCII.
        let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("?");
        // Readers check the points against the whole line, with any bye that is still to come.
        let cells: Vec<_> = cells.into_iter().chain(next_round(number)).collect();
        let (points, place) = (f64::from(points(&cells)) / 2.0, places[&number]);
        let rounds: String = cells.into_iter().map(entry).collect();
        format!(
            "001 {number:4} {sex:1}{title:>3} {name:33.33} {rating:>4} {federation:3} {fide_id:>11} {birth:10.10} {points:4.1} {place:4}{rounds}"
        )
    };
    event.players.iter().zip(event.cells().into_values()).map(line).collect()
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
