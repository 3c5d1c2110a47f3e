//! FIDE's Berger tables for a round robin.

/// How many rounds it takes for all to meet once.
pub fn cycle(players: usize) -> usize {
    players.next_multiple_of(2).saturating_sub(1)
}

/// The rounds of the table that may be played as that round, the better first. Where another cycle follows, FIDE has
/// the last two rounds change places, or somebody would have one color three times running.
pub fn choices(players: usize, round: usize, swaps: bool) -> Vec<usize> {
    let length = cycle(players);
    let other = match length - round % length {
        2 if length > 2 => round + 1,
        1 if length > 2 => round - 1,
        _ => return vec![round],
    };
    if swaps { vec![other, round] } else { vec![round, other] }
}

/// That round's games, as White's and Black's places in the list, all counted from 0. With an odd number,
/// one player has none. Every other cycle has the colors reversed.
pub fn games(players: usize, round: usize) -> Vec<(usize, usize)> {
    let last = cycle(players);
    let (reversed, round) = (round / last % 2 == 1, round % last);
    let pivot = round * last.div_ceil(2) % last;
    let top = if round % 2 == 0 { (pivot, last) } else { (last, pivot) };
    let others = (1..=last / 2).map(|step| ((pivot + step) % last, (pivot + last - step) % last));
    let games =
        std::iter::once(top).chain(others).filter(|&(white, black)| white < players && black < players);
    games.map(|(white, black)| if reversed { (black, white) } else { (white, black) }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn six_players_get_the_handbooks_table() {
        let round = |round| {
            games(6, round)
                .iter()
                .map(|(white, black)| format!("{}-{}", white + 1, black + 1))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let table =
            ["1-6 2-5 3-4", "6-4 5-3 1-2", "2-6 3-1 4-5", "6-5 1-4 2-3", "3-6 4-2 5-1", "6-1 5-2 4-3"];
        assert_eq!([0, 1, 2, 3, 4, 5].map(round), table);
    }

    #[test]
    fn in_two_cycles_everybody_meets_everybody_once_with_each_color() {
        for players in 2..24 {
            let mut all: Vec<_> = (0..2 * cycle(players)).flat_map(|round| games(players, round)).collect();
            all.sort_unstable();
            let pairs = (0..players).flat_map(|white| (0..players).map(move |black| (white, black)));
            assert_eq!(all, pairs.filter(|(white, black)| white != black).collect::<Vec<_>>());
        }
    }
}
