"""After each failure of the Bluetooth stack a client can connect again within 5 s, and timing is untouched."""

import operator

import pytest

from clock import key, millis_between
from machine import wait_for
from protocol import STATE, decode


def kill_bluetoothd(adapter):
    adapter.machine.sh("systemctl reset-failed && systemctl kill -s KILL bluetooth && systemctl restart bluetooth")


def restart_the_bus(adapter):
    adapter.machine.sh("systemctl restart dbus && systemctl restart bluetooth")


def power_off(adapter):
    adapter.machine.sh("busctl set-property org.bluez /org/bluez/hci0 org.bluez.Adapter1 Powered b false")


def replug(adapter):
    adapter.unplug()
    adapter.plug_in()


def stop_advertising(adapter):
    adapter.radio.silence_guest()


@pytest.mark.parametrize("fault", [kill_bluetoothd, restart_the_bus, power_off, replug, stop_advertising])
def test_recovery(any_clock, adapter, fault):
    clock = any_clock
    clock.start("5m", bluetooth=True)
    adapter.connect().disconnect()
    started = clock.play(key(0, "start"))[0.1]
    fault(adapter)
    # Whatever the controller was still sending is from before the fault.
    adapter.radio.silence_guest()
    since = clock.until()["played_ms"]
    wait_for("advertising", lambda: adapter.radio.guest.le_legacy_advertiser.enabled)
    took = clock.until()["played_ms"] - since
    print(f"{fault.__name__}: advertised again after {took} ms of the guest's time")
    assert took < 5000
    clock.until(faults=[])
    assert decode(adapter.connect().read(STATE)).phase == "running"

    paused = clock.play(key(0, "start"))[0]
    least, most = millis_between(started, paused)
    assert least - 1 <= 300_000 - clock.until(phase="paused")["white"]["remaining_ms"] <= most


@pytest.mark.slow
def test_retries_leak_no_connection_file_or_advertisement(any_clock, adapter):
    clock, sh = any_clock, any_clock.machine.sh
    clock.start("5m", bluetooth=True)

    def held(registrations):
        wait_for("a registration", lambda: clock.log().count("on Bluetooth as") >= registrations)
        names = sh(f"busctl list --no-legend | grep ' {clock.pid} ' | cut -d' ' -f1").split()
        adverts = sh("busctl get-property org.bluez /org/bluez/hci0 org.bluez.LEAdvertisingManager1 ActiveInstances")
        return len(names), adverts, int(sh(f"ls /proc/{clock.pid}/fd | wc -l"))

    before = held(1)
    for _ in range(3):
        count = clock.log().count("on Bluetooth as")
        kill_bluetoothd(adapter)
        wait_for("the same as before", lambda count=count: all(map(operator.le, held(count + 1), before)))
