"""Arenas through the hall's API, on clocks of their own. tests/page/arena.test.js has a whole night."""

import json

import pytest

from conftest import BINARY, Hall, sh, wait_for


class Night:
    def __init__(self, hall, players, **settings):
        self.hall = hall
        hall.ask("arenas", {"gather_seconds": 0, **settings})
        hall.ask("arena/players", "Name,Rating\n" + "".join(f"{name},{2000 - ord(name)}\n" for name in players))
        self.change("start")

    def change(self, do, **fields):
        return self.hall.ask("arena/changes", {"do": do, **fields})["logged"]

    def until_game(self, number, **wanted):
        def probe():
            games = self.hall.ask("arena")["games"][number - 1 :]
            return games and wanted.items() <= games[0].items() and games[0]

        return wait_for(f"game {number} to have {wanted}", probe)

    def statuses(self):
        return [player["status"] for player in self.hall.ask("arena")["players"]]

    def back(self):
        for player in (1, 2):
            self.change("back", player=player)


def test_whoever_misses_the_first_move_loses_and_is_paused(room):
    hall, [clock] = room(1)
    night = Night(hall, "AB", boards=1, first_move_seconds=3)
    game = night.until_game(1, result="-/+")
    assert game["ended_ms"] - game["paired_ms"] >= 3000
    assert night.statuses() == ["paused", "resting"]
    hall.until_board(result="-/+")

    night.change("settings", settings={"gather_seconds": 0, "boards": 1, "first_move_seconds": 600})
    night.back()
    night.until_game(2, on_clock=True)
    assert clock.ask("state").items() >= {"phase": "ready", "control": "3m+2s", "first_move_ms": 600_000}.items()
    for command in ("start", "press white", "first-move 1s"):
        clock.send(command)
    night.until_game(2, result="+/-", plies=1, white=2)
    assert night.statuses() == ["paused", "resting"]


def test_a_game_follows_its_clock_until_the_arbiter_has_spoken(room):
    hall, [clock] = room(1)
    night = Night(hall, "AB", boards=1)
    night.until_game(1, on_clock=True)
    for command in ("berserk white", "start", "press white", "press black", "result 0-1"):
        clock.send(command)
    night.until_game(1, result="0-1", plies=2, white_berserk=True)
    for command in ("result none", "start", "press white"):
        clock.send(command)
    night.until_game(1, result=None, ended_ms=None)
    hall.until_board(running="black")

    assert "1/2 in 3 plies, White berserk" in night.change("result", game=1, result="1/2")
    hall.until_board(result="1/2")
    night.change("reopen", game=1)
    hall.until_board(phase="paused")
    wait_for("the hall to believe the clock", lambda: "in play" in hall.ask("arena/changes")["changes"][-1]["what"])
    for command in ("start", "set black 0", "result 1-0"):
        clock.send(command)
    night.until_game(1, result="1-0", plies=3)


def test_players_mistakes_at_the_clock_cost_no_game(room):
    hall, [clock] = room(1)
    night = Night(hall, "ABCD", boards=1, gather_seconds=3)
    night.until_game(1, on_clock=True)
    for command in ("start", "press white", "result 1-0"):
        clock.send(command)
    night.until_game(1, result="1-0")
    clock.send("result none")
    night.until_game(1, ended_ms=None)
    for command in ("start", "press black", "set white 0"):
        clock.send(command)
    night.until_game(1, result="0-1")
    hall.until_board(result="0-1")

    night.change("reopen", game=1)
    hall.until_board(result="")
    wait_for("the hall to believe the clock", lambda: "in play" in hall.ask("arena/changes")["changes"][-1]["what"])
    clock.send("result 1/2")
    night.until_game(1, result="1/2")
    night.change("back", player=1)

    night.until_game(2, on_clock=True)
    clock.send("result 1-0")
    wait_for("the stray result to be cleared", lambda: clock.ask("state")["result"] is None)
    assert "before any move" in wait_for("the trouble", lambda: hall.ask("arena/troubles")["problems"])[0]["problem"]
    for command in ("start", "pause"):
        clock.send(command)
    night.until_game(2, result=None, move_by_ms=None)


def test_a_spare_carries_a_game_on_and_a_later_game_is_not_taken_for_it(room, start, tmp_path):
    hall, [clock] = room(1)
    night = Night(hall, "AB", boards=1)
    night.until_game(1, on_clock=True)
    for command in ["berserk white", "start", *["press white", "press black"] * 7]:
        clock.send(command)
    night.until_game(1, white_berserk=True, move_by_ms=None)
    spare = start(tmp_path / "spare", "--name", "Spare", "--control", "3+2")
    hall.ask("hall/addresses", {"address": spare.address})
    hall.until_board(move=8)
    clock.kill()
    wait_for("the clock to be missed", lambda: hall.ask("arena/troubles")["problems"])
    hall.enrol(1, "Spare", replace=True)
    wait_for("the spare to be followed", lambda: not hall.ask("arena/troubles")["problems"])
    for command in ("reset", "start", "press white", "result 0-1"):
        spare.send(command)
    problems = wait_for("the other game to be noticed", lambda: hall.ask("arena/troubles")["problems"])
    assert problems[0]["problem"].startswith("another game is on its clock")
    assert night.change("result", game=1, result="1-0").endswith("1-0 in 14 plies, White berserk")


def test_no_game_goes_to_a_clock_that_is_silent_or_in_use(room):
    hall, clocks = room(3)
    clocks[0].kill()
    for command in ("control 5m", "start", "press white", "pause"):
        clocks[1].send(command)
    hall.until_board(1, stale=True)
    hall.until_board(2, phase="paused")
    night = Night(hall, "ABCDEF", boards=4)
    night.until_game(1, board=3, on_clock=True)
    assert [(game["board"], game["on_clock"]) for game in hall.ask("arena")["games"]] == [(3, True), (4, False)]
    assert [each["problem"] for each in hall.ask("arena/troubles")["problems"]] == [
        "its clock is silent, so it gets no game",
        "an unfinished game is on its clock, so it gets no game",
    ]
    clocks[1].send("reset")
    night.until_game(3, board=2, on_clock=True)


def test_the_halls_series_is_that_of_its_exports(start, tmp_path):
    hall, tables = start(tmp_path / "hall", kind=Hall), []
    for index, (players, series) in enumerate([("ABC", "Winter"), ("XY", "Other"), ("ba", "WINTER")]):
        night = Night(hall, players, series=series, series_rules={"best": 1})
        night.until_game(1)
        night.change("result", game=1, result="0-1", black_berserk=True)
        assert hall.request("POST", "api/v1/arenas", {})[0] == 409
        night.change("end")
        games = tmp_path / "games.csv"
        games.write_bytes(hall.request("GET", "api/v1/arena/games")[2])
        assert json.loads(sh(BINARY, "arena", "standings", "--json", games)) == hall.ask("arena")["standings"][:2]
        tables.append(tmp_path / f"{index}.csv")
        tables[-1].write_bytes(hall.request("GET", "api/v1/arena/standings")[2])

    def gist(rows):
        return [(row["name"], row["points"], [each["dropped"] for each in row["results"]]) for row in rows]

    by_files = json.loads(sh(BINARY, "series", "--json", "--best", "1", tables[0], tables[2]))
    assert gist(hall.ask("series")["standings"]) == gist(by_files)
    assert gist(by_files) == [("B", 30, [False, True]), ("A", 24, [False, True])]


def test_the_series_page_says_why_it_has_no_table(start, tmp_path):
    hall = start(tmp_path / "hall", kind=Hall)
    for path, why in [("series", b"there is no arena yet"), ("series?name=%3Cb%3E", b"named &#34;&#60;b&#62;&#34;")]:
        status, kind, page = hall.request("GET", path)
        assert (status, kind) == (404, "text/html")
        assert why in page


@pytest.mark.parametrize("route", ["arena", "arena/version"])
def test_a_broadcast_delay_keeps_results_from_the_audience(start, tmp_path, route):
    hall = start(tmp_path / "hall", "--delay", "10m", kind=Hall)
    night = Night(hall, "AB")
    night.until_game(1)
    night.change("result", game=1, result="1-0")
    night.change("end")
    assert hall.request("GET", f"api/v1/{route}", token="")[0] == 401
    assert hall.ask("series")["standings"] == []


def test_a_series_follows_a_correction_and_a_restored_backup(start, tmp_path):
    hall = start(tmp_path, kind=Hall)
    hall.ask("arenas", {"boards": 1, "gather_seconds": 0})
    hall.ask("arena/players", "Heron\nTern")
    hall.ask("arena/changes", {"do": "start"})
    wait_for("a game", lambda: hall.ask("arena")["games"])

    def leader_after(change):
        hall.ask("arena/changes", change)
        return [row["name"] for row in hall.ask("series")["standings"][:1]]

    result = {"do": "result", "game": 1, "plies": 40}
    assert leader_after(result | {"result": "1-0"}) == []
    first = leader_after({"do": "end"})
    backup = hall.request("GET", "api/v1/hall/backup")[2]
    assert sorted(first + leader_after(result | {"result": "0-1"})) == ["Heron", "Tern"]
    hall.ask("hall/backup", backup)
    assert [hall.ask("series")["standings"][0]["name"]] == first
