"""Events through the hall's API, with FIDE's checker `gacrux` as the pairing engine and as the judge."""

import contextlib
import http.client
import json
import os
import random
import socket
import socketserver
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from conftest import BINARY, Hall, sh, wait_for

RESULTS = ["1-0"] * 4 + ["0-1"] * 4 + ["1/2"] * 3 + ["+/-", "-/+", "-/-"]
PENALTIES = {"0-0": "00", "1/2-0": "=0", "0-1/2": "0="}
CODES = PENALTIES | {"1-0": "10", "0-1": "01", "1/2": "==", "+/-": "+-", "-/+": "-+", "-/-": "--"}


def judged(path, system="-s", tie_breaks=("BH", "BH/C1", "SB")):
    table = sh(
        sys.executable,
        "-m",
        "gacrux.tiebreakchecker",
        "-i",
        path,
        "-b",
        "utf-8",
        system,
        "-dT",
        "-t",
        "PTS",
        *tie_breaks,
    )
    return {
        int(row[0]): [float(cell.replace("None", "0")) for cell in row[1:]]
        for row in map(str.split, table.splitlines()[1:])
        if row
    }


def by_number(standings):
    fields = ["rank", "points", "buchholz", "buchholz_cut1", "sonneborn_berger"]
    return {row["number"]: [row[field] for field in fields] for row in standings}


def players(count):
    return "Name;Rating\r\n" + "".join(f"Player {number} Ünal;{2000 + number}\r\n" for number in range(count))


def change(hall, do, **fields):
    return hall.ask("event/changes", {"do": do, **fields})["logged"]


def report(hall, path):
    path.write_bytes(hall.request("GET", "api/v1/event/trf")[2])
    return path


@pytest.fixture
def hall(start, tmp_path):
    return start(tmp_path / "hall", "--python", sys.executable, kind=Hall)


def random_trf(seed):
    """Any pairing will do for tie-breaks, so long as no two meet twice."""
    chance = random.Random(seed)
    cells, met, gone = {number: [] for number in range(1, chance.randint(8, 24))}, set(), set()
    for _ in range(chance.randint(2, 7)):
        gone |= {number for number in cells if chance.random() < 0.04}
        byes = {number: "Z" for number in gone} | {
            number: chance.choice("HZF") for number in cells if chance.random() < 0.1
        }
        waiting = chance.sample(sorted(cells.keys() - byes), len(cells) - len(byes))
        while waiting:
            white = waiting.pop()
            if black := next((other for other in waiting if frozenset((white, other)) not in met), None):
                waiting.remove(black)
                met.add(frozenset((white, black)))
                own, other = CODES[chance.choice(RESULTS * 3 + list(PENALTIES))]
                cells[white].append(f"{black:4} w {own}")
                cells[black].append(f"{white:4} b {other}")
            else:
                byes[white] = "U"
        for number, bye in byes.items():
            cells[number].append(f"0000 - {bye}")
    lines = [
        f"001 {number:4}      {f'Player {number}':33} {2500 - number}{'':37}" + "".join(f"  {cell}" for cell in rounds)
        for number, rounds in cells.items()
    ]
    return "\n".join(lines)


def test_a_hundred_random_events_with_forfeits_agree_with_gacrux_under_both_editions(hall, tmp_path):
    ours = {}
    for seed in range(100):
        for day in ("2026/02/28", "2026/03/01"):
            hall.ask("events", f"042 {day}\n{random_trf(seed)}")
            ours[report(hall, tmp_path / f"{seed}-{day[6]}.trf")] = by_number(hall.ask("event")["standings"])
    with ThreadPoolExecutor(2) as pool:
        for (path, standings), theirs in zip(ours.items(), pool.map(judged, ours), strict=True):
            assert standings == theirs, path
            assert by_number(json.loads(sh(BINARY, "trf", "standings", "--json", path))) == theirs
    tables = list(ours.values())
    assert sum(old != new for old, new in zip(tables[::2], tables[1::2], strict=True)) > 90


TIE_BREAKS = {
    "BH": "buchholz",
    "BH/C1": "buchholz-cut1",
    "SB": "sonneborn-berger",
    "DE": "direct-encounter",
    "WIN": "wins",
    "WON": "games-won",
}


def test_tie_breaks_in_any_order_agree_with_gacrux(hall, tmp_path):
    cases = []
    for seed in range(45):
        chance = random.Random(seed)
        order = chance.sample(sorted(TIE_BREAKS.keys() - {"DE"}), chance.randint(0, 3))
        order.insert(chance.randint(0, min(1, len(order))), "DE")
        names = ",".join(TIE_BREAKS[code] for code in order)
        if seed % 3:
            hall.ask(f"events?tie_breaks={names}", "042 2026/03/01\n" + random_trf(seed))
        else:
            order = [code for code in order if "BH" not in code]
            names, rounds = ",".join(TIE_BREAKS[code] for code in order), chance.choice([5, 10])
            hall.ask(f"events?system=round-robin&keep_absentees=true&rounds={rounds}&tie_breaks={names}", players(6))
            for number in range(1, rounds + 1):
                hall.ask("event/pairings", method="POST")
                for board in (1, 2, 3):
                    change(hall, "result", round=number, board=board, result=chance.choice(RESULTS))
        fields = ["rank", "points", *(name.replace("-", "_") for name in names.split(","))]
        standings, path = hall.ask("event")["standings"], report(hall, tmp_path / f"{seed}.trf")
        assert json.loads(sh(BINARY, "trf", "standings", "--json", "--tie-breaks", names, path))[0]["rank"] == 1
        ours = {row["number"]: [row[field] for field in fields] for row in standings}
        cases.append((path, "-s" if seed % 3 else "-p", order, ours))
    with ThreadPoolExecutor(2) as pool:
        for (path, _, order, ours), theirs in zip(cases, pool.map(lambda case: judged(*case[:3]), cases), strict=True):
            assert ours == theirs, (path, order)
    assert sum(any(row[2 + order.index("DE")] for row in ours.values()) for _, _, order, ours in cases) > 15


def test_gacrux_keeps_two_players_apart_and_a_sign_in_does_not_spoil_its_pairing(start, tmp_path):
    engine, gate = tmp_path / "engine", tmp_path / "gate"
    os.mkfifo(gate)
    engine.write_text(f'#!/bin/sh\ncat {gate}\n{sys.executable} -m gacrux.pairingchecker -p -dT -i "$1" >"$3"\n')
    engine.chmod(0o755)
    hall = start(tmp_path / "hall", "--swiss-engine", engine, kind=Hall)
    hall.ask("events?rounds=3", players(8))
    change(hall, "pair-by-hand", round=1)
    for board in range(1, 5):
        change(hall, "result", round=1, board=board, result="1-0")
    code = hall.ask("event/cards?base=x")["cards"][0]["url"].split("#")[1]

    def pair(color):
        with ThreadPoolExecutor(1) as pool:
            pairing = pool.submit(hall.ask, "event/pairings", method="POST")
            with gate.open("w"):
                hall.ask("play/sign-in", {"code": code, "color": color})
            pairing.result()
        return [{game["white"], game["black"]} for game in hall.ask("event")["rounds"][1]["games"]]

    top = pair("white")[0]
    change(hall, "unpair", round=2)
    change(hall, "keep-apart", players=sorted(top), apart=True)
    assert top not in pair("black")
    assert sum(player["has_phone"] for player in hall.ask("event")["players"]) == 2


def test_gacrux_pairs_through_byes_forfeits_and_late_entries_and_reads_the_report_at_any_time(hall, tmp_path):
    chance = random.Random(3)
    for _ in range(4):
        hall.ask("events?rounds=5", players(chance.randint(19, 24)))
        for number in range(1, 6):
            change(hall, "add-player", person={"name": f"Late {number}", "rating": 1500})
            present = [player["number"] for player in hall.ask("event")["players"] if not player["out"]]
            for player in chance.sample(present, 2):
                change(hall, "bye", player=player, round=number, bye=chance.choice(["zero", "half", "full"]))
            hall.ask("event/pairings", method="POST")
            event = hall.ask("event")
            assert event["rounds"][0]["games"][0]["white"] < event["rounds"][0]["games"][0]["black"]
            assert len(judged(report(hall, tmp_path / "paired.trf"))) == len(event["players"])
            seated = {game[color] for game in event["rounds"][-1]["games"] for color in ("white", "black")}
            assert len(present) - len(seated) in (2, 3)
            assert not seated & {player["number"] for player in event["players"] if player["out"]}
            for game in event["rounds"][-1]["games"]:
                change(hall, "result", round=number, board=game["board"], result=chance.choice(RESULTS))
        assert by_number(hall.ask("event")["standings"]) == judged(report(hall, tmp_path / "final.trf"))


def test_a_round_robin_agrees_with_gacrux(hall, tmp_path):
    chance = random.Random(1)
    hall.ask("events?system=round-robin&keep_absentees=true", players(7))
    for number in range(1, 8):
        hall.ask("event/pairings", method="POST")
        for board in (1, 2, 3):
            change(hall, "result", round=number, board=board, result=chance.choice(RESULTS))
    assert b"all 7 rounds" in hall.request("POST", "api/v1/event/pairings")[2]
    ours, theirs = by_number(hall.ask("event")["standings"]), judged(report(hall, tmp_path / "report.trf"), "-p")
    assert {number: row[1::3] for number, row in ours.items()} == {number: row[1::3] for number, row in theirs.items()}


def test_a_trf_keeps_its_own_system_and_takes_the_forms_if_it_names_none(hall, tmp_path):
    hall.ask("events?system=round-robin", players(5))
    hall.ask("event/pairings", method="POST")
    for board in (1, 2):
        change(hall, "result", round=1, board=board, result="1-0")
    whole = report(hall, tmp_path / "report.trf").read_text()
    bare = "".join(line for line in whole.splitlines(keepends=True) if not line.startswith(("092", "192")))
    for text, asked, system in [
        (whole, "swiss", "round-robin"),
        (bare, "round-robin", "round-robin"),
        (bare, "swiss", "swiss"),
    ]:
        logged = hall.ask(f"events?system={asked}&rounds=5", text)["logged"]
        assert hall.ask("event")["settings"]["system"] == system
        assert ("sat out" in logged) == (system == "swiss")


def test_an_engine_with_the_shared_command_line_is_used_and_a_missing_one_explained(start, tmp_path):
    engine = tmp_path / "my engine"
    engine.write_text(
        f'#!/bin/sh\n[ "$1 $3" = "--dutch -p" ] && {sys.executable} -m gacrux.pairingchecker -p -dT -i "$2" >"$4"\n'
    )
    engine.chmod(0o755)
    for index, (options, reply) in enumerate([
        (["--swiss-engine", f"'{engine}' --dutch"], "Round 1 is paired"),
        (["--swiss-engine", "false"], "the pairing engine gave no pairings"),
        (["--python", "no-such-python"], "pip install gacrux"),
    ]):  # fmt: skip
        hall = start(tmp_path / str(index), *options, kind=Hall)
        hall.ask("events?rounds=3", players(6))
        change(hall, "bye", player=1, round=1, bye="half")
        assert reply in hall.request("POST", "api/v1/event/pairings")[2].decode()
        rounds = hall.ask("event")["rounds"]
        assert [(len(each["games"]), each["byes"]) for each in rounds] == (
            [] if index else [(2, {"5": "pairing", "6": "half"})]
        )


def test_no_kill_loses_a_result_that_was_acknowledged(hall, start):
    chance = random.Random(7)
    hall.ask("events?system=round-robin", players(40))
    hall.ask("event/pairings", method="POST")
    acknowledged = []
    for _ in range(15):
        threading.Timer(chance.random() * 0.15, hall.process.kill).start()
        with pytest.raises((OSError, http.client.HTTPException)):  # noqa: PT012
            while True:
                acknowledged.append(
                    change(hall, "result", round=1, board=chance.randint(1, 20), result=chance.choice(RESULTS))
                )
        hall.process.wait()
        hall = start(hall.state_dir, kind=Hall)
        log = [line["what"] for line in hall.ask("event/changes")["changes"][2:]]
        assert log[: len(acknowledged)] == acknowledged
        acknowledged = log
        logged = {int(line.split()[3].strip(",")): line.split(": ")[1].split()[0].strip(";") for line in log}
        assert {
            game["board"]: game["result"] for game in hall.ask("event")["rounds"][0]["games"] if game["result"]
        } == logged
    assert acknowledged


def test_clocks_are_set_read_back_and_started_together_and_the_odd_ones_listed(hall, start, tmp_path):
    clocks = [start(tmp_path / str(board), "--name", f"Clock {board}") for board in range(1, 6)]
    for board, clock in enumerate(clocks, 1):
        hall.ask("hall/addresses", {"address": clock.address})
        hall.enrol(board, f"Clock {board}")
        if board != 4:
            hall.ask(f"boards/{board}/token", {"token": clock.token}, "PUT")
    clocks[4].kill()
    hall.until_board(5, stale=True)
    hall.ask("events?system=round-robin&control=90%2B30&check_in=true&default_minutes=15", players(12))
    hall.ask("event/pairings", method="POST")

    def tell(task):
        outcome = hall.ask("event/clocks", {"do": task})
        return outcome["done"], {each["board"]: each["problem"] for each in outcome["problems"]}

    done, problems = tell("set")
    assert (done, "takes no commands" in problems[4], "silent" in problems[5]) == (3, True, True)
    assert clocks[0].ask("state").items() >= {"control": "90m+30s", "default_time_ms": 900_000}.items()
    clocks[2].send("control 5m")
    hall.until_board(3, control="5m")
    assert tell("start")[1][3] == "it is set to 5m, and has not been started"
    for board in (1, 2):
        hall.until_board(board, running="white")

    def began(clock):
        """The earliest and the latest that it can have been, on this machine's time base."""
        before, state, after = (
            time.clock_gettime(time.CLOCK_MONOTONIC_RAW),
            clock.ask("state"),
            time.clock_gettime(time.CLOCK_MONOTONIC_RAW),
        )
        return [at * 1000 - state["played_ms"] for at in (before, after)]

    first, second = began(clocks[0]), began(clocks[1])
    print(f"the two clocks began {first[0] - second[1]:.0f} to {first[1] - second[0]:.0f} ms apart")
    assert max(first[0] - second[1], second[0] - first[1]) < 1000, "further apart than any delay in telling them"
    clocks[0].send("press white")
    tell("pause")
    assert [clock.ask("state")["phase"] for clock in clocks[:3]] == ["paused", "paused", "ready"]
    hall.until_board(1, phase="paused")
    assert tell("set")[1][1] == "this round's game is on it"
    for commands in ("start; press white; result 1-0", "reset; options"):
        play(clocks[2], commands)
        assert tell("pause")[1].keys() == {4, 5}, "a clock that has stopped needs no pause"


@contextlib.contextmanager
def without_codes(clock):
    """An address at which that clock refuses as the first release did, with no `code`."""

    def copy(source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data.replace(b'"code":', b'"junk":'))
            sink.shutdown(socket.SHUT_WR)

    class Proxy(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(clock.address.split(":")) as upstream:
                threading.Thread(target=copy, args=(self.request, upstream), daemon=True).start()
                copy(upstream, self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Proxy) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_address[1]}"
        server.shutdown()


def test_pausing_copes_with_a_clock_that_sends_no_code(start, tmp_path):
    clock = start(tmp_path / "clock", "--name", "Old")
    with without_codes(clock) as address:
        hall = start(tmp_path / "hall", "--clock", address, kind=Hall)
        hall.enrol(1, "Old")
        hall.ask("boards/1/token", {"token": clock.token}, "PUT")
        hall.ask("events?system=round-robin", "Heron\nTern")
        hall.ask("event/pairings", method="POST")
        status, _, reply = hall.request("POST", "api/v1/boards/1/command", "pause")
        assert (status, json.loads(reply)) == (409, {"error": "the clock is not running", "code": "refused"})
        # Without moves, the hall would clear the result as the last game's.
        begin = "start; press white; press black"
        for commands, phase in [(begin, "paused"), ("result 1-0", "over"), ("reset; options", "setup")]:
            play(clock, commands)
            for _ in range(2):
                assert hall.ask("event/clocks", {"do": "pause"})["problems"] == []
                assert clock.ask("state")["phase"] == phase


def until_game(hall, board, **wanted):
    def probe():
        return wanted.items() <= hall.ask("event")["rounds"][-1]["games"][board - 1].items()

    wait_for(f"board {board}'s game to have {wanted}", probe)


def until_logged(hall, words):
    wait_for(words, lambda: words in hall.ask("event/changes")["changes"][-1]["what"])


def play(clock, commands):
    for command in commands.split("; "):
        clock.send(command)


def begin_round(hall, count):
    hall.ask("events?system=round-robin&control=15%2B10", players(2 * count))
    hall.ask("event/pairings", method="POST")
    hall.ask("event/clocks", {"do": "set"})
    for board in range(1, count + 1):
        until_game(hall, board, on_clock=True)


def test_a_result_counts_only_from_the_game_that_was_set_up(room, start, tmp_path):
    hall, clocks = room(4)
    begin_round(hall, 4)
    play(clocks[0], "control 1m; start; press white; result 0-1")
    play(clocks[1], "start; press white")
    until_logged(hall, "board 2 is in play")
    play(clocks[1], "pause; reset; start; press white; result 0-1")
    spare = start(tmp_path / "spare", "--name", "Spare")
    play(spare, "control 15+10; start; result 0-1")
    hall.ask("hall/addresses", {"address": spare.address})
    hall.enrol(3, "Spare", replace=True)
    for board in (1, 2, 3):
        hall.until_board(board, result="0-1")
    play(clocks[3], "start; press white; result 1-0")
    until_game(hall, 4, result="1-0")
    assert [game["result"] for game in hall.ask("event")["rounds"][0]["games"]] == [None, None, None, "1-0"]

    play(spare, "reset; start; press white")
    until_logged(hall, "board 3 is in play")
    play(spare, "result 1/2")
    until_game(hall, 3, result="1/2", decided_by="clock")


def test_a_game_survives_a_wrong_result_and_a_claim_against_a_player_who_moves(room):
    hall, [clock, other] = room(2)
    begin_round(hall, 2)
    hall.ask("event/clocks", {"do": "start"})
    for board in (1, 2):
        hall.until_board(board, running="white")
    code = hall.ask("event/cards?base=x")["cards"][0]["url"].split("#")[1]
    key = hall.ask("play/sign-in", {"code": code, "color": "white"})["key"]
    clock.send("press white")
    wait_for("the claim", lambda: hall.request("POST", "api/v1/play", {"do": "claim"}, token=key)[0] == 200)
    clock.send("press black")
    until_game(hall, 1, disputed=True, result=None)

    change(hall, "result", round=1, board=1, result="1-0")
    hall.until_board(result="1-0")
    change(hall, "result", round=1, board=1, result=None)
    hall.until_board(phase="paused")
    until_logged(hall, "board 1 is in play")
    assert hall.ask("event/clocks", {"do": "set"})["problems"][0]["problem"] == "this round's game is on it"
    hall.ask("event/clocks", {"do": "pause"})
    hall.until_board(2, phase="paused")
    assert [each["board"] for each in hall.ask("event/clocks", {"do": "start"})["problems"]] == [1]
    hall.until_board(2, phase="running")
    assert other.ask("state")["phase"] == "running"

    for commands, result in [("result 1-0", "1-0"), ("result none", None), ("start; press white; result 0-1", "0-1")]:
        play(clock, commands)
        until_game(hall, 1, result=result)


def test_a_phone_acts_only_on_its_own_game_and_an_unopposed_claim_stands(hall):
    hall.ask("events?system=round-robin", players(4))
    hall.ask("event/pairings", method="POST")
    hall.ask("event/clocks", {"do": "start"})
    codes = [card["url"].split("#")[1] for card in hall.ask("event/cards?base=http://hall")["cards"]]

    def sign_in(code, color):
        status, _, reply = hall.request("POST", "api/v1/play/sign-in", {"code": code, "color": color}, token="")
        return json.loads(reply).get("key", status)

    def act(key, deed):
        return hall.request("POST", "api/v1/play", {"do": deed, "board": 1}, token=key)[0]

    assert sign_in("2" + codes[0][1:], "white") == 401
    claimant, neighbour = sign_in(codes[0], "black"), sign_in(codes[1], "white")
    assert sign_in(codes[0], "black") == 409
    claimed = time.monotonic()
    assert [act(claimant, "claim"), act(claimant, "object"), act(neighbour, "object"), act(codes[0], "object")] == [
        200,
        409,
        409,
        401,
    ]
    assert hall.request("POST", "api/v1/event/changes", {"do": "withdraw", "player": 1}, token=claimant)[0] == 401
    assert claimant not in json.dumps([hall.ask("event"), hall.ask("event/changes")])
    games = wait_for(
        "the claim to stand", lambda: [game for game in hall.ask("event")["rounds"][0]["games"] if game["result"]]
    )
    assert time.monotonic() - claimed > 29.9
    assert [(game["board"], game["result"], game["decided_by"]) for game in games] == [(1, "-/+", "claim")]
    assert [player["out"] for player in hall.ask("event")["players"]] == [True, False, False, False]


def test_a_broken_report_is_named_with_its_line(tmp_path):
    (tmp_path / "broken.trf").write_text("012 Open\n" + random_trf(1).replace(" w 1", " w +", 1))
    ran = subprocess.run(
        [BINARY, "trf", "standings", tmp_path / "broken.trf"], capture_output=True, text=True, check=False
    )
    assert (ran.returncode, ran.stdout) == (2, "")
    assert "broken.trf: line " in ran.stderr
