"""Files as people have them, through the hall's API, with FIDE's checker `gacrux` as the engine and the judge."""

import json
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from test_event import judged, random_trf, report

from conftest import BINARY, Hall, sh

INPUTS = Path(__file__).parents[1] / "inputs"


@pytest.fixture
def hall(start, tmp_path):
    return start(tmp_path / "hall", "--python", sys.executable, kind=Hall)


def create(hall, name, query="rounds=3"):
    return hall.ask(f"events?{query}", (INPUTS / name).read_bytes())


def pair(hall):
    hall.ask("event/pairings", method="POST")
    return [(game["white"], game["black"]) for game in hall.ask("event")["rounds"][-1]["games"]]


def paired_by_gacrux(path):
    lines = sh(sys.executable, "-m", "gacrux.pairingchecker", "-p", "-dT", "-i", path).splitlines()[1:]
    return [pair for pair in (tuple(map(int, line.split())) for line in lines if line.strip()) if pair[1]]


@pytest.mark.parametrize(
    ("name", "games", "byes"),
    [
        ("trf-xxp-forbidden.trf", [(1, 4), (3, 2)], {}),
        ("trf-240-bye.trf", [(1, 4), (5, 3)], {"2": "half"}),
        ("trf-013-club-in-individual.trf", [(2, 1), (3, 4)], {}),
    ],
)
def test_what_a_trf_asks_of_the_pairing_is_done(hall, name, games, byes):
    create(hall, name)
    assert (pair(hall), hall.ask("event")["rounds"][-1]["byes"]) == (games, byes)


def test_a_trfs_games_settings_and_withdrawals_are_taken_and_told(hall):
    assert create(hall, "trf-lichess-game-in-progress.trf")["import"]["withdrawn"] == []
    assert [game["result"] for game in hall.ask("event")["rounds"][1]["games"]] == [None, "1/2"]
    created = create(hall, "trf-forfeit-in-last-round.trf")
    assert created["import"]["withdrawn"] == ["Player, No3"]
    assert "Player, No3 is withdrawn" in created["logged"]
    create(hall, "trf-122-unread.trf")
    assert hall.ask("event")["settings"]["control"] == "40/1h45m, 15m"
    create(hall, "trf-half-point-bye.trf")
    assert (pair(hall), hall.ask("event")["bye_points"]["pairing"]) == ([(2, 3)], 0.5)


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("trf-212-tiebreaks.trf", [(1, 2, 1), (2, 3, 1), (2, 4, 1), (4, 1, 1)]),
        ("trf-result-0-0.trf", [(1, 1, 0), (1, 2, 0)]),
        ("trf-half-point-bye.trf", [(1, 1, 2), (2, 2, 0.5), (2, 3, 0.5)]),
    ],
)
def test_standings_follow_the_files_own_rules(name, rows):
    standings = json.loads(sh(BINARY, "trf", "standings", "--json", INPUTS / name))
    assert [(row["rank"], row["number"], row["points"]) for row in standings] == rows


@pytest.mark.parametrize("name", ["list-fide-fixed-width.txt", "list-dsb.csv", "list-swiss-manager-fide-id.txt"])
def test_a_federations_list_is_read(hall, name):
    people = create(hall, name)["import"]["first_players"]
    assert [[person[field] for field in ("rating", "title", "federation", "fide_id")] for person in people] == [
        [2372, "IM", "GER", "9900001"],
        [1801, "", "FRA", "9900002"],
        [2105, "WFM", "SLO", "9900003"],
    ]
    assert [(person["name"].replace(" ", ""), person["birth"][:4]) for person in people][1] == ("Player,No2", "2001")


def test_a_clubs_list_is_read_and_a_preview_saves_nothing(hall):
    read = hall.ask("events/preview?rounds=3", (INPUTS / "list-windows-1251.csv").read_bytes())
    assert (read["encoding"], read["first_players"][0]["name"]) == ("windows-1251", "Сорока Белобокая")
    assert hall.ask("events")["events"] == []
    read = create(hall, "list-heading-unknown.csv")["import"]
    assert (read["players"], read["first_players"][0]["name"]) == (4, "Čaplja Siva")


def test_a_double_round_robin_swaps_the_last_rounds_of_its_first_cycle(hall):
    create(hall, "list-double-round-robin.csv", "system=round-robin&rounds=6")
    for number in range(1, 7):
        for board, _ in enumerate(pair(hall), 1):
            hall.ask("event/changes", {"do": "result", "round": number, "board": board, "result": "1/2"})
    assert [row["colors"] for row in hall.ask("event")["standings"]] == ["WBWBBW", "WWBBWB", "BWBWWB", "BBWWBW"]


def test_an_accelerated_event_is_paired_in_javafos_spelling_as_gacrux_pairs_it_in_fides(hall, tmp_path):
    players = "".join(f"001 {number:4}      {f'Player {number}':33} {2500 - number}\n" for number in range(1, 17))
    head = "042 2026/05/01\n142 5\n152 W\n162  W 3.0    D 1.0    L 0.0\n"
    fide = "250       3.0   1   2    1    8\n250       1.5   3   3    1    8\n"
    hall.ask("events", head + "".join(f"XXA {number:4}  3.0  3.0  1.5\n" for number in range(1, 9)) + players)
    chance = random.Random(1)
    for number in range(1, 5):
        lines = report(hall, tmp_path / "so-far.trf").read_text().splitlines()
        (tmp_path / "theirs.trf").write_text(head + fide + "\n".join(line for line in lines if line[:3] == "001"))
        games = pair(hall)
        assert games == paired_by_gacrux(tmp_path / "theirs.trf")
        assert number > 1 or games[0] == (1, 5)
        for board in range(1, 9):
            result = chance.choice(["1-0", "0-1", "1/2"])
            hall.ask("event/changes", {"do": "result", "round": number, "board": board, "result": result})


CODES = {
    "BH/C2": "buchholz-cut2",
    "BH/M1": "buchholz-median1",
    "BH/M2": "buchholz-median2",
    "SB/C1": "sonneborn-berger-cut1",
    "BPG": "games-with-black",
    "BWG": "wins-with-black",
    "REP": "rounds-elected",
    "PS": "progressive",
    "PS/C1": "progressive-cut1",
    "KS": "koya",
    "ARO": "opponents-rating",
    "ARO/C1": "opponents-rating-cut1",
    "RTNG": "rating",
    "TPN": "pairing-number",
}
SCORINGS = ["", "162  W 3.0    D 1.0    L 0.0", "XXS PAB=0.5", "162  W 3.0    D 2.0    L 1.0    A 0.0    P 2.0"]


def test_a_files_own_points_and_tie_breaks_agree_with_gacrux(hall, tmp_path):
    cases = []
    for seed in range(24):
        order = random.Random(seed).sample(sorted(CODES), len(CODES))
        hall.ask("events", f"042 2026/03/01\n{SCORINGS[seed % 4]}\n202 {','.join(order)},BH,SB\n{random_trf(seed)}")
        ours = {
            row["number"]: [row["rank"], row["points"], *(row["other_tie_breaks"][CODES[code]] for code in order)]
            + [row["buchholz"], row["sonneborn_berger"]]
            for row in hall.ask("event")["standings"]
        }
        cases.append((report(hall, tmp_path / f"{seed}.trf"), [*order, "BH", "SB"], ours))
    with ThreadPoolExecutor(2) as pool:
        verdicts = pool.map(lambda case: judged(case[0], tie_breaks=case[1]), cases)
        for (path, order, ours), theirs in zip(cases, verdicts, strict=True):
            assert ours == theirs, (path, order)
