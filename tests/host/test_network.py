"""The clock on a network of the tests' own, and clients that never read."""

import contextlib
import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from conftest import BINARY, Server, sh, wait_for

CLOCK, LAPTOP = "192.0.2.1", "192.0.2.2"
VISITOR = [sys.executable, Path(__file__).with_name("visitor.py")]


@pytest.fixture
def hall():
    """Two hosts on one cable, which is not yet plugged in. Gives the prefix of a command for each."""
    names = [f"flagfall-{os.getpid()}-{host}" for host in ("clock", "laptop")]
    for name in names:
        sh("ip", "netns", "add", name)
        sh("ip", "-n", name, "link", "set", "lo", "up")
    sh("ip", "-n", names[0], "link", "add", "eth0", "type", "veth", "peer", "eth0", "netns", names[1])
    yield [["ip", "netns", "exec", name] for name in names]
    for name in names:
        sh("ip", "netns", "delete", name)


def plug_in(hall):
    for inside, address in zip(hall, (CLOCK, LAPTOP), strict=True):
        sh(*inside, "ip", "address", "add", f"{address}/24", "dev", "eth0")
        sh(*inside, "ip", "link", "set", "eth0", "up")


@pytest.mark.parametrize("listen", ["0.0.0.0", CLOCK])
def test_a_clock_on_the_network_is_found_by_mdns_and_says_goodbye(hall, start, tmp_path, listen):
    if listen == CLOCK:
        plug_in(hall)
    clock = start(tmp_path, "--name", "Brett 1 Köln", listen=f"{listen}:8064", inside=hall[0])
    if listen != CLOCK:
        plug_in(hall)
    with subprocess.Popen([*hall[1], *VISITOR, "browse", LAPTOP], stdout=subprocess.PIPE) as browser:
        try:
            name = "Flagfall Brett 1 Köln._flagfall._tcp.local."
            assert json.loads(browser.stdout.readline()) == [name, [CLOCK], 8064, "Brett 1 Köln"]
            command = [*hall[0], BINARY, "ctl", "--to", f"{CLOCK}:8064", "--token-file", tmp_path / "token"]
            sh(*command, "name", "Top")
            renamed = "Flagfall Top._flagfall._tcp.local."
            heard = sorted(json.loads(browser.stdout.readline()) for _ in range(2))
            assert heard == [[name], [renamed, [CLOCK], 8064, "Top"]]
            clock.process.terminate()
            assert json.loads(browser.stdout.readline()) == [renamed]
        finally:
            browser.kill()


def test_a_clock_on_loopback_opens_no_other_socket(hall, start, tmp_path):
    plug_in(hall)
    start(tmp_path, listen="127.0.0.1:8064", inside=hall[0])
    assert [line.split()[4] for line in sh(*hall[0], "ss", "-Htuan").splitlines()] == ["127.0.0.1:8064"]


def test_one_address_gets_64_connections(hall, start, tmp_path):
    plug_in(hall)
    start(tmp_path, listen="0.0.0.0:8064", inside=hall[0])
    assert sh(*hall[1], *VISITOR, "crowd", CLOCK, 8064) == "64\n"


def test_clients_that_never_read_are_dropped_and_grow_no_memory(start, tmp_path):
    clock = start(tmp_path)
    moves = "".join(f"{at} press {'black' if at % 2 else 'white'}\n" for at in range(4000))
    clock.ask("load", f"0 control 9h\n0 start\n{moves}")
    process, address = Path(f"/proc/{clock.process.pid}"), ("127.0.0.1", urlsplit(clock.url).port)

    def peak_kib():
        return int(re.search(r"VmHWM:\s+(\d+)", (process / "status").read_text())[1])

    def connections():
        return sh("ss", "-Htn", "state", "established", "src", f"127.0.0.1:{address[1]}").count("\n")

    def pester(opening, endless):
        client = socket.socket()
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.connect(address)
        client.sendall(opening)
        client.settimeout(0.2)
        with contextlib.suppress(OSError):
            for _ in range(100):
                client.sendall(endless * 1000)
        return client

    assert len(json.dumps(clock.ask("games/current"))) > 900_000
    before = peak_kib()
    upgrade = (
        b"GET /api/v1/ws HTTP/1.1\r\nHost: clock\r\nConnection: upgrade\r\nUpgrade: websocket\r\n"
        b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    )
    ping = bytes([0x89, 0x80 | 125, 0, 0, 0, 0]) + bytes(125)
    clients = [pester(b"", b"GET /api/v1/state HTTP/1.1\r\n\r\n") for _ in range(10)]
    clients += [pester(upgrade, ping) for _ in range(3)]
    clients += [pester(b"GET /api/v1/games/current HTTP/1.1\r\n\r\n", b"") for _ in range(40)]
    assert clock.send("start")["phase"] == "running"
    wait_for("the clock to drop them", lambda: connections() == 0)
    print(f"peak memory grew by {peak_kib() - before} KiB for {len(clients)} clients")
    # Each of the forty exports is a megabyte, and the pings are twelve for each socket.
    assert peak_kib() - before < 20_000


def test_a_hall_finds_a_clock_by_mdns(hall, start, tmp_path):
    plug_in(hall)
    start(tmp_path / "clock", "--name", "Top board", listen="0.0.0.0:8064", inside=hall[0])
    laptop = start("hall", tmp_path / "hall", kind=Server, listen="127.0.0.1:8065", inside=hall[1])
    ask = [
        *hall[1],
        "curl",
        "-s",
        "--noproxy",
        "*",
        "-H",
        f"Authorization: Bearer {laptop.token}",
        f"{laptop.url}api/v1/hall",
    ]
    spares = wait_for("the clock", lambda: json.loads(sh(*ask))["spares"])
    assert [(clock["name"], clock["by"]) for clock in spares] == [("Top board", "network")]


def test_a_hall_with_a_name_is_found_by_it(hall, start, tmp_path):
    plug_in(hall)
    (tmp_path / "hall.toml").write_text("name = 'Top floor'")
    start("hall", tmp_path, "--config", tmp_path / "hall.toml", kind=Server, listen="0.0.0.0:8065", inside=hall[0])
    assert json.loads(sh(*hall[1], *VISITOR, "resolve", LAPTOP, "flagfall-top-floor.local.")) == [CLOCK]
