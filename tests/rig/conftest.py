"""One guest serves every test of a worker; each test gets a daemon of its own."""

import os
import shutil
from pathlib import Path

import pytest

from clock import OTHER_BOARD, PI, Clock, wire_up
from machine import Machine, wait_for
from radio import Central, Radio

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("rig")


@pytest.fixture(scope="session")
def radio(scratch):
    return Radio(scratch)


@pytest.fixture(scope="session")
def machine(scratch, radio):
    (scratch / "share").mkdir()
    shutil.copy(HERE / "guest/agent.py", scratch / "share")
    shutil.copy(os.environ["RIG_DEB"], scratch / "share/flagfall.deb")
    machine = Machine(Path(os.environ["RIG_GUEST"]), scratch)
    try:
        machine.wait_until_booted()
        wire_up(machine)
        machine.sh("dpkg-deb --fsys-tarfile /rig/flagfall.deb | tar -x -C / ./usr/bin/flagfall ./usr/bin/flagfalld")
        yield machine
    finally:
        machine.close()
        (scratch / "root.img").unlink()


def configured_clock(machine, chip):
    clock = Clock(machine, chip)
    machine.sh("rm -f /var/lib/flagfall/games.db* ~/.local/state/flagfall/games.db*")
    clock.configure()
    yield clock
    print(machine.call("state"))
    clock.stop()
    print(
        clock.log(),
        machine.sh("journalctl -q -o cat -u bluetooth -u watch -u ctl -u hall --cursor-file=/run/cursor || true"),
        machine.sh("dmesg --read-clear | tail"),
    )


@pytest.fixture(params=[PI, OTHER_BOARD], ids=["rppal", "gpiocdev"])
def clock(machine, request):
    """A clock on each GPIO back end in turn, configured but not started."""
    yield from configured_clock(machine, request.param)


@pytest.fixture
def any_clock(machine):
    yield from configured_clock(machine, OTHER_BOARD)


class Adapter:
    """The guest's Bluetooth adapter, on a serial port as a Pi's is."""

    def __init__(self, machine, radio):
        self.machine, self.radio, self.centrals = machine, radio, []

    def plug_in(self):
        self.machine.sh(
            "systemctl is-active btattach || systemd-run -q --collect -u btattach btattach -B /dev/ttyS1 -P h4"
        )
        wait_for("the adapter", lambda: "hci" in self.machine.sh("ls /sys/class/bluetooth"))

    def unplug(self):
        self.machine.sh("systemctl stop btattach || true")

    def connect(self, mtu=247):
        self.centrals.append(Central(self.radio, mtu))
        return self.centrals[-1]


@pytest.fixture
def adapter(machine, radio):
    adapter = Adapter(machine, radio)
    adapter.plug_in()
    yield adapter
    for central in adapter.centrals:
        central.disconnect()


@pytest.fixture
def wifi(machine):
    """A Wi-Fi interface, wlan0, whose radio is the kernel's simulated one."""
    machine.sh("modprobe mac80211_hwsim radios=1 && udevadm settle")
    yield
    machine.sh("rmmod mac80211_hwsim")
