"""Our own clients, on a second controller."""

import json

import pytest

from clock import key, rock
from machine import wait_for


@pytest.fixture
def clock(any_clock, second_adapter):
    any_clock.configure(('# name = "Board 1"', 'name = "Board 1"'))
    any_clock.start("5m", bluetooth=True)
    return any_clock


@pytest.mark.slow
def test_scan_and_watch(clock):
    sh = clock.machine.sh
    clock.ctl("set black 1h2m3s")
    row = wait_for("the clock", lambda: sh("flagfall scan --adapter hci1 --seconds 2").splitlines()[1:])[0]
    assert row.split() == ["Flagfall", "Board", "1", "B8:27:EB:00:C1:0C", "5:00", "1:02:03", "ready"]
    heard = json.loads(wait_for("the clock", lambda: sh("flagfall scan --adapter hci1 --seconds 2 --json")))
    assert (heard["name"], heard["black_ms"]) == ("Flagfall Board 1", 3_723_000)

    sh("systemd-run -q --collect -u watch -p StandardOutput=truncate:/run/watch -p StandardError=journal"
       " flagfall watch --adapter hci1 --to 'ble:board 1' --json")  # fmt: skip

    def states():
        return [json.loads(line) for line in sh("cat /run/watch || true").split("\n")[:-1]]

    wait_for("the first state", states)
    clock.play(key(0, "start") + rock(0.5, "left") + key(1, "start"))
    state = clock.until(phase="paused")
    wait_for("the pause", lambda: states()[-1]["phase"] == "paused")
    assert ("running", "black") in [(seen["phase"], seen["turn"]) for seen in states()]
    for color in ("white", "black"):
        assert states()[-1][color].items() <= state[color].items()

    clock.stop()
    clock.start("7m", bluetooth=True)
    wait_for("the restarted clock", lambda: states()[-1]["control"] == "7m")


def test_ctl_reads_freely_and_pairs_to_command(clock):
    machine, ctl = clock.machine, "flagfall ctl --adapter hci1 --to 'ble:Flagfall Board 1'"
    assert json.loads(machine.sh(f"{ctl} state"))["control"] == "5m"
    status, _, err = machine.call("sh", f"{ctl} start < /dev/null")
    assert (status, "cannot pair" in err) == (1, True), err

    clock.open_pairing()
    typist = "until [ -s /run/passkey ]; do sleep 0.2; done; cat /run/passkey"
    machine.sh(f'rm -f /run/passkey; systemd-run -q --collect -u ctl sh -c "({typist}) | {ctl} add black -30s"')
    machine.call("write", "/run/passkey", f"{clock.passkey():06}\n")
    wait_for("the command", lambda: clock.until()["black"]["remaining_ms"] == 270_000)
    wait_for("ctl to end", lambda: machine.call("sh", "systemctl is-active ctl")[0])

    assert json.loads(machine.sh(f"{ctl} set white 4m30s"))["white"]["remaining_ms"] == 270_000
    assert machine.call("sh", f"{ctl} pause")[::2] == [1, "flagfall: refused: the clock is not running\n"]


def start_hall(machine):
    """Returns a function for its API, and one that waits for a board."""
    machine.sh("rm -rf /run/hall; systemd-run -q --collect -u hall flagfall hall --adapter hci1 --no-mdns"
               " --state-dir /run/hall --pgn /run/hall/round.pgn")  # fmt: skip
    token = wait_for("the hall", lambda: machine.sh("cat /run/hall/token || true")).strip()

    def ask(route, method="GET", body=None):
        status, reply = machine.call("hall", method, route, token, json.dumps(body) if isinstance(body, dict) else body)
        assert status == 200, reply
        return json.loads(reply)

    def until_board(**wanted):
        return wait_for(wanted, lambda: [row for row in ask("api/v1/boards") if wanted.items() <= row.items()])[0]

    return ask, until_board


@pytest.mark.slow
def test_a_hall_keeps_hearing_a_clock_through_an_adapter_that_filters_repeats(clock, radio, monkeypatch):
    machine = clock.machine
    monkeypatch.setattr(radio.second, "filters_by_address", True)
    ask, until_board = start_hall(machine)
    (spare,) = wait_for("the clock", lambda: ask("api/v1/hall")["spares"])
    ask("api/v1/boards/1/clock", "PUT", {"id": spare["id"]})
    until_board(control="5m", stale=False)
    clock.ctl("start")
    until_board(running="white")
    assert radio.second.filter_duplicates, "Linux no longer asks for the filter, so this tests nothing"
    for side, mover in [("left", "black"), ("right", "white")] * 3:
        clock.play(rock(0.1, side))
        pressed = clock.until(turn=mover)["played_ms"]
        until_board(running=mover, stale=False)
        took = clock.until()["played_ms"] - pressed
        print(f"the hall heard the press after {took} ms of the guest's time")
        assert took < 6000, "the clock counted as silent meanwhile"
    clock.stop()
    until_board(stale=True)


@pytest.mark.slow
def test_a_lever_press_reaches_a_hall_which_pairs_times_a_pgn_and_runs_a_round_and_an_arena(clock):
    machine = clock.machine
    # An earlier test may have paired these two adapters.
    wait_for("Bluetooth", lambda: "on Bluetooth" in clock.log())
    clock.ctl("forget")
    machine.sh("busctl call org.bluez /org/bluez/hci1 org.bluez.Adapter1 RemoveDevice o"
               " /org/bluez/hci1/dev_B8_27_EB_00_C1_0C; true")  # fmt: skip
    wait_for("the bonds to go", lambda: "forgot" in clock.log())
    ask, until_board = start_hall(machine)
    (spare,) = wait_for("the clock", lambda: [each for each in ask("api/v1/hall")["spares"] if each["name"]])
    assert (spare["name"], spare["by"]) == ("Board 1", "bluetooth")
    ask("api/v1/boards/3/clock", "PUT", {"id": spare["id"]})
    until_board(board=3, control="5m", stale=False)

    clock.open_pairing()
    assert ask("api/v1/boards/3/pairing", "POST", {}) == {"paired": False}
    ask("api/v1/boards/3/pairing", "POST", {"passkey": f"{clock.passkey():06}"})
    assert ask("api/v1/boards/3/pairing", "POST", {}) == {"paired": True}
    wait_for("the bond", lambda: ask("api/v1/hall")["boards"][0]["takes_commands"])
    ask("api/v1/boards/3/command", "POST", "add black 1m")
    assert clock.until()["black"]["remaining_ms"] == 360_000

    ask("api/v1/boards/1/clock", "PUT", {"id": spare["id"]})
    until_board(board=1, stale=False)
    ask("api/v1/events?system=round-robin&control=7m", "POST", "Heron\nTern\n")
    ask("api/v1/event/pairings", "POST")
    assert ask("api/v1/event/clocks", "POST", {"do": "set"}).items() >= {"done": 1, "problems": []}.items()
    told = ask("api/v1/event/clocks", "POST", {"do": "start"})
    assert (told["done"], told["problems"]) == (1, [])
    clock.until(phase="running")
    late = json.loads(machine.sh("flagfall export --format json"))["started_ms"] - told["starts_ms"]
    print(f"the clock started {late} ms after the agreed instant")
    assert -50 < late < 2000

    clock.play(rock(0.1, "left"))
    white = clock.until(turn="black")["white"]["remaining_ms"]
    assert 0 <= until_board(running="black")["white_ms"] - white < 100
    machine.call("write", "/run/hall/round.pgn", '[Board "1"]\n\n1. e4 *\n')
    wait_for(
        "the time",
        lambda: (
            f"[%clk 0:0{-(-white // 1000) // 60}:{-(-white // 1000) % 60:02}]"
            in machine.call("hall", "GET", "games.pgn", "", None)[1]
        ),
    )
    clock.ctl("result 0-1")
    wait_for("the result", lambda: ask("api/v1/event")["rounds"][0]["games"][0]["result"] == "0-1")

    ask("api/v1/arenas", "POST", {"boards": 1, "first_move_seconds": 600})
    ask("api/v1/arena/players", "POST", "Heron\nTern\n")
    ask("api/v1/arena/changes", "POST", {"do": "start"})
    wait_for("the Arena's game", lambda: any(game["on_clock"] for game in ask("api/v1/arena")["games"]))
    clock.play(key(0, "plus", held=1.3) + key(0.1, "ok", held=1.3) + key(1.6, "start"))
    assert clock.until(phase="running", control="3m+2s")["white"]["berserk"]
    # The last game left the lever down on White's side. White keeps that side, so Black rocks it back first.
    clock.play(rock(0.1, "right"))
    clock.until(turn="white", white_side="left")
    clock.play(rock(0.1, "left"))
    clock.until(turn="black", white_side="left")
    clock.ctl("result 1-0")
    (game,) = wait_for("its result", lambda: [game for game in ask("api/v1/arena")["games"] if game["result"]])
    assert (game["result"], game["white_berserk"], game["black_berserk"]) == ("1-0", True, False)
    links = "busctl get-property org.bluez /org/bluez/hci1/dev_B8_27_EB_00_C1_0C org.bluez.Device1 Connected"
    wait_for("the hall to let go", lambda: "false" in machine.sh(links))
    clock.stop()
    until_board(board=1, stale=True)
