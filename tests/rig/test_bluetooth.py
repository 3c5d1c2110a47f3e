"""The service itself, and an adapter that comes and goes."""

import pytest

from clock import key, rock
from machine import wait_for
from protocol import CONTROL, GAME, STATE, decode, decode_advertisement, decode_game

LONG_CONTROL = "40/1h40m+30s, 20/50m+30s, 15m+30s vs 40/90m+30s, 20/45m+30s, 10m+30s"


def test_names_and_a_control_longer_than_the_mtu(any_clock, adapter):
    any_clock.configure(('# name = "Board 1"', 'name = "Zürich open, Nr. 12"'))
    any_clock.start("5m", bluetooth=True)
    central = adapter.connect(mtu=23)
    assert central.name == "Flagfall Zürich open, Nr. 12"
    version = any_clock.machine.sh("flagfall --version").split()[1]
    information = [central.read(uuid).decode() for uuid in ("2a29", "2a24", "2a25", "2a26")]
    assert information == ["Flagfall", "Chess clock", "B827EB00C10C", version]

    controls = central.subscribe(CONTROL)
    any_clock.ctl(f"control {LONG_CONTROL}")
    wait_for("the new control", lambda: LONG_CONTROL[:20].encode() in controls)
    assert central.read(CONTROL).decode() == LONG_CONTROL


def test_one_subscriber_leaving_does_not_silence_another(any_clock, adapter):
    any_clock.start("5m", bluetooth=True)
    staying, leaving = adapter.connect(), adapter.connect()
    heard = staying.subscribe(STATE)
    leaving.subscribe(STATE)
    leaving.disconnect()
    any_clock.ctl("start")
    wait_for("the start", lambda: heard and decode(heard[-1]).phase == "running")


@pytest.mark.slow
def test_with_no_adapter_it_runs_says_so_once_and_picks_one_up(any_clock, adapter):
    adapter.unplug()
    any_clock.start("5m", bluetooth=True)
    any_clock.ctl("start")
    any_clock.until(faults=["bluetooth"])
    wait_for("time enough to have repeated itself", lambda: any_clock.until()["played_ms"] > 5000)
    adapter.plug_in()
    central = adapter.connect()
    assert (central.name, decode(central.read(STATE)).phase) == ("Flagfall C10C", "running")
    any_clock.until(faults=[])
    assert any_clock.log().count("without Bluetooth") == 1


def test_a_game_is_followed_from_advertisements_alone(any_clock, adapter):
    any_clock.start("4s+1s vs 1m+1s", bluetooth=True)
    values, stop = adapter.radio.listen()

    def hear(**wanted):
        wait_for(wanted, lambda: values and wanted.items() <= vars(decode_advertisement(values[-1])).items())

    hear(phase="ready", tenths=(50, 610))
    any_clock.play(key(0, "start") + rock(0.65, "left"))
    hear(phase="running", turn="black", presses=1)
    any_clock.play(rock(0.1, "right"))
    hear(phase="frozen", flags=(True, False), waiting=True, presses=2)
    black = any_clock.until()["black"]["remaining_ms"]
    any_clock.ctl("result 0-1")
    hear(phase="over", result="0-1", waiting=False, tenths=(0, -(-black // 100)))
    stop()
    last_move = {heard.tenths[0] for heard in map(decode_advertisement, values) if heard.presses == 2}
    assert len(last_move) >= 4, "the time must be renewed while it runs"


def test_the_game_value_ties_the_movers_time_to_the_clocks_own(any_clock, adapter):
    any_clock.start("5m delay 1s", bluetooth=True)
    central = adapter.connect(mtu=23)
    any_clock.ctl("start")
    first = decode_game(central.read(GAME))
    wait_for("the delay to pass", lambda: any_clock.until()["played_ms"] > 1500)
    later = decode_game(central.read(GAME))
    assert (later.delay, later.time < 300_000) == (0, True)
    assert abs((first.now + first.time + first.delay) - (later.now + later.time)) <= 2


def test_the_battery_service_follows_the_gauge(any_clock, adapter):
    any_clock.machine.sh("mkdir -p /run/gauge && echo 80 > /run/gauge/capacity")
    any_clock.configure(("[display]", '[battery]\nsupply = "/run/gauge"\n[display]'))
    any_clock.start("5m", bluetooth=True)
    central = adapter.connect()
    assert central.read("2a19") == bytes([80])
    levels = central.subscribe("2a19")
    any_clock.machine.sh("echo 79 > /run/gauge/capacity")
    wait_for("the new level", lambda: bytes([79]) in levels)
