"""Pairing, and what a paired client may do."""

import random
import struct

import pytest
from bumble.att import ATT_Error
from bumble.core import ProtocolError

from clock import key
from machine import wait_for
from protocol import COMMAND, DONE, GAME, HISTORY, ID_IN_USE, OTHER_GAME, REFUSAL, REFUSED, decode_game, read_history


@pytest.fixture
def clock(any_clock, adapter):
    any_clock.start("5m", bluetooth=True)
    return any_clock


def paired(clock, adapter):
    central = adapter.connect(mtu=23)
    clock.open_pairing()
    central.pair(clock.passkey)
    clock.until_shown("5.00", "5.00")
    return central


def assert_cannot_write(clock, central):
    if not central.is_connected:
        central.connect()
    with pytest.raises(ATT_Error):
        central.command("add white 1m", request=1)
    assert clock.until()["white"]["remaining_ms"] == 300_000


def test_only_the_right_passkey_inside_the_window_gives_the_right_to_write(clock, adapter):
    assert_cannot_write(clock, adapter.connect())

    early = adapter.connect()
    with pytest.raises(ProtocolError):
        early.pair(lambda: 123456)
    assert_cannot_write(clock, early)

    clock.open_pairing()
    for passkey in (lambda: (clock.passkey() + 1) % 1_000_000, None):
        guesser = adapter.connect()
        with pytest.raises(ProtocolError):
            guesser.pair(passkey)
        assert_cannot_write(clock, guesser)
    assert clock.until()["display"] == {"left": "PAIr", "right": "----"}

    clock.play(key(0, "ok"))
    wait_for("pairing to close", lambda: not clock.is_pairable())
    late = adapter.connect()
    with pytest.raises(ProtocolError):
        late.pair(lambda: 123456)
    assert_cannot_write(clock, late)

    assert paired(clock, adapter).command("add white 1m", request=1) == (DONE, "")


def test_a_penalty_sent_twice_is_applied_once_and_only_to_its_own_game(clock, adapter):
    central = paired(clock, adapter)
    game = decode_game(central.read(GAME)).id
    for request, text in enumerate(["start", "pause"]):
        assert central.command(text, request, game) == (DONE, "")
    for _ in range(2):
        assert central.command("illegal white", 7, game) == (DONE, "")
    assert central.command("illegal black", 7, game)[0] == ID_IN_USE
    state = clock.until()
    assert (state["black"]["remaining_ms"], state["white"]["illegal_moves"]) == (360_000, 1)
    refusal = "this clock has a real lever, and its config does not allow remote presses"
    assert central.command("press white", 8, game) == (REFUSED, refusal)
    assert central.read(REFUSAL) == struct.pack("<I", 8) + b"remote-press"
    stranger = adapter.connect()
    assert stranger.read(COMMAND) == stranger.read(REFUSAL) == b"", "a reply is for its own client"

    clock.ctl("reset")
    assert central.command("result 1-0", 9, game)[0] == OTHER_GAME
    assert central.command("control 90 min/40 moves + 30 min + 30 sec/move", 10)[0] == DONE
    assert central.read(REFUSAL) == b""
    assert clock.until()["control"] == "40/90m+30s, 30m+30s"


def test_a_bond_outlives_a_restart_but_not_being_forgotten(clock, adapter):
    central = paired(clock, adapter)
    old_game = decode_game(central.read(GAME)).id
    central.disconnect()
    clock.stop()
    clock.start("5m", bluetooth=True)
    central.connect(bonded=True)
    assert central.command("add black 1s", 1, decode_game(central.read(GAME)).id) == (DONE, "")
    assert central.command("add black 1s", 2, old_game)[0] == OTHER_GAME

    clock.radio_menu("plus plus ok")
    wait_for("the bond to go", lambda: "forgot" in clock.log() and not central.is_connected)
    assert_cannot_write(clock, central)


def test_ctl_clears_the_bonds(clock, adapter):
    central = paired(clock, adapter)
    clock.ctl("forget")
    wait_for("the bond to go", lambda: "forgot" in clock.log() and not central.is_connected)
    assert_cannot_write(clock, central)


@pytest.mark.slow
def test_a_board_presses_100_moves_and_a_stranger_reads_them_all_at_mtu_23(any_clock, adapter):
    any_clock.configure(("[lever]", "[lever]\nremote_press = true"))
    any_clock.start("5m", bluetooth=True)
    board = paired(any_clock, adapter)
    for request, text in enumerate(["amend 90+30", "start", *["press white", "press black"] * 100]):
        assert board.command(text, request) == (DONE, "")

    stranger = adapter.connect(mtu=23)
    history = read_history(lambda: stranger.read(HISTORY))
    assert len(history) == decode_game(stranger.read(GAME)).presses == 200
    left = {"white": 5_430_000, "black": 5_430_000}
    for (color, used, after), expected_color in zip(history, ["white", "black"] * 100, strict=True):
        assert color == expected_color
        assert abs(left[color] - used + 30_000 - after) <= 1
        left[color] = after
    assert left["black"] == any_clock.until()["black"]["remaining_ms"]


@pytest.mark.slow
def test_1000_malformed_writes_change_nothing(clock, adapter):
    central = paired(clock, adapter)
    before = clock.until()
    chance = random.Random(2010)
    for number in range(1000):
        header = struct.pack("<IB", number // 3, chance.choice([0, 0, 1, 0x80, 0x81, 0xFF])) + b"\0\0"
        words = chance.choice([b"set white", b"start now", b"add red 1m", b"\xff\xfe", b"control 0+0", b""])
        central.write(chance.choice([chance.randbytes(chance.randrange(21)), header + words]))
    assert clock.until() == before
    assert central.command("start", 5000) == (DONE, "")


@pytest.mark.slow
def test_a_simulated_clock_is_pairable_only_in_its_window(any_clock, adapter):
    clock = any_clock
    clock.start("5m", bluetooth=True, options="--simulate")
    central = adapter.connect()
    assert not clock.is_pairable()
    for command in ["down ok", "tap power", "up ok", "tap ok"]:
        clock.ctl(command)
    wait_for("pairing to open", lambda: clock.is_pairable() and not central.is_connected)
    central.connect()
    # Its segments are on the page, out of sight here. This error comes only from asking for a passkey.
    with pytest.raises(ProtocolError, match="CONFIRM_VALUE_FAILED"):
        central.pair(lambda: 123456)
    clock.ctl("tap ok")
    wait_for("pairing to close", lambda: not clock.is_pairable())
