"""The radios stay as the clock's setting says, whatever else blocks or unblocks them."""

import pytest

from machine import wait_for
from protocol import CONTROL

OFF, ERR = [0x5C, 0, 0x71, 0x71], [0x79, 0, 0x50, 0x50]


@pytest.fixture
def blocked(any_clock, adapter, wifi):
    """Gives a function that lists the kinds of radio that are blocked."""
    sh = any_clock.machine.sh

    def blocked():
        switches = map(str.split, sh("rfkill -n -o type,soft").splitlines())
        return {kind for kind, state in switches if state == "blocked"}

    yield blocked
    any_clock.stop()
    sh("systemctl stop meddler; rfkill unblock all")


def until_right_display_says(clock, word):
    wait_for(f"{word} on the display", lambda: clock.memory("right")[2::2] == word)


def test_bluetooth_that_is_blocked_comes_up_and_wifi_is_left_alone(any_clock, adapter, blocked):
    any_clock.machine.sh("rfkill block all")
    any_clock.start("5m", bluetooth=True)
    assert adapter.connect().read(CONTROL) == b"5m"
    assert blocked() == {"wlan"}
    # As at boot, where the adapter comes late and systemd then restores its last state.
    adapter.unplug()
    adapter.plug_in()
    any_clock.machine.sh("rfkill block bluetooth")
    wait_for("the block to be lifted", lambda: blocked() == {"wlan"})
    any_clock.until(faults=[])
    assert adapter.connect().read(CONTROL) == b"5m"


def test_radios_off_blocks_them_all_and_they_stay_blocked(any_clock, adapter, blocked):
    any_clock.start("5m", bluetooth=True)
    central = adapter.connect()
    any_clock.radio_menu("plus ok start")
    wait_for("the block", lambda: blocked() == {"bluetooth", "wlan"})
    wait_for("the link to drop", lambda: not central.is_connected)
    # NetworkManager does the first as it starts.
    for kind in ("wlan", "all"):
        any_clock.machine.sh(f"rfkill unblock {kind}")
        wait_for("the block again", lambda: blocked() == {"bluetooth", "wlan"})
    until_right_display_says(any_clock, OFF)
    assert not adapter.radio.guest.le_legacy_advertiser.enabled
    any_clock.until(radios=False, faults=[])
    any_clock.ctl("radios on")
    assert adapter.connect().read(CONTROL) == b"5m"
    assert blocked() == set()


@pytest.mark.slow
def test_radios_that_cannot_be_kept_off_are_not_shown_as_off(any_clock, blocked):
    any_clock.start("5m", bluetooth=True)
    meddle = "while sleep 0.1; do rfkill unblock wlan; done"
    any_clock.machine.sh(f"systemd-run -q --collect -u meddler sh -c '{meddle}'")
    any_clock.ctl("radios off")
    any_clock.until(faults=["radios"])
    until_right_display_says(any_clock, ERR)
    any_clock.machine.sh("systemctl stop meddler")
    any_clock.until(faults=[])
    until_right_display_says(any_clock, OFF)
    assert blocked() == {"bluetooth", "wlan"}
