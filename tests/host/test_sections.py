"""Several events and Arenas in one hall, two arbiters, and the slips that used to decide games."""

import gzip
import json
import signal
import urllib.request

from test_event import change, play, players, until_game

from conftest import Hall, wait_for


def create(hall, query=""):
    created = hall.ask(f"events?system=round-robin&control=15%2B10&{query}", players(2))["id"]
    return created, hall.ask("event/pairings", method="POST")["logged"]


def game_of(hall, event):
    return hall.ask(f"event?id={event}")["rounds"][0]["games"][0]


def begin(hall, event):
    for task in ("set", "start"):
        assert hall.ask(f"event/clocks?id={event}", {"do": task})["problems"] == []
    hall.until_board(game_of(hall, event)["board"], running="white")


def refusal(hall, route, body, token=None):
    status, _, reply = hall.request("POST", f"api/v1/{route}", body, token=token)
    assert status == 409, reply
    return json.loads(reply)


def test_two_events_and_an_arena_run_side_by_side_and_outlive_a_restart(room, start):
    hall, clocks = room(3)
    first, _ = create(hall, "name=A")
    begin(hall, first)
    second, logged = create(hall, "name=B")
    assert "Board 1 is in use by the event “A”" in logged
    assert hall.ask("event/clocks", {"do": "set"})["problems"][0]["problem"] == "it is in use by the event “A”"
    assert wait_for("the trouble", lambda: hall.ask("event/troubles")["problems"])[0]["code"] == "displaced"
    change(hall, "settings", settings=hall.ask("event")["settings"] | {"first_board": 2})
    begin(hall, second)

    hall.ask("arenas", {"boards": 3, "gather_seconds": 0})
    hall.ask("arena/players", "Heron\nTern\nWren\nKite")
    hall.ask("arena/changes", {"do": "start", "in_seconds": 600})
    assert hall.ask("event/clocks", {"do": "pause"})["done"] == 1
    assert hall.until_board(2, phase="paused")["white"] == "Player 0 Ünal"
    hall.ask("arena/changes", {"do": "start"})
    assert [game["board"] for game in wait_for("a game", lambda: hall.ask("arena")["games"])] == [3]

    hall.kill()
    play(clocks[0], "press white; result 1-0")
    play(clocks[1], "start; press white; result 0-1")
    hall = start(hall.state_dir, *(word for clock in clocks for word in ("--clock", clock.address)), kind=Hall)
    wait_for("both results", lambda: [game_of(hall, each)["result"] for each in (first, second)] == ["1-0", "0-1"])
    assert hall.ask("event")["id"] == second
    wait_for("the Arena to take a free board", lambda: len(hall.ask("arena")["games"]) == 2)

    hall.ask(f"events/{second}/close", method="POST")
    assert (hall.ask("event")["id"], hall.request("GET", f"api/v1/event?id={second}")[0]) == (first, 404)
    hall.ask(f"events/{second}/open", method="POST")
    assert hall.ask("event")["rounds"][0]["games"][0]["result"] == "0-1"


def test_a_change_that_is_based_on_what_has_changed_is_refused_and_others_are_not(start, tmp_path):
    hall = start(tmp_path, kind=Hall)
    seen = hall.ask("events?rounds=3", players(4))["version"]
    settings, backup = hall.ask("event")["settings"], hall.request("GET", "api/v1/hall/backup")[2]
    change(hall, "pair-by-hand", round=1)
    edit = {"do": "edit-player", "person": {"name": "Renamed", "rating": 2000}}
    assert "renumbered" in refusal(hall, f"event/changes?version={seen}", edit | {"player": 1})["error"]
    hall.ask(f"event/changes?version={seen}", edit | {"player": {"id": 1}})
    assert [player["name"] for player in hall.ask("event")["players"]].index("Renamed") == 3

    save = {"do": "settings", "settings": settings | {"city": "Ely"}}
    hall.ask(f"event/changes?version={seen}", save)
    assert refusal(hall, f"event/changes?version={seen}", save)["code"] == "changed"

    seen, result = hall.ask("event")["version"], {"do": "result", "round": 1, "board": 1, "result": "1-0"}
    hall.ask(f"event/changes?version={seen}", result)
    hall.ask(f"event/changes?version={seen}", result | {"board": 2})
    assert refusal(hall, f"event/changes?version={seen}", result | {"result": "0-1"})["code"] == "changed"

    seen = hall.ask("event")["version"]
    hall.ask("hall/backup", backup)
    assert hall.ask("event")["version"] > seen
    assert refusal(hall, f"event/changes?version={seen}", save)["code"] == "changed"


def test_a_claim_needs_a_running_clock_on_which_the_opponent_can_answer(room):
    hall, [clock] = room(1)
    create(hall)
    hall.ask("event/clocks", {"do": "set"})
    code = hall.ask("event/cards?base=x")["cards"][0]["url"].split("#")[1]
    key = hall.ask("play/sign-in", {"code": code, "color": "white", "key": "a" * 32})["key"]
    assert hall.ask("play/sign-in", {"code": code, "color": "white", "key": key})["key"] == key

    def until_refused(why):
        def obstacle():
            game = json.loads(hall.request("GET", "api/v1/play", token=key)[2])["game"]
            return game["may_claim_in_ms"] == 0 and why in (game["claim_obstacle"] or "")

        wait_for(why, obstacle)
        assert why in refusal(hall, "play", {"do": "claim"}, key)["error"]

    clock.send("options")
    hall.until_board(phase="setup")
    assert hall.ask("event/clocks", {"do": "start"})["done"] == 0
    until_refused("not running")
    begin(hall, 1)
    until_refused("make your first move")
    clock.send("press white")
    hall.ask("event/clocks", {"do": "pause"})
    until_refused("the round is paused")
    hall.ask("event/clocks", {"do": "start"})
    wait_for("the claim", lambda: hall.request("POST", "api/v1/play", {"do": "claim"}, token=key)[0] == 200)
    change(hall, "reject-claim", round=1, board=1)
    until_game(hall, 1, claimed_by=None, result=None)

    play(clock, "press black; result +/-")
    assert wait_for("the trouble", lambda: hall.ask("event/troubles")["problems"])[0]["code"] == "forfeit-of-mover"
    assert game_of(hall, 1).items() >= {"result": None, "moved": [True, True]}.items()


def test_start_the_rest_leaves_a_board_that_was_paused_on_purpose(room):
    hall, [clock] = room(1)
    create(hall)
    begin(hall, 1)
    play(clock, "press white; pause")
    hall.until_board(phase="paused")
    assert hall.ask("event/clocks", {"do": "start"})["problems"][0]["problem"].startswith("it was paused on purpose")
    assert hall.ask("event/clocks", {"do": "start", "board": 1})["done"] == 1
    hall.until_board(running="black")


def test_an_arena_keeps_white_on_the_side_that_it_has_told(room):
    hall, [clock] = room(1)
    hall.ask("arenas", {"boards": 1, "gather_seconds": 0, "back_by_itself": True})
    hall.ask("arena/players", "Heron\nTern")
    hall.ask("arena/changes", {"do": "start"})

    def until_on_clock(number):
        wait_for("the clock", lambda: [game for game in hall.ask("arena")["games"][number - 1 :] if game["on_clock"]])

    until_on_clock(1)
    play(clock, "start; lever left; result 1-0")
    until_on_clock(2)
    assert clock.ask("state")["white_side"] == "left"
    clock.send("lever left")
    wait_for("the side to be put back", lambda: clock.ask("state")["white_side"] == "left")

    # So quickly that the hall cannot put it back.
    hall.process.send_signal(signal.SIGSTOP)
    play(clock, "lever left; start; lever right; lever left; result 1-0")
    hall.process.send_signal(signal.SIGCONT)
    assert wait_for("the trouble", lambda: hall.ask("arena/troubles")["problems"])[0]["code"] == "sides-swapped"
    assert hall.ask("arena")["games"][1]["result"] is None


def test_an_arena_runs_a_dead_clocks_board_by_hand_and_keeps_a_trial_out_of_its_series(room):
    hall, [clock] = room(1)
    clock.kill()
    hall.until_board(stale=True)
    settings = {"boards": 1, "trial": True, "series_rules": {"aliases": {"greyheron": "Heron"}}}
    hall.ask("arenas", settings)
    hall.ask("arena/players", "GreyHeron\nTern")
    for asked in ({"do": "start"}, {"do": "by-hand", "board": 1, "by_hand": True}):
        hall.ask("arena/changes", asked)
    wait_for("a game", lambda: hall.ask("arena")["games"])
    for asked in ({"do": "result", "game": 1, "result": "1/2"}, {"do": "end"}):
        hall.ask("arena/changes", asked)
    assert hall.ask("series")["standings"] == []
    hall.ask("arena/changes", {"do": "settings", "settings": settings | {"trial": False}})
    assert [row["name"] for row in hall.ask("series")["standings"]] == ["Heron", "Tern"]


def test_a_patch_is_small_and_whole_replies_are_compressed(start, tmp_path):
    hall = start(tmp_path, kind=Hall)
    hall.ask("events?rounds=3", players(200))
    change(hall, "pair-by-hand", round=1)
    change(hall, "result", round=1, board=1, result="1-0")
    [before] = hall.ask("event/patch")["patch"]
    change(hall, "result", round=1, board=2, result="0-1")
    patch = hall.ask(f"event/patch?since={before['version']}")["patch"]
    assert patch["rounds"] == {"0": {"games": {"1": {"result": "0-1", "decided_by": "arbiter", "can_undo": True}}}}
    request = urllib.request.Request(hall.url + "api/v1/event", headers={"Accept-Encoding": "gzip"})
    packed = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).read()
    assert json.loads(gzip.decompress(packed)) == hall.ask("event")


def test_the_last_rounds_result_does_not_go_on_air_under_the_next_rounds_names(room):
    hall, [clock] = room(1)
    event, _ = create(hall, "rounds=2")
    begin(hall, event)
    for command in ("press white", "result 1-0"):
        clock.send(command)
    wait_for("the result", lambda: game_of(hall, event)["result"])
    winner = hall.until_board(result="1-0")["white"]
    hall.ask("event/pairings", method="POST")
    assert (hall.until_board(black=winner)["result"], clock.ask("state")["result"]) == ("", "1-0")
