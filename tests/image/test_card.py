"""The image, flashed and booted. Each test has a card of its own."""

import json
import os
import re

import pytest
from websockets.sync.client import connect

from pi import CARD_BYTES, CLOCK, HALL, IMAGE, Card, Pi, sh, wait_for

FILE = [0x71, 0x30, 0x38, 0x79]
DIGITS = [0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F]
WIFI = [
    ('network = ""', 'network = "Chess club"'),
    ('password = ""', 'password = "knight f3"'),
    ('country = ""', 'country = "NO"'),
]


@pytest.fixture
def card(tmp_path):
    yield Card(tmp_path)
    (tmp_path / "card.img").unlink()


@pytest.fixture
def switch_on(card, request):
    pis = []

    def switch_on(serial="00000000c0ffee01"):
        pis.append(Pi(card, f"{request.node.name[5:25]}-{len(pis)}", serial))
        pis[-1].until_booted()
        return pis[-1]

    yield switch_on
    for pi in pis:
        pi.pull_plug()


def give_ssh_key(card):
    sh("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", card.folder / "key")
    card.edit(('ssh_key = ""', f'ssh_key = "{(card.folder / "key.pub").read_text().strip()}"'))


def until_segments(pi, left, right):
    with connect(f"ws://127.0.0.1:{pi.ports[CLOCK]}/panel", open_timeout=300, proxy=None) as page:
        for _ in range(200):
            windows = json.loads(page.recv(timeout=300))["frame"]["face"]["windows"]
            if [[digit["segments"] for digit in windows[side]["digits"]] for side in ("left", "right")] == [
                left,
                right,
            ]:
                return
    pytest.fail(f"the displays never showed {left} and {right}")


def test_the_image_holds_nothing_that_should_be_one_cards_own(card, tmp_path):
    (tmp_path / "system.img").write_bytes(card.read("system.img"))
    sh("unsquashfs", "-quiet", "-no-progress", "-d", tmp_path / "root", tmp_path / "system.img", "etc", "var", "root")
    files = {str(file.relative_to(tmp_path / "root")): file for file in (tmp_path / "root").rglob("*")}
    assert [name for name in files if re.search("^var/|ssh_host|^etc/hostname|authorized_keys", name)] == []
    assert files["etc/machine-id"].read_text() == ""
    assert {line.split(":")[1].strip("!*") for line in files["etc/shadow"].read_text().splitlines()} == {""}
    start, _ = card.partitions()[1]
    assert sh("debugfs", "-R", "ls", f"{card.file}?offset={start}", text=True).split()[2::3] == [
        ".",
        "..",
        "lost+found",
    ]


def test_as_flashed_it_is_a_clock_and_still_is_once_its_data_is_ruined(card, switch_on):
    pi = switch_on()
    state, first = pi.state(), pi.ask(CLOCK, "clock")
    assert (state["phase"], state["display"]["left"]) == ("setup", "01")
    assert not {"disk", "token", "config", "input"} & set(state["faults"])
    assert re.fullmatch("[0-9A-F]{6}", first["name"])
    assert (pi.ssh_greeting(), pi.ask(HALL, "hall")) == (b"", None)
    pi.pull_plug()
    assert re.search(f"no mistake.*Name: +{first['name']}", card.report(), re.S)
    start, size = card.partitions()[1]
    assert start + size == CARD_BYTES

    with card.file.open("r+b") as file:
        file.seek(start)
        for _ in range(size >> 20):
            file.write(os.urandom(1 << 20))
    pi = switch_on(serial="00000000c0ffee02")
    state = pi.state()
    assert (state["display"]["left"], "disk" in state["faults"], "input" in state["faults"]) == ("01", True, False)
    assert pi.ask(CLOCK, "clock")["name"] != first["name"]
    pi.pull_plug()
    assert "DAMAGED" in card.report()


def test_the_file_is_obeyed_and_a_game_outlives_a_power_cut_an_update_and_a_mistake(card, switch_on):
    give_ssh_key(card)
    card.edit(('name = ""', 'name = "Brett 7"'), ('time_zone = ""', 'time_zone = "Asia/Tokyo"'), *WIFI)
    card.edit(('"two-sensors"', '"buttons"'), ("left = 17", "left = 22"))
    pi = switch_on()
    assert (pi.state()["name"], pi.ssh("hostname; date +%Z")) == ("Brett 7", "flagfall-brett-7\nJST\n")
    assert pi.ssh("systemctl is-system-running --wait || systemctl --failed") == "running\n"
    pid = pi.ssh("systemctl show -P MainPID flagfall").strip()
    for mount, kind in [("/", "squashfs"), ("/boot/firmware", "vfat")]:
        assert re.fullmatch(f"{kind} +ro,.*\n", pi.ssh(f"findmnt -no FSTYPE,OPTIONS {mount}"))
    assert pi.ssh(f"findmnt -N {pid} -no FSTYPE -T /usr/bin/flagfalld") == "squashfs\n"
    assert int(pi.ssh("df --output=size /var").split()[1]) > 1_100_000
    assert re.search(r"GPIO22 +\|flagfall", pi.ssh("cat /sys/kernel/debug/gpio"))
    assert pi.ssh("cat /sys/class/i2c-dev/$(readlink /dev/i2c-header)/name") == "bcm2835 (i2c@7e804000)\n"
    assert (
        pi.ssh("nmcli -s -g 802-11-wireless.ssid,802-11-wireless-security.psk c show flagfall.txt")
        == "Chess club\nknight f3\n"
    )
    assert "country NO" in pi.ssh("iw reg get")
    doctor = pi.ssh("flagfall doctor || true")
    print(doctor, pi.ssh("systemd-analyze critical-chain flagfall.service; free -m"))
    # QEMU has no displays or radios.
    assert set(re.findall(r"(?im)^(?:FAIL|warn)\w* +([\w-]+)", doctor)) <= {"http", "display", "bluetooth"}
    ready, network = (
        int(pi.ssh(f"systemctl show -P {moment}TimestampMonotonic {unit}"))
        for moment, unit in [("ActiveEnter", "flagfall"), ("InactiveExit", "NetworkManager")]
    )
    assert 0 < ready <= network

    token = pi.ssh("cat /var/lib/flagfall/token").strip()
    for command in ("control 1h", "set black 45m", "start"):
        pi.ask(CLOCK, "command", command, token)
    stored = "flagfall export --format json --state-dir /var/lib/flagfall"
    written = wait_for("some play", lambda: (game := json.loads(pi.ssh(stored)))["white_ms"] < 3_590_000 and game)
    pi.pull_plug()

    sh("unzip", "-q", str(IMAGE).replace(".img.xz", "_update.zip"), "-d", card.folder / "update")
    card.copy_in(*(card.folder / "update").iterdir())
    card.edit(('name = "Brett 7"', "name = Brett 8"))
    line = card.read("flagfall.txt").decode().splitlines().index("name = Brett 8") + 1
    pi = switch_on()
    state = pi.state()
    assert (state["phase"], state["away_cause"], state["black"]["remaining_ms"]) == ("paused", "reboot", 2_700_000)
    assert state["white"]["remaining_ms"] <= written["white_ms"]
    assert (state["name"], "config" in state["faults"]) == ("Brett 7", True)
    assert pi.ssh("journalctl -q --list-boots | wc -l") == "2\n"
    pi.ask(CLOCK, "command", "reset", token)
    until_segments(pi, FILE, [0x38, 0, DIGITS[line // 10], DIGITS[line % 10]])
    pi.pull_plug()
    assert re.search(f"MISTAKE, line {line}:.*name = Brett 8.*between two quotes", card.report(), re.S)


def test_a_hall_is_an_access_point_and_pairs_a_swiss_round(card, switch_on):
    give_ssh_key(card)
    card.edit(('role = "clock"', 'role = "hall"'), ("access_point = false", "access_point = true"), *WIFI)
    card.edit(('password = ""', 'password = "arbiter only"'))
    pi = switch_on()
    token = wait_for("the hall", lambda: pi.ask(HALL, "hall/unlock", {"password": "arbiter only"}))["token"]
    assert (pi.ask(HALL, "hall", token=token)["wifi"], pi.ask(CLOCK, "state")) == ("Chess club", None)
    pi.ask(HALL, "events?system=swiss&rounds=3&control=5m", "Heron\nTern\nWren\nSwift\n", token)
    pi.ask(HALL, "event/pairings", "", token)
    assert len(pi.ask(HALL, "event", token=token)["rounds"][0]["games"]) == 2

    # The kernel's simulated radio stands in for the Pi's.
    pi.ssh("modprobe mac80211_hwsim radios=1")
    wait_for("the access point", lambda: "10.42.0.1/24" in pi.ssh("ip address"))
    assert re.search(r"ssid Chess club\s+type AP", pi.ssh("iw dev"))
    assert pi.ssh("systemctl is-system-running --wait || systemctl --failed") == "running\n"

    # As a clock's keys do it. QEMU cannot switch the Pi off, so the kernel's last word is the end.
    power_off = "call org.freedesktop.login1 /org/freedesktop/login1 org.freedesktop.login1.Manager PowerOff b false"
    pi.ssh(f"systemd-run -q --on-active=2 --uid=flagfall busctl {power_off}")
    wait_for("the shutdown", lambda: "reboot: " in pi.console.read_text(errors="replace"))
    pi.pull_plug()
    superblock = sh("dumpe2fs", "-h", f"{card.file}?offset={card.partitions()[1][0]}", text=True)
    assert "needs_recovery" not in superblock
    assert "http://10.42.0.1:8065" in card.report()
