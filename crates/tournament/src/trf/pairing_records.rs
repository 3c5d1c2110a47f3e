//! The records that bear on the pairings: the system, absences, forbidden pairs, acceleration and colors.

use std::collections::BTreeMap;

use flagfall_engine::Color;

use super::read::{Report, Use};
use super::record::{self, Record, worth};
use crate::event::{ApartFor, MOST_APART, Tenths, in_points};
use crate::{Bye, Event, MOST_ROUNDS, System, quoted};

/// Pairs, and byes and virtual points by player and round. It is a few for each seat of the largest event.
const MOST_ENTRIES: usize = 300_000;
const OTHER_SYSTEMS: [&str; 8] =
    ["dubov", "burstein", "team", "doubleswiss", "custom", "schiller", "scheveningen", "knock"];

const ROUND_ROBIN: &str =
    "robin|berger|all-play-all|all play all|runden|rondes|contra todos|italiana|kołow|krožn|kružn|круг";
const SWISS: &str =
    "swiss|dutch|schweiz|suisse|suizo|suíço|svizzer|zwitser|szwajcar|švýcar|švicar|швейцар|ελβετικ";

pub struct Reader<'a> {
    /// The players' numbers, in the order of their lines.
    in_file: &'a [u32],
    entries: usize,
}

/// For a file that has rounds, and does not say.
pub fn infer_first_color(event: &mut Event) {
    let games = event.rounds.first().into_iter().flat_map(|round| &round.games);
    let top = games.min_by_key(|game| game.white.min(game.black));
    event.terms.black_first = top.is_some_and(|game| game.black < game.white);
}

impl<'a> Reader<'a> {
    pub fn new(in_file: &'a [u32]) -> Self {
        Self { in_file, entries: 0 }
    }

    /// `None` for any other record.
    pub fn read(&mut self, record: &Record, report: &mut Report) -> Result<Option<Use>, String> {
        let event = &mut report.event;
        let what = match record.code.as_str() {
            "092" | "192" => return Ok(Some(read_system(record, report))),
            "152" | "XXC" => return self.read_options(record, event).map(Some),
            "XXZ" => {
                let numbers =
                    record::players(record.words().flat_map(|word| word.split('/')), &event.players)?;
                self.give_byes(event, event.round() + 1, Bye::Zero, &numbers)?;
                "absences in the next round"
            }
            "240" => {
                let bye = match record.columns(5, 5).to_uppercase().as_str() {
                    "H" => Bye::Half,
                    "F" => Bye::Full,
                    "Z" | "" => Bye::Zero,
                    other => return Err(format!("a bye is F, H or Z, not {other}")),
                };
                let mut words = record::words(record.columns(6, usize::MAX));
                let round = record::round(words.next().unwrap_or_default())?;
                let numbers = record::players(words, &event.players)?;
                self.give_byes(event, round, bye, &numbers)?;
                "byes"
            }
            "XXP" | "260" => {
                let (rounds, players) = match record.code.as_str() {
                    "260" => {
                        (rounds(record.columns(5, 7), record.columns(9, 11))?, record.columns(12, usize::MAX))
                    }
                    _ => ([1, MOST_ROUNDS], record.value()),
                };
                let numbers = record::players(record::words(players), &event.players)?;
                self.count(numbers.len() * numbers.len().saturating_sub(1) / 2)?;
                keep_apart(event, &numbers, rounds)?;
                "players who are not to meet"
            }
            "XXA" | "250" => {
                if record.code == "250" {
                    self.read_fide_acceleration(record, event)?;
                } else {
                    self.read_javafo_acceleration(record, event)?;
                }
                "virtual points, for accelerated pairings"
            }
            _ => return Ok(None),
        };
        Ok(Some(Use::Taken(what.into())))
    }

    fn count(&mut self, entries: usize) -> Result<(), String> {
        self.entries += entries;
        (self.entries <= MOST_ENTRIES)
            .then_some(())
            .ok_or_else(|| format!("the file's byes, pairs and virtual points pass {MOST_ENTRIES}"))
    }

    fn read_options(&self, record: &Record, event: &mut Event) -> Result<Use, String> {
        let mut meanings = Vec::new();
        for word in record.words() {
            match word.to_lowercase().as_str() {
                "w" | "white" | "white1" => event.terms.black_first = false,
                "b" | "black" | "black1" => event.terms.black_first = true,
                "rank" => {
                    let seeds = self.in_file.iter().filter(|_| !self.in_file.is_sorted());
                    event.terms.seeding = seeds.map(|number| event.players[number].id).collect();
                    meanings.push("seeding by the order of the lines");
                    continue;
                }
                _ => return Err(format!("{} is neither a color nor an option", quoted(word))),
            }
            meanings.push(if event.terms.black_first {
                "Black for the top seed in round 1"
            } else {
                "White for the top seed in round 1"
            });
        }
        meanings.sort_unstable();
        meanings.dedup();
        Ok(Use::Taken(meanings.join(", and ")))
    }

    fn give_byes(&mut self, event: &mut Event, round: u32, bye: Bye, numbers: &[u32]) -> Result<(), String> {
        self.count(numbers.len())?;
        for &number in numbers {
            let known = match event.rounds.get_mut(round as usize - 1) {
                Some(paired) if paired.byes.contains_key(&number) || paired.game_of(number).is_none() => {
                    paired.byes.entry(number).or_insert(bye)
                }
                Some(_) => {
                    return Err(format!(
                        "player {number} has a bye in round {round}, but their line has a game"
                    ));
                }
                None => event.players.entry(number).or_default().requested_byes.entry(round).or_insert(bye),
            };
            // An absence says nothing of the points, so a bye that does prevails.
            match (*known, bye) {
                (Bye::Zero, _) => *known = bye,
                (Bye::Half, Bye::Full) | (Bye::Full, Bye::Half) => {
                    return Err(format!("player {number} has two different byes in round {round}"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn read_fide_acceleration(&mut self, record: &Record, event: &mut Event) -> Result<(), String> {
        // Only teams have match points, but some programs put a player's there.
        let [of_match, of_game] = [worth(record.columns(5, 8))?, worth(record.columns(10, 13))?];
        let [first, last] = rounds(record.columns(15, 17), record.columns(19, 21))?;
        let ends = record::players(record::words(record.columns(22, usize::MAX)), &event.players)?;
        let (&[from] | &[from, _], Some(&to)) = (&ends[..], ends.iter().max()) else {
            return Err("columns 23-31 should hold the first and the last player".into());
        };
        self.count((to - from + 1) as usize * last as usize)?;
        for (_, player) in event.players.range_mut(from..=to) {
            let points = &mut player.virtual_points;
            points.resize(points.len().max(last as usize), 0);
            points[first as usize - 1..last as usize].fill(if of_game == 0 { of_match } else { of_game });
        }
        Ok(())
    }

    fn read_javafo_acceleration(&mut self, record: &Record, event: &mut Event) -> Result<(), String> {
        let [number] = record::players([record.columns(5, 8)].into_iter(), &event.players)?[..] else {
            return Err("columns 5-8 should hold the player's number".into());
        };
        let fields: Vec<char> = record.text.chars().skip(8).collect();
        let points = fields.chunks(5).map(|field| match field {
            [' ', digits @ ..] => worth(digits.iter().collect::<String>().trim()),
            _ => Err("each round must have five columns, from column 9 on".into()),
        });
        let points = points.take(MOST_ROUNDS as usize).collect::<Result<Vec<_>, _>>()?;
        self.count(points.len())?;
        event.players.entry(number).or_default().virtual_points = points;
        Ok(())
    }
}

/// With no last, just the first. With neither, all.
fn rounds(first: &str, last: &str) -> Result<[u32; 2], String> {
    let given = |text: &str| match text.parse::<u32>() {
        Ok(round) => Ok(Some(round.min(MOST_ROUNDS)).filter(|&round| round > 0)),
        Err(_) if text.is_empty() => Ok(None),
        Err(_) => record::round(text).map(Some),
    };
    match (given(first)?, given(last)?) {
        (None, last) => Ok([1, last.unwrap_or(MOST_ROUNDS)]),
        (Some(first), Some(last)) if last < first => Err(format!("round {first} comes after round {last}")),
        (Some(first), last) => Ok([first, last.unwrap_or(first)]),
    }
}

fn keep_apart(event: &mut Event, numbers: &[u32], rounds: [u32; 2]) -> Result<(), String> {
    if numbers.len() < 2 {
        return Err("there are not two players".into());
    }
    for (index, &one) in numbers.iter().enumerate() {
        for &other in numbers[..index].iter().filter(|&&other| other != one) {
            match event.ids(one, other) {
                Some(ids) if rounds == [1, MOST_ROUNDS] => drop(event.apart.insert(ids)),
                ids => event.terms.apart.extend(ids.map(|ids| ApartFor { ids, rounds })),
            }
        }
    }
    (event.apart.len().max(event.terms.apart.len()) <= MOST_APART)
        .then_some(())
        .ok_or_else(|| format!("the file keeps more than {MOST_APART} pairs apart"))
}

fn read_system(record: &Record, report: &mut Report) -> Use {
    let words = record.value().to_lowercase();
    let has = |word: &str| words.contains(word);
    let is_round_robin = ROUND_ROBIN.split('|').any(has);
    if !is_round_robin && !SWISS.split('|').chain(OTHER_SYSTEMS).any(has) {
        return Use::Ignored(format!("{} is no system that Flagfall knows", quoted(record.value())));
    }
    // The coded type is the more exact.
    if record.code == "192" || report.system.is_none() {
        report.system = Some(if is_round_robin { System::RoundRobin } else { System::Swiss });
        report.event.settings.system = report.system.unwrap_or_default();
    }
    let terms = &mut report.event.terms;
    terms.baku |= has("baku");
    terms.plain_berger |= words.starts_with("berger_");
    let cycles = words
        .rsplit_once("_g")
        .and_then(|(_, count)| count.parse().ok())
        .filter(|&count| count <= MOST_ROUNDS as usize);
    report.cycles = report.cycles.max(cycles.unwrap_or(if has("double") { 2 } else { 1 }));
    if OTHER_SYSTEMS.into_iter().any(has) {
        let own = if is_round_robin { "the Berger tables" } else { "the Dutch system" };
        let system = quoted(record.value());
        report.import.note(format!("The file's system is {system}, but the hall pairs single players by {own}. To keep to the file's, load each round's pairings from a TRF"));
    }
    let what = if is_round_robin {
        "a round robin"
    } else if has("baku") {
        "a Swiss with Baku acceleration"
    } else {
        "a Swiss"
    };
    Use::TakenAndKept(format!("the system, {what}"))
}

/// The records that tell another program how to pair. Each is in both spellings, as each engine reads only one.
/// For an engine, `only_round` leaves out what does not hold in that round.
pub fn write(event: &Event, only_round: Option<u32>) -> Vec<String> {
    let color = if event.terms.black_first { Color::Black } else { Color::White }.to_string();
    let rank = if event.terms.seeding.is_empty() { "" } else { "rank " };
    let mut records = vec![format!("152 {}", &color[..1]), format!("XXC {rank}{}1", color.to_lowercase())];
    for ([one, other], [first, last]) in event.kept_apart_by_round() {
        let Some([first, last]) = only_round
            .map_or(Some([first, last]), |round| (first..=last).contains(&round).then_some([round; 2]))
        else {
            continue;
        };
        records.push(format!("260 {first:3} {last:3} {one:4} {other:4}"));
        // That has no rounds.
        records.extend(
            (only_round.is_some() || [first, last] == [1, MOST_ROUNDS]).then(|| format!("XXP {one} {other}")),
        );
    }
    records.extend(write_acceleration(&event.virtual_points()));
    if only_round.is_none() {
        records.extend(write_byes(event));
    }
    records
}

fn write_acceleration(all: &BTreeMap<u32, Vec<Tenths>>) -> Vec<String> {
    let (all, mut records): (Vec<_>, _) = (all.iter().collect(), Vec::new());
    for alike in all.chunk_by(|one, next| one.0 + 1 == *next.0 && one.1 == next.1) {
        let (from, to, mut first) = (alike[0].0, alike[alike.len() - 1].0, 1);
        for rounds in alike[0].1.chunk_by(Tenths::eq) {
            let (points, last) = (in_points(rounds[0]), first + rounds.len() - 1);
            records.extend(
                (rounds[0] != 0).then(|| format!("250      {points:4.1} {first:3} {last:3} {from:4} {to:4}")),
            );
            first = last + 1;
        }
    }
    for (number, points) in all {
        let points: Vec<_> = points.iter().map(|&tenths| format!("{:4.1}", in_points(tenths))).collect();
        records.push(format!("XXA {number:4} {}", points.join(" ")));
    }
    records
}

/// Those of the rounds to come.
fn write_byes(event: &Event) -> Vec<String> {
    let mut records = BTreeMap::<_, Vec<String>>::new();
    for (number, player) in &event.players {
        for (&round, &bye) in player.requested_byes.range(event.round() + 1..) {
            records.entry((round, crate::Cell::Bye(bye).code())).or_default().push(format!("{number:4}"));
        }
    }
    records
        .into_iter()
        .map(|((round, code), numbers)| format!("240 {code} {round:3} {}", numbers.join(" ")))
        .collect()
}
