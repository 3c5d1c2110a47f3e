"""One guest serves every test of a worker; each test gets a daemon of its own."""

import os
import shutil
from pathlib import Path

import pytest

from clock import OTHER_BOARD, PI, Clock, wire_up
from machine import Machine, wait_for
from radio import Central, Radio
from service import Service

HERE = Path(__file__).parent


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of CI, which has 40 minutes")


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
def second_adapter(machine, adapter):
    """hci1, for our own clients."""
    powered = "busctl get-property org.bluez /org/bluez/hci1 org.bluez.Adapter1 Powered"
    machine.sh("systemd-run -q --collect -u btattach2 btattach -B /dev/ttyS2 -P h4")
    wait_for("a second adapter", lambda: "true" in machine.call("sh", powered)[1])
    yield
    machine.sh(f"systemctl stop watch ctl hall; {powered.replace('get', 'set')} b false; systemctl stop btattach2")


@pytest.fixture
def wifi(machine):
    """A Wi-Fi interface, wlan0, whose radio is the kernel's simulated one."""
    machine.sh("modprobe mac80211_hwsim radios=1 && udevadm settle")
    yield
    machine.sh("rmmod mac80211_hwsim")


@pytest.fixture(scope="module")
def installed(machine):
    # The service has a /proc of its own, in which it must be a Pi too.
    drop_in = "/etc/systemd/system/flagfall.service.d"
    machine.sh("rm -rf /usr/bin/flagfall /usr/bin/flagfalld /var/lib/flagfall")
    machine.sh(f"mkdir -p {drop_in}; chmod 666 /dev/gpiomem")
    machine.call("write", f"{drop_in}/rig.conf", "[Service]\nBindReadOnlyPaths=-/run/cpuinfo:/proc/cpuinfo\n")
    machine.sh("dpkg -i /rig/flagfall.deb")
    assert machine.sh("systemctl is-enabled flagfall && systemctl is-active flagfall") == "enabled\nactive\n"
    yield
    machine.sh("dpkg --purge flagfall && ! systemctl is-active flagfall && test -d /var/lib/flagfall")


@pytest.fixture
def service(machine, installed):
    clock = Service(machine, PI)
    clock.stop()
    machine.sh("rm -f /var/lib/flagfall/*.db* /run/flagfall/*")
    clock.configure()
    clock.start()
    yield clock
    print(clock.log())
