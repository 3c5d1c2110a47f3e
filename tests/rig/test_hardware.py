"""Hardware that is missing, fails or comes back."""

import re

import pytest

from clock import OTHER_BOARD, PI, Clock, key, rock
from machine import wait_for


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ((OTHER_BOARD, "absent"), 'there is no GPIO chip "absent"; this machine has gpiochip0 labelled'),
        (("ok = 19", "ok = 99"), "cannot use pin 99 for keys.ok: other-board has only lines 0 to 53"),
        (("right = 0x71", "right = 0x72"), "the right display does not answer at I²C address 0x72"),
        (("/dev/i2c-0", "/dev/i2c-7"), "cannot open the displays' I²C bus /dev/i2c-7"),
    ],
)
def test_missing_hardware_is_an_error(any_clock, mistake, message):
    any_clock.configure(mistake)
    assert message in any_clock.fail_to_start()


def test_a_busy_pin_is_an_error(clock):
    clock.start()
    assert re.search("cannot use pin 17 for lever.left: .*busy", clock.fail_to_start())


def test_a_pi_that_rppal_does_not_know_falls_back_to_gpiocdev(machine):
    clock = Clock(machine, PI)
    clock.configure()
    machine.sh("umount /proc/cpuinfo")
    try:
        clock.start("5m")
        assert "through gpiocdev" in clock.log()
        clock.play(key(0, "start") + rock(0.3, "left"))
        assert clock.until(turn="black")["white"]["moves"] == 1
    finally:
        clock.stop()
        machine.sh("mount --bind /run/cpuinfo /proc/cpuinfo")


def test_the_displays_are_set_up_and_blanked_on_exit(any_clock):
    with any_clock.traced("smbus/smbus_write") as trace:
        any_clock.start("1h45m")
        any_clock.until_shown("1:45", "1:45")
    for address in ("070", "071"):
        # Oscillator on, brightness 12 of 16, display on.
        assert re.findall(rf"a={address} f=\w+ c=(\w+) BYTE ", trace())[:3] == ["21", "eb", "81"]
    any_clock.stop()
    assert any_clock.memory("left") == any_clock.memory("right") == [0] * 10


def test_a_failing_display_shows_a_fault_and_the_game_goes_on(any_clock):
    any_clock.start("5m")
    any_clock.until_shown("5.00", "5.00")
    any_clock.machine.call("readdress_right_display", any_clock.pid, 0x77)
    any_clock.play(key(0, "start") + rock(0.3, "left") + key(0.6, "start"))
    any_clock.ctl("set white 4m")
    any_clock.ctl("set black 3m")
    any_clock.until(faults=["display"], turn="black")
    any_clock.until_shown("4.00", "5.00")
    any_clock.machine.call("readdress_right_display", any_clock.pid, 0x71)
    any_clock.until(faults=[])
    any_clock.until_shown("4.00", "3.00")


def test_a_gpio_chip_that_goes_and_returns(any_clock):
    any_clock.configure(('pull = "none"', 'pull = "up"'))
    any_clock.start("5m")
    any_clock.play(rock(0.1, "right") + key(0.3, "start"))
    any_clock.until(faults=[], phase="running")
    any_clock.machine.call("remove_chip", OTHER_BOARD)
    try:
        any_clock.until(faults=["input"], phase="running")
    finally:
        any_clock.machine.call("add_chip", OTHER_BOARD)
    wait_for("the lines to be opened again", lambda: "can be read again" in any_clock.log())
    any_clock.play(rock(0.1, "left"))
    any_clock.until(faults=[], turn="black")


def test_a_wired_clock_plays_on_when_it_cannot_listen(any_clock):
    any_clock.configure(('listen = "127.0.0.1:8064"', 'listen = "192.0.2.1:8064"'))
    any_clock.machine.sh(
        "systemd-run -q --collect -u flagfall -p StateDirectory=flagfall -p StandardError=truncate:/run/flagfall.log"
        " flagfalld --no-ble --control 5m --config /run/flagfall.toml"
    )
    wait_for("the fault's point", lambda: any_clock.memory("right")[6] & 0x80)
    any_clock.play(key(0, "start") + key(1.5, "start"))
    any_clock.until_shown("4.59", "5.00")
    assert "cannot listen on 192.0.2.1:8064" in any_clock.log()


def test_a_real_lever_cannot_be_moved_by_command(any_clock):
    any_clock.start("5m")
    status, _, err = any_clock.machine.call("sh", "flagfall ctl lever left")
    assert (status, any_clock.until()["white_side"]) == (1, "left")
    assert "real lever" in err
