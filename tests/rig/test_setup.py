"""A room set up with no shell: a hall that is the access point, and a clock that joins it.

The hall's Wi-Fi radio and its NetworkManager are in a network namespace, so only the air joins it to the clock.
"""

import json

import pytest

from clock import key, taps, wire_up
from machine import wait_for

WIFI = r"""
[wifi]
network = "King’s Head; upstairs"
password = ' e4 \s e5 #"'
country = "GB"
"""
HALL = f'role = "hall"\nname = "hall"\n{WIFI}access_point = true\n[hall]\npassword = "arbiter only"\n'
HALL_NETWORK = """
mount -o remount,ro /sys
for dir in /run/dbus /run/NetworkManager /var/lib/NetworkManager /etc/NetworkManager/system-connections; do
  mkdir -p $dir && mount -t tmpfs own $dir
done
install -D -m 600 -t /run/NetworkManager/system-connections /run/hall-card/wifi.nmconnection
dbus-daemon --system --fork --nopidfile
wpa_supplicant -u -B
exec NetworkManager --no-daemon --config /run/hall-card/NetworkManager.conf
"""
ALL_LIT = [0xFF] * 4

pytestmark = pytest.mark.slow


class Hall:
    def __init__(self, machine):
        self.machine, self.token = machine, ""
        unlock = lambda: self.request("hall/unlock", "POST", {"password": "arbiter only"})  # noqa: E731
        self.token = json.loads(wait_for("the hall", lambda: unlock()[1]))["token"]

    def request(self, route, method="GET", body=None):
        body = json.dumps(body) if isinstance(body, dict) else body
        return self.machine.call("hall_in", "hall", method, f"api/v1/{route}", self.token, body)

    def ask(self, *request):
        status, reply = self.request(*request)
        assert status == 200, reply
        return json.loads(reply)

    def until_spare(self, by):
        heard = lambda: [each for each in self.ask("hall")["spares"] if each["by"] == by and each["name"]]  # noqa: E731
        return wait_for(f"a clock by {by}", heard, patience=240)[0]

    def until_way(self, **wanted):
        ways = lambda: [way for way in self.ask("hall")["boards"][0]["ways"] if wanted.items() <= way.items()]  # noqa: E731
        return wait_for(f"the clock to be heard with {wanted}", ways, patience=240)[0]

    def pair(self, clock, by):
        assert self.ask("boards/1/pairing", "POST", {"by": by}) == {"paired": False}
        self.ask("boards/1/pairing", "POST", {"passkey": f"{clock.passkey():06}"})


def make_card(machine, folder, text):
    machine.call("write", f"{folder}.txt", text)
    assert "no mistake" in machine.sh(f"flagfall card {folder}.txt --into {folder}")


@pytest.fixture(scope="module")
def access_point(machine, installed):
    machine.sh("modprobe mac80211_hwsim radios=2 && udevadm settle")
    machine.sh("ip netns add hall && iw phy $(cat /sys/class/net/wlan1/phy80211/name) set netns name hall")
    make_card(machine, "/run/hall-card", HALL)
    machine.call("write", "/run/hall-card/NetworkManager.conf", "[main]\nfirewall-backend=none\nrc-manager=unmanaged\n")
    machine.call("write", "/run/hall-card/network", HALL_NETWORK)
    machine.sh("systemd-run -q --collect -u hall-network ip netns exec hall sh -e /run/hall-card/network")
    address = "ip -n hall address show wlan1"
    wait_for("the access point", lambda: "10.42.0.1/24" in machine.sh(address), patience=240)
    yield
    print(machine.sh("journalctl -q -o cat -u hall-network -n 20"))
    machine.sh("systemctl stop hall-network; ip netns delete hall; rmmod mac80211_hwsim; true")


@pytest.fixture
def clock(service, access_point):
    machine = service.machine
    service.stop()
    service.configure(('listen = "127.0.0.1:8064"', 'listen = "0.0.0.0:8064"'))
    machine.sh("systemctl start NetworkManager")
    service.start()
    yield service
    print(machine.sh("journalctl -q -o cat -u NetworkManager -u hall -n 40"))
    machine.sh("nmcli connection delete flagfall flagfall.txt; systemctl stop hall NetworkManager wpa_supplicant; true")


def start_hall(machine, options):
    machine.sh(
        "rm -rf /var/lib/flagfall-hall; systemd-run -q --collect -u hall -p NetworkNamespacePath=/run/netns/hall"
        f" flagfall hall --config /run/hall-card/hall.toml {options}"
    )
    return Hall(machine)


def until_flashing(clock):
    wait_for("a flash", lambda: [clock.memory("left")[place] for place in (0, 2, 6, 8)] == ALL_LIT)


def test_a_clock_joins_by_its_cards_file_and_is_enrolled_by_passkey(clock):
    machine = clock.machine
    make_card(machine, "/run/clock-card", WIFI)
    machine.sh("install -D -m 600 -t /run/NetworkManager/system-connections /run/clock-card/wifi.nmconnection")
    machine.sh("nmcli connection reload")
    hall = start_hall(machine, "--no-ble")
    spare = hall.until_spare("network")
    assert spare["address"].startswith("10.42.0.")
    assert "Power save: off" in machine.sh("iw dev wlan0 get power_save")
    hall.ask("hall/flash", "POST", {"id": spare["id"]})
    until_flashing(clock)

    clock.radio_menu("minus minus ok")
    *_, third, fourth = spare["address"].removesuffix(":8064").split(".")
    for left, right in [("10.", "42."), (f"{third}.", fourth)]:
        clock.until(display={"left": left, "right": right})
    clock.play(taps("start"))

    hall.ask("boards/1/clock", "PUT", {"id": spare["id"]})
    clock.radio_menu("ok")
    clock.until(display={"left": "PAIr", "right": "----"})
    hall.pair(clock, "network")
    hall.ask("boards/1/command", "POST", "control 7m")
    clock.until_shown("7.00", "7.00")


def test_a_hall_gives_a_clock_its_network_and_name_over_bluetooth(clock, second_adapter):
    machine = clock.machine
    wait_for("Bluetooth", lambda: "bluetooth" not in clock.until()["faults"])
    clock.ctl("forget")
    machine.sh("busctl call org.bluez /org/bluez/hci1 org.bluez.Adapter1 RemoveDevice o"
               " /org/bluez/hci1/dev_B8_27_EB_00_C1_0C; true")  # fmt: skip
    hall = start_hall(machine, "--adapter hci1")
    spare = hall.until_spare("bluetooth")
    hall.ask("hall/flash", "POST", {"id": spare["id"]})
    until_flashing(clock)
    hall.ask("boards/1/clock", "PUT", {"id": spare["id"]})
    hall.until_way(version=machine.sh("flagfall --version").split()[1])
    status, reply = hall.request("boards/1/network", "PUT", {})
    assert (status, "must be paired" in reply) == (409, True)

    clock.open_pairing()
    hall.pair(clock, "bluetooth")
    hall.until_way(paired=True)
    hall.ask("boards/1/command", "POST", "name Board 1")
    hall.until_way(by="bluetooth", name="Board 1")
    # A mistyped password must not stand in the way of the right one.
    hall.ask("boards/1/network", "PUT", {"password": "not the password"})
    hall.ask("boards/1/network", "PUT", {})
    assert hall.until_way(by="network")["name"] == "Board 1"
    assert machine.sh("ls /etc/NetworkManager/system-connections") == "flagfall.nmconnection\n"

    hall.ask("boards/1/command", "POST", "start")
    record = machine.sh("flagfall export")
    assert ("http 10.42.0.1" in record, "e5" in record, "not the password" in record) == (True, False, False)
    for request in [("boards/1/network", "PUT", {}), ("hall/flash", "POST", {"id": spare["id"]})]:
        status, reply = hall.request(*request)
        assert (status, json.loads(reply)["code"]) == (409, "unfinished")


def test_the_keys_switch_the_computer_off_between_games(service):
    clock, machine = service, service.machine
    clock.open_game()
    clock.play(key(0, "start"))
    clock.radio_menu("minus")
    assert clock.until(phase="paused")["display"]["left"] != "turn"
    clock.ctl("result 1-0")
    clock.radio_menu("minus")
    clock.until(display={"left": "turn", "right": "oFF"})
    # Only the closing edge, as the guest may be gone before a release could be reported.
    clock.play(key(0, "ok")[:1])
    assert machine.qemu.wait(timeout=240) == 0
    machine.cut_power()
    wire_up(machine)
    clock.pid = 0
    assert clock.until_restarted()["result"] == "1-0"
    assert "switching off" in [entry["text"] for entry in clock.stored()["entries"]]
