"""Whole games, from the lever to the displays and the air."""

import math

from clock import CLOSED, OPEN, PI, PINS, assert_charged, bounce, key, millis_between, rock
from machine import wait_for
from protocol import CONTROL, STATE, decode


def shown(millis):
    minutes, seconds = divmod(math.ceil(millis / 1000), 60)
    return f"{minutes}.{seconds:02}"


def test_a_bouncing_lever_plays_an_opening_to_the_flag(clock, adapter):
    clock.start("3+2", bluetooth=True)
    assert f"through {'rppal' if clock.chip == PI else 'gpiocdev'}" in clock.log()
    clock.until_shown("3.02", "3.02")
    narrow, wide = adapter.connect(mtu=23), adapter.connect(mtu=247)
    heard = [central.subscribe(STATE) for central in (narrow, wide)]
    assert (narrow.mtu, wide.mtu) == (23, 247)
    assert narrow.read(CONTROL) == b"3m+2s"

    turns = [0.1, 1.3, 1.7, 4.2, 4.5, 5.4, 6.9, 7.5]
    presses = [step for at, side in zip(turns[1:-1], ["left", "right"] * 3, strict=True) for step in rock(at, side)]
    times = clock.play(key(0, "start") + presses + key(turns[-1], "start"))
    state = clock.until(phase="paused")

    white, black = state["white"]["remaining_ms"], state["black"]["remaining_ms"]
    spans = [millis_between(times[start], times[end]) for start, end in zip(turns, turns[1:], strict=False)]
    assert (state["white"]["moves"], state["black"]["moves"], state["turn"]) == (3, 3, "white")
    assert_charged(188_000 - white, *spans[0::2])
    assert_charged(188_000 - black, *spans[1::2])
    clock.until_shown(shown(white), shown(black))
    for central, values in zip((narrow, wide), heard, strict=True):
        wait_for("the pause", lambda values=values: values and decode(values[-1]).phase == "paused")
        assert decode(values[-1]).times == decode(central.read(STATE)).times == (white, black)
        assert sorted({sum(decode(value).moves) for value in values} - {0}) == [1, 2, 3, 4, 5, 6]

    clock.ctl("set white 1s")
    clock.play(key(0, "start"))
    for values in heard:
        wait_for("the flag", lambda values=values: decode(values[-1]).phase == "frozen")
        flag = decode(values[-1])
        assert (flag.times, flag.flags, flag.first_flag, flag.proposed) == ((0, black), (True, False), "white", "0-1")
    clock.until_shown("0.00", shown(black))
    wait_for("the flag's dash", lambda: clock.memory("left")[0] & 0x40)


def test_a_press_before_the_deadline_counts_though_the_daemon_sleeps_through_both(clock):
    clock.start("1s+2s vs 1m+2s")
    # The clock starts at 0.1, so White's deadline is at 3.1. Every later edge waits in the kernel too.
    stall = [(1, "SIGSTOP", None), *rock(3.08, "left"), *rock(3.4, "right"), *key(3.7, "start"), (4, "SIGCONT", None)]
    times = clock.play(key(0, "start") + stall)
    state = clock.until(phase="paused")
    assert (state["first_flag"], state["white"]["moves"], state["black"]["moves"]) == (None, 1, 1)
    thinking = millis_between(times[0.1], times[3.08]), millis_between(times[3.4], times[3.7])
    assert_charged(5_000 - state["white"]["remaining_ms"], *thinking)
    assert_charged(64_000 - state["black"]["remaining_ms"], millis_between(times[3.08], times[3.4]))

    clock.play(key(0, "start") + rock(0.3, "left"))
    assert clock.until(turn="black")["white"]["moves"] == 2, "the inputs must outlive the stall"


def test_a_press_after_the_deadline_is_too_late_however_it_is_delivered(clock):
    clock.start("1s+1s")
    clock.play([*key(0, "start"), (1, "SIGSTOP", None), *rock(2.12, "left"), (2.5, "SIGCONT", None)])
    white = clock.until(phase="frozen")["white"]
    assert (white["moves"], white["flag_at_ms"]) == (0, 2000)


def test_a_lone_sensor_ignores_glitches_and_slow_bounce(clock):
    clock.configure(('kind = "two-sensors"', 'kind = "one-sensor"'), ("right = 27", ""), closed=["left"])
    clock.start("5m")
    assert clock.until()["white_side"] == "right"
    sensor = PINS["left"]
    glitches = [(0.3, sensor, OPEN), (0.302, sensor, CLOSED), (0.9, sensor, CLOSED), (0.902, sensor, OPEN)]
    slow_bounce = [*bounce(0.6, "left", OPEN), (0.615, sensor, CLOSED), (0.63, sensor, OPEN)]
    times = clock.play(key(0, "start") + glitches + slow_bounce + key(1.2, "start"))
    state = clock.until(phase="paused")
    assert (state["white"]["moves"], state["black"]["moves"]) == (1, 0)
    assert_charged(300_000 - state["white"]["remaining_ms"], millis_between(times[0.1], times[0.6]))


def test_push_buttons_of_either_polarity(clock):
    active_high = ("right = 27", 'right = { line = 27, active = "high", pull = "none" }')
    clock.configure(('kind = "two-sensors"', 'kind = "buttons"'), active_high)
    clock.start("5m")
    black_presses = bounce(0.7, "right", 1) + bounce(0.8, "right", 0)
    # White's button is still bouncing up when Black has answered.
    white_presses = [*key(0.5, "left", held=0.25), (0.77, PINS["left"], CLOSED), (0.79, PINS["left"], OPEN)]
    times = clock.play(key(0, "start") + white_presses + black_presses + key(1.2, "start"))
    state = clock.until(phase="paused")
    assert (state["white"]["moves"], state["black"]["moves"]) == (1, 1)
    assert_charged(300_000 - state["black"]["remaining_ms"], millis_between(times[0.5], times[0.7]))
