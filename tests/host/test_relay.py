"""Relays and a hall through Mosquitto, with passwords and TLS."""

import getpass
import json
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from conftest import BINARY, Hall, free_port, sh, wait_for

PASSWORD = "correct horse"


class Broker:
    def __init__(self, folder):
        self.folder, self.port, self.tls_port = folder, free_port(), free_port()
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "1"]
        signed = ["-CA", folder / "ca.pem", "-CAkey", folder / "ca.key", "-addext", "basicConstraints=CA:false"]
        signed += ["-addext", "subjectAltName=IP:127.0.0.1"]
        for name, options in [("ca", []), ("stranger", []), ("broker", signed)]:
            files = ["-keyout", folder / f"{name}.key", "-out", folder / f"{name}.pem"]
            sh("openssl", "req", "-x509", *key, "-subj", f"/CN={name}", *files, *options)
        sh("mosquitto_passwd", "-b", "-c", folder / "passwords", "hall", PASSWORD)
        (folder / "password").write_text(f"\ufeff{PASSWORD}\r\n")
        (folder / "mosquitto.conf").write_text(
            f"user {getpass.getuser()}\npassword_file {folder}/passwords\nlistener {self.port} 127.0.0.1\n"
            f"listener {self.tls_port} 127.0.0.1\ncertfile {folder}/broker.pem\nkeyfile {folder}/broker.key\n"
        )
        self.start()

    def start(self):
        self.process = subprocess.Popen(["/usr/sbin/mosquitto", "-c", self.folder / "mosquitto.conf"])

        def is_up():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.tls_port)) == 0

        wait_for("Mosquitto", is_up)

    def options(self, authority=None):
        url = f"mqtts://127.0.0.1:{self.tls_port}" if authority else f"127.0.0.1:{self.port}"
        trust = ["--mqtt-ca", self.folder / f"{authority}.pem"] if authority else []
        return ["--mqtt", url, "--mqtt-user", "hall", "--mqtt-password-file", self.folder / "password", *trust]

    def publish(self, topic, payload, retain=True):
        account = ["-h", "127.0.0.1", "-p", self.port, "-u", "hall", "-P", PASSWORD]
        sh("mosquitto_pub", *account, "-q", "1", *(["-r"] if retain else []), "-t", topic, "-m", payload)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Relay:
    def __init__(self, name, *options):
        self.process = subprocess.Popen([BINARY, "relay", "--name", name, "--no-ble", "--no-mdns", *options])

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def broker(start, tmp_path):
    return start(tmp_path, kind=Broker)


@pytest.fixture
def clock(start, tmp_path):
    return start(tmp_path / "clock", "--name", "Far corner", "--control", "1h")


def relays_heard(hall):
    return sorted(way["relay"] for way in hall.ask("hall")["boards"][0]["ways"])


def test_two_relays_make_one_board_which_outlives_one_of_them(broker, clock, start, tmp_path):
    north, south = (
        start(name, "--clock", clock.address, *broker.options(authority), kind=Relay)
        for name, authority in [("north", "ca"), ("south", None)]
    )
    hall = start(tmp_path / "hall", *broker.options("ca"), kind=Hall)
    hall.enrol(1, "Far corner")
    wait_for("both relays", lambda: relays_heard(hall) == ["north", "south"])
    assert hall.ask("hall")["spares"] == []
    way = hall.ask("hall")["boards"][0]["ways"][0]
    assert (way["address"], way["version"]) == (clock.address, clock.ask("clock")["version"])
    hall.ask("hall/flash", {"id": way["id"]})
    hall.ask("boards/1/token", {"token": clock.token}, "PUT")
    hall.ask("boards/1/command", "add white 1m")
    assert clock.ask("state")["white"]["remaining_ms"] == 3_660_000

    north.kill()
    wait_for("the last will", lambda: hall.ask("hall")["troubles"] == {"Relay north": "it is offline"})
    assert relays_heard(hall) == ["south"]
    hall.ask("boards/1/command", "start")
    hall.until_board(running="white", stale=False)

    south.kill()
    hall.until_board(stale=True)
    # What the broker has kept is shown, but not as live.
    hall.kill()
    hall = start(tmp_path / "hall", *broker.options(), kind=Hall)
    assert hall.until_board(phase="running")["stale"]


def test_a_broker_that_restarts_with_nothing_loses_no_state_and_repeats_no_command(broker, clock, start, tmp_path):
    errand = (
        '{"version":1,"ticket":1,"clock":"net:%s","errand":{"do":"commands","texts":["add white 1m"],"token":"%s"}}'
    )
    start("north", "--clock", clock.address, *broker.options(), kind=Relay)
    hall = start(tmp_path / "hall", *broker.options(), kind=Hall)
    hall.enrol(1, "Far corner")
    hall.ask("boards/1/token", {"token": clock.token}, "PUT")

    broker.kill()
    hall.until_board(stale=True)
    assert "Broker" in hall.ask("hall")["troubles"]
    assert hall.request("POST", "api/v1/boards/1/command", "add white 1m")[0] == 409
    clock.send("result 0-1")
    broker.start()
    hall.until_board(stale=False, result="0-1")
    hall.ask("boards/1/command", "result none")

    for payload in ("", "{", '{"version":2}'):
        broker.publish("flagfall/relays/north/clocks/x", payload)
    broker.publish("flagfall/relays/east/errands", errand % (clock.ask("clock")["id"], clock.token))
    start("east", "--clock", clock.address, *broker.options(), kind=Relay)
    wait_for("the second relay", lambda: relays_heard(hall) == ["east", "north"])
    assert clock.ask("state")["white"]["remaining_ms"] == 3_600_000


def test_a_wrong_password_or_certificate_is_named(broker, start, tmp_path):
    for options, reason in [(broker.options("stranger"), "UnknownIssuer"), (broker.options()[:4], "NotAuthorized")]:
        hall = start(tmp_path / reason, *options, kind=Hall)
        assert reason in wait_for("the trouble", lambda hall=hall: hall.ask("hall")["troubles"])["Broker"]


def test_a_relay_that_is_stopped_first_answers_the_command_under_way(broker, clock, start, tmp_path):
    relay = start("north", "--clock", clock.address, *broker.options(), kind=Relay)
    hall = start(tmp_path / "hall", *broker.options(), kind=Hall)
    hall.enrol(1, "Far corner")
    hall.ask("boards/1/token", {"token": clock.token}, "PUT")
    clock.process.send_signal(signal.SIGSTOP)
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(hall.ask, "boards/1/command", "add white 1m")
        port = clock.address.split(":")[1]
        wait_for("the relay to ask", lambda: sh("ss", "-Hltn", f"sport = :{port}").split()[1] != "0")
        relay.process.terminate()
        clock.process.send_signal(signal.SIGCONT)
        assert answer.result() == {}
    assert (relay.process.wait(), clock.ask("state")["white"]["remaining_ms"]) == (0, 3_660_000)
    wait_for("its last word", lambda: hall.ask("hall")["troubles"] == {"Relay north": "it is offline"})


def test_an_errand_that_comes_twice_or_for_another_game_is_not_applied(broker, clock, start, tmp_path):
    start("north", "--clock", clock.address, *broker.options(), kind=Relay)
    start(tmp_path / "hall", *broker.options(), kind=Hall).enrol(1, "Far corner")
    game, address = clock.ask("state")["game"], f"net:{clock.ask('clock')['id']}"

    def send(number, text, game):
        errand = {"do": "commands", "texts": [text], "token": clock.token, "game": game, "id": number}
        message = {"version": 1, "ticket": number, "clock": address, "errand": errand}
        broker.publish("flagfall/relays/north/errands", json.dumps(message), retain=False)

    for number, text, meant in [(1, "add white 1m", game)] * 3 + [(2, "add white 5m", game % 999 + 1)]:
        send(number, text, meant)
    wait_for("the refusal", lambda: "refused" in [entry["kind"] for entry in clock.ask("games/current")["entries"]])
    send(3, "add black 1m", game)
    wait_for("the last", lambda: clock.ask("state")["black"]["remaining_ms"] == 3_660_000)
    assert clock.ask("state")["white"]["remaining_ms"] == 3_660_000
