"""A flashed card, and the emulated Pi that boots it."""

import base64
import json
import os
import socket
import subprocess
import time
import urllib.error
import urllib.request
from pathlib import Path

PATIENCE = int(os.environ.get("IMAGE_PATIENCE", "900"))
IMAGE = Path(os.environ["IMAGE"])
# QEMU takes only a power of two.
CARD_BYTES = 2 << 30
# QEMU has no power manager, and its small serial port is the console.
FOR_QEMU = "console=ttyS1 initcall_blacklist=bcm2835_pm_driver_init cryptomgr.notests systemd.show_status=1"
# udev takes QEMU's USB network card for a cable between two computers, on which NetworkManager would not use DHCP.
PROFILE = rb"f /run/NetworkManager/system-connections/qemu.nmconnection 0600 - - - [connection]\nid=qemu\ntype=ethernet"
FOR_QEMU += f" systemd.set_credential_binary=tmpfiles.extra:{base64.b64encode(PROFILE).decode()}"
CLOCK, HALL, SSH = 8064, 8065, 22


def sh(*command, **options):
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, **options).stdout


def wait_for(what, probe):
    deadline = time.monotonic() + PATIENCE
    while not (value := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(1)
    return value


class Card:
    """As a PC sees it."""

    def __init__(self, folder):
        self.folder, self.file = folder, folder / "card.img"
        self.file.write_bytes(sh("xz", "--decompress", "--stdout", IMAGE))
        os.truncate(self.file, CARD_BYTES)
        self.boot = f"{self.file}@@{self.partitions()[0][0]}"

    def partitions(self):
        """Each one's start and size, in bytes."""
        table = json.loads(sh("sfdisk", "--json", self.file))["partitiontable"]
        return [(each["start"] * 512, each["size"] * 512) for each in table["partitions"]]

    def read(self, name):
        return sh("mtype", "-i", self.boot, f"::{name}")

    def copy_in(self, *files):
        sh("mcopy", "-o", "-i", self.boot, *files, "::")

    def edit(self, *replacements):
        """Changes the first of each text in flagfall.txt, and saves it as Notepad may."""
        text = self.read("flagfall.txt").decode("utf-8-sig")
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new, 1)
        (self.folder / "flagfall.txt").write_bytes(text.encode("utf-8-sig"))
        self.copy_in(self.folder / "flagfall.txt")

    def report(self):
        return self.read("flagfall-report.txt").decode()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Pi:
    """QEMU does not run the Pi's firmware, so this does its part: it loads the kernel and gives a serial number."""

    def __init__(self, card, name, serial):
        self.key, self.console = card.folder / "key", Path(os.environ["IMAGE_LOGS"]) / f"console-{name}.log"
        kernel, initrd, tree = (card.folder / file for file in ("vmlinuz", "initrd.img", "bcm2837-rpi-3-b.dtb"))
        for file in (kernel, initrd, tree):
            file.write_bytes(card.read(file.name))
        sh("fdtput", "--type", "s", tree, "/", "serial-number", serial)
        self.ports = {port: free_port() for port in (CLOCK, HALL, SSH)}
        forwards = ",".join(f"hostfwd=tcp:127.0.0.1:{outside}-:{inside}" for inside, outside in self.ports.items())
        self.console.write_text("")
        self.qemu = subprocess.Popen(
            [
                *("qemu-system-aarch64", "-M", "raspi3b", "-display", "none", "-no-reboot"),
                *("-kernel", kernel, "-initrd", initrd, "-dtb", tree),
                *("-append", f"{card.read('cmdline.txt').decode().strip()} {FOR_QEMU}"),
                *("-drive", f"if=sd,format=raw,file={card.file}", "-serial", "null", "-serial", f"file:{self.console}"),
                *("-netdev", f"user,id=lan,restrict=on,{forwards}", "-device", "usb-net,netdev=lan"),
            ],
            stdin=subprocess.DEVNULL,
        )

    def pull_plug(self):
        self.qemu.kill()
        self.qemu.wait()

    def until_booted(self):
        wait_for("the boot to end", lambda: "multi-user.target" in self.console.read_text(errors="replace"))

    def ask(self, port, route, body=None, token=""):
        """Returns the reply, or None if there is none."""
        body = json.dumps(body) if isinstance(body, dict) else body
        url, headers = f"http://127.0.0.1:{self.ports[port]}/api/v1/{route}", {"Authorization": f"Bearer {token}"}
        request = urllib.request.Request(url, body if body is None else body.encode(), headers)
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=300) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            raise AssertionError(error.read()) from None
        except OSError:
            return None

    def state(self):
        return wait_for("the clock", lambda: self.ask(CLOCK, "state"))

    def ssh_greeting(self):
        with socket.create_connection(("127.0.0.1", self.ports[SSH]), timeout=PATIENCE) as connection:
            try:
                return connection.recv(4)
            except ConnectionResetError:
                return b""

    def ssh(self, command):
        wait_for("SSH", self.ssh_greeting)
        # The first host key is remembered, so a later boot with another would be refused.
        options = ("StrictHostKeyChecking=accept-new", "HostKeyAlias=card", f"UserKnownHostsFile={self.key}.hosts")
        return sh(
            *("ssh", "-F", "none", "-q", "-i", self.key, "-p", self.ports[SSH], *(f"-o{each}" for each in options)),
            *("-oBatchMode=yes", "root@127.0.0.1", command),
            text=True,
        )
