"""A stalled, full or read-only disk shows a fault, and changes no time."""

import contextlib
import sqlite3
import subprocess
import time
from pathlib import Path

import pytest

from conftest import Hall, sh, wait_for


@pytest.fixture
def disk(tmp_path):
    image, mounted = tmp_path / "card.img", tmp_path / "card"
    mounted.mkdir()
    sh("mkfs.ext4", "-q", "-m", "0", image, "16M")
    if subprocess.run(["mount", "-o", "loop", image, mounted], check=False).returncode:
        pytest.skip("this machine cannot mount a loop device, as many containers cannot")
    yield mounted
    subprocess.run(["fsfreeze", "--unfreeze", mounted], check=False, capture_output=True)
    sh("umount", "--lazy", mounted)


def fill(disk):
    with open(disk / "filler", "ab", buffering=0) as file:
        for size in (1 << 16, 1024):
            with contextlib.suppress(OSError):
                while True:
                    file.write(bytes(size))


def raw():
    return time.clock_gettime(time.CLOCK_MONOTONIC_RAW) * 1000


def play(clock, until):
    """Plays on until `until()`, and checks what each move was charged against this process's own timing."""
    before, _, after = raw(), clock.send("start"), raw()
    spans, color = [], clock.ask("state")["turn"]
    while not (spans and until()):
        time.sleep(0.1)
        sent, color, answered = raw(), clock.send(f"press {color}")["turn"], raw()
        spans.append((sent - after, answered - before))
        before, after = sent, answered
    clock.send("pause")
    charged = [press["used_ms"] for press in clock.ask("history")["presses"][-len(spans) :]]
    # The first move may have begun before.
    for used, (least, most) in list(zip(charged, spans, strict=True))[1:]:
        assert least - 1 <= used <= most
    return spans


def test_a_ten_second_stall_changes_no_time_and_loses_no_press(disk, start):
    clock = start(disk / "state", "--control", "5m")
    clock.send("sound off")
    wait_for("the store", lambda: clock.ask("games")["games"])
    sh("fsfreeze", "--freeze", disk)
    try:
        end = raw() + 10_000
        spans = play(clock, lambda: raw() > end)
        assert clock.ask("state")["faults"] == ["disk"]
        assert len(clock.ask("games/current")["presses"]) == len(spans) > 5
    finally:
        sh("fsfreeze", "--unfreeze", disk)
    print(f"{len(spans)} presses; the loosest bounds were {max(most - least for least, most in spans):.1f} ms apart")
    clock.until_faults()
    clock.until_stored()


def test_games_played_on_a_full_disk_are_stored_when_there_is_room(disk, start):
    clock = start(disk / "state", "--control", "5m")
    wait_for("the store", lambda: clock.ask("games")["games"])
    fill(disk)
    play(clock, lambda: clock.ask("state")["faults"] == ["disk"])
    for command in ("result 1-0", "control 3m", "start", "press white", "pause"):
        clock.send(command)
    (disk / "filler").unlink()
    clock.until_faults()
    clock.until_stored()
    assert [(game["control"], game["result"]) for game in clock.ask("games")["games"]] == [("3m", None), ("5m", "1-0")]


@pytest.mark.parametrize("ending", ["kill", "terminate"])
@pytest.mark.parametrize("trouble", ["full", "read-only"])
def test_the_game_comes_back_from_a_disk_that_cannot_be_written(disk, start, trouble, ending):
    clock = start(disk / "state", "--control", "5m")
    for command in ("start", "press white", "pause"):
        before = clock.send(command)
    wait_for("the store", lambda: clock.ask("games")["games"])
    clock.until_stored()
    getattr(clock.process, ending)()
    clock.process.wait()
    (disk / "state/games.db-shm").unlink()
    if trouble == "full":
        fill(disk)
    else:
        sh("mount", "-o", "remount,ro", disk)

    clock = start(disk / "state")
    clock.until_faults("disk")
    state = clock.ask("state")
    assert [state[field] for field in ("game", "white", "black")] == [before["game"], before["white"], before["black"]]
    assert clock.stored()["state"]["black"] == before["black"]

    clock.send("result 1/2")
    sh("mount", "-o", "remount,rw", disk)
    (disk / "filler").unlink(missing_ok=True)
    clock.until_faults()
    clock.until_stored()
    assert [game["result"] for game in clock.ask("games")["games"]] == ["1/2"]


@pytest.fixture
def small_disk(tmp_path):
    (tmp_path / "small").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", tmp_path / "small"], check=False).returncode:
        pytest.skip("this machine cannot mount a file system")
    yield tmp_path / "small"
    sh("umount", "--lazy", tmp_path / "small")


@pytest.mark.parametrize("version", [1, 2])
def test_a_hall_on_a_full_disk_starts_to_be_read_and_stores_again_when_there_is_room(small_disk, start, version):
    state = small_disk / "hall"
    start(state, kind=Hall).kill()
    (state / "hall.db").unlink()
    with contextlib.closing(sqlite3.connect(state / "hall.db")) as store:
        store.executescript((Path(__file__).parents[1] / f"stores/hall-{version}.sql").read_text())
        store.execute("DELETE FROM addresses")
        store.commit()
        store.execute(f"PRAGMA journal_mode = {'wal' if version == 1 else 'delete'}")
    fill(small_disk)
    hall = start(state, kind=Hall)
    players = hall.ask("event")["players"]
    assert "nothing can be changed" in hall.ask("hall")["troubles"]["Store"]
    rename = ("PUT", "api/v1/boards/1/players", {"white": "Ibis"})
    status, _, reply = hall.request(*rename)
    assert (status, b"has not been done" in reply, hall.ask("hall")["boards"][0]["white"]) == (500, True, "Heron")
    assert hall.request("GET", "api/v1/hall/backup")[0] == 200

    (small_disk / "filler").unlink()
    wait_for("the store", lambda: "Store" not in hall.ask("hall")["troubles"])
    assert hall.request(*rename)[0] == 200
    hall.kill()
    hall = start(state, kind=Hall)
    assert (hall.ask("hall")["boards"][0]["white"], hall.ask("event")["players"]) == ("Ibis", players)
    assert "damage" not in hall.ask("hall")
