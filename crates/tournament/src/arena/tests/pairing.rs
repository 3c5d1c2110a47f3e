use std::collections::{BTreeMap, BTreeSet};

use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;

use super::{arena, change, enter, pair};
use crate::arena::matching::{Candidate, by_rank};
use crate::arena::{Arena, PlayerStatus};

/// The most pairs and then the least cost, by trying everything.
fn best(group: &[Candidate], worst: u32) -> (isize, u32) {
    let [first, rest @ ..] = group else { return (0, 0) };
    let with = |index: usize| {
        let (pairs, cost) = best(&[&rest[..index], &rest[index + 1..]].concat(), worst);
        (pairs - 1, cost + first.cost(&rest[index], worst))
    };
    (0..rest.len()).filter(|&index| first.may_meet(&rest[index])).map(with).fold(best(rest, worst), Ord::min)
}

proptest! {
    #[test]
    fn the_matching_is_the_best_there_is(
        players in vec((1000..2400_u32, 0..14_u32, -4..=4), 0..=10),
        ranks in Just((0..30).collect::<Vec<u32>>()).prop_shuffle(),
    ) {
        let candidate = |((player, rank), (rating, last, run))| {
            Candidate { player, rank, rating, last_opponent: Some(last), run, balance: 0 }
        };
        let waiting: Vec<_> = (0..).zip(ranks).zip(players).map(candidate).collect();
        let pairs = by_rank(&waiting);
        let worst = |group: &[Candidate]| group.iter().map(|candidate| candidate.rank).max().unwrap_or(0);
        prop_assert!(pairs.iter().all(|&[one, other]| waiting[one].may_meet(&waiting[other])));
        prop_assert_eq!(-pairs.len().cast_signed(), best(&waiting, worst(&waiting)).0);
        let even = &waiting[..waiting.len() / 2 * 2];
        let (count, least) = best(even, worst(even));
        if count == -pairs.len().cast_signed() {
            let cost = |&[one, other]: &[usize; 2]| even[one].cost(&even[other], worst(even));
            prop_assert_eq!(pairs.iter().map(cost).sum::<u32>(), least);
        }
    }
}

#[test]
fn a_gap_in_rank_costs_most_at_the_top() {
    let at = |rank, rating| Candidate { rank, rating, ..Candidate::default() };
    assert_eq!([at(0, 2000).cost(&at(2, 1950), 10), at(10, 1500).cost(&at(5, 1500), 10)], [4050, 5750]);
}

#[test]
fn the_first_pairing_is_by_rating_and_the_latest_arrival_waits() {
    let mut arena = arena(&[1400, 2000, 0, 1900, 2500], json!({}));
    assert_eq!(pair(&mut arena, 0), "1BD 2AC");
}

#[test]
fn two_meet_again_only_when_nobody_else_is_active() {
    let mut arena = arena(&[2000, 1900, 1800], json!({ "back_by_itself": true }));
    change(&mut arena, 0, json!({ "do": "pause", "player": 3 })).unwrap();
    assert_eq!(pair(&mut arena, 0), "1AB");
    enter(&mut arena, 1, 1, "1-0");
    assert_eq!(pair(&mut arena.clone(), 2), "2BA");
    // The latest arrival plays after all, as the other two cannot.
    change(&mut arena, 2, json!({ "do": "back", "player": 3 })).unwrap();
    assert_eq!(pair(&mut arena, 2), "2CA");
}

/// Checks new games against the rules, knowing only the games before them.
fn check(arena: &Arena, from: usize, now: i64, active: usize) {
    let colors = |player| {
        let games = arena.games[..from].iter().rev().filter(move |game| game.color_of(player).is_some());
        games.map(move |game| if game.white == player { (1, game.black) } else { (-1, game.white) })
    };
    let run = |player| {
        let first = colors(player).next().map_or(0, |(sign, _)| sign);
        colors(player).map(|(sign, _)| sign).take_while(|&sign| sign == first).sum::<i32>()
    };
    for game in &arena.games[from..] {
        assert!(now < 70 * 60_000 - 90_000 && (1..=arena.settings.boards).contains(&game.board));
        let [white, black] = [game.white, game.black]
            .map(|player| (run(player), colors(player).map(|(sign, _)| sign).sum::<i32>()));
        assert!(white <= black, "{game:?}");
        let just_met = |player, other| colors(player).next().is_some_and(|(_, last)| last == other);
        let is_barred = just_met(game.white, game.black)
            || just_met(game.black, game.white)
            || white.0 >= 3
            || black.0 <= -3;
        assert!(!is_barred || active == 2, "{game:?}");
    }
    let open: Vec<_> = arena.games.iter().filter(|game| game.ended_ms.is_none()).collect();
    assert_eq!(open.iter().map(|game| game.board).collect::<BTreeSet<_>>().len(), open.len());
    assert_eq!(
        open.iter().flat_map(|game| [game.white, game.black]).collect::<BTreeSet<_>>().len(),
        2 * open.len()
    );
}

/// Returns how many seconds each player waited for each game, sorted.
fn simulate(seed: u64, boards: u32) -> Vec<i64> {
    let mut random = fastrand::Rng::with_seed(seed);
    let ratings: Vec<_> = (0..34).map(|_| random.u32(1000..2300)).collect();
    let (mut arena, mut waits) = (arena(&ratings, json!({ "boards": boards })), Vec::new());
    let (mut due, mut asked) = (BTreeMap::<i64, Vec<_>>::new(), BTreeMap::new());
    for late in 1..=6 {
        due.insert(late * 300, vec![json!({ "do": "add-player", "name": format!("Late {late}") })]);
    }
    for second in 0..80 * 60 {
        let now = second * 1000;
        for deed in due.remove(&second).unwrap_or_default() {
            let player = deed["player"].as_u64().unwrap_or(arena.players.len() as u64 + 1);
            asked.insert(u32::try_from(player).unwrap(), second);
            arena.apply(serde_json::from_value(deed).unwrap(), false, now).unwrap();
        }
        let (from, before) = (arena.games.len(), arena.players.clone());
        if arena.is_pairing_due(now) && arena.pair(&arena.free_boards(now), now).is_some() {
            check(
                &arena,
                from,
                now,
                before.iter().filter(|player| player.status != PlayerStatus::Paused).count(),
            );
        }
        for (number, game) in (1..).zip(&arena.games).skip(from) {
            let results = ["1-0", "1-0", "1-0", "1-0", "0-1", "0-1", "0-1", "0-1", "1/2"];
            let (result, lasts) = if random.u8(..40) == 0 {
                ("-/+", 60)
            } else {
                (random.choice(results).unwrap(), random.i64(120..540))
            };
            let ends = json!({ "do": "result", "game": number, "result": result, "plies": lasts / 5 });
            due.entry(second + lasts).or_default().push(ends);
            for player in [game.white, game.black] {
                assert_eq!(before[player as usize - 1].status, PlayerStatus::Waiting);
                waits.push(second - asked.get(&player).unwrap_or(&0));
                let away = if random.u8(..15) == 0 { random.i64(120..600) } else { random.i64(5..45) };
                due.entry(second + lasts + away).or_default().push(json!({ "do": "back", "player": player }));
            }
        }
    }
    let in_time = arena.games.iter().filter(|game| game.ended_ms.unwrap() < 70 * 60_000).count();
    assert!(in_time < arena.games.len() && arena.players.len() == 40);
    assert_eq!(arena.standings().iter().map(|row| row.sheet.len()).sum::<usize>(), 2 * in_time);
    waits.sort_unstable();
    waits
}

/// `--nocapture` shows the waiting times.
#[test]
fn seventy_minutes_with_forty_players_break_no_rule() {
    for (boards, longest) in [(20, 240), (12, 600)] {
        let mut waits: Vec<_> = (0..3).flat_map(|seed| simulate(seed, boards)).collect();
        waits.sort_unstable();
        let [median, most, all] = [50, 95, 100].map(|percent| waits[(waits.len() - 1) * percent / 100]);
        println!(
            "{boards} boards, {} games a night: waits of {median} s at the median, {most} s at 95 %, {all} s at most",
            waits.len() / 6
        );
        assert!(all <= longest, "{all}");
    }
}
