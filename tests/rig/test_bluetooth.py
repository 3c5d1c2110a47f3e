"""The service itself, and an adapter that comes and goes."""

from machine import wait_for
from protocol import CONTROL, STATE, decode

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


def test_it_returns_after_bluetoothd_is_killed(any_clock, adapter):
    any_clock.start("5m", bluetooth=True)
    adapter.connect().disconnect()
    any_clock.machine.sh("systemctl kill -s KILL bluetooth && systemctl restart bluetooth")
    wait_for("a second registration", lambda: any_clock.log().count("on Bluetooth as") >= 2)
    assert adapter.connect().read(CONTROL) == b"5m"


def test_it_returns_after_the_system_bus_restarts(any_clock, adapter):
    any_clock.start("5m", bluetooth=True)
    wait_for("the first registration", lambda: "on Bluetooth as" in any_clock.log())
    any_clock.machine.sh("systemctl restart dbus && systemctl restart bluetooth")
    wait_for("a second registration", lambda: any_clock.log().count("on Bluetooth as") >= 2)
    assert adapter.connect().read(CONTROL) == b"5m"
