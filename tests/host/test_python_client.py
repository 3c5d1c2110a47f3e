"""The Python client, against a clock on the network. The rig has its Bluetooth."""

import asyncio
import contextlib
import re
import subprocess
import sys
from pathlib import Path

import pytest
from flagfall import ClockError, NetworkClock, _network

from conftest import free_port


@pytest.fixture
def server(start, tmp_path):
    return start(tmp_path, "--control", "5m", listen=f"127.0.0.1:{free_port()}")


def run(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, 60))


@contextlib.asynccontextmanager
async def proxy(server, fates):
    """Each command meets the next fate: "deaf" loses its reply, and a list keeps the request and sends nothing."""

    async def copy(reader, writer):
        with contextlib.suppress(OSError), contextlib.closing(writer):
            while part := await reader.read(4096):
                writer.write(part)

    async def serve(reader, writer):
        request = await reader.readuntil(b"\r\n\r\n")
        fate = fates.pop(0) if request.startswith(b"POST") and fates else None
        if fate is not None:
            request += await reader.readexactly(int(re.search(rb"Content-Length: (\d+)", request)[1]))
        if isinstance(fate, list):
            fate.append(request)
            return writer.close()
        back, onward = await asyncio.open_connection(*server.address.split(":"))
        onward.write(request)
        if fate == "deaf":
            await back.read(1)
            return writer.close(), onward.close()
        await asyncio.gather(copy(reader, onward), copy(back, writer))

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as listener:
        yield f"127.0.0.1:{listener.sockets[0].getsockname()[1]}"


def test_it_follows_counts_down_reads_the_history_and_reconnects(server, start):
    async def follow():
        async with NetworkClock(server.address, token=f"{server.token}\n") as clock:
            for text in ("control 3+2", "start", "press white"):
                after = await clock.command(text)
            assert (after.turn, after.white.extras["illegal_moves"], after.extras["pace"]) == ("black", 0, "blitz")
            while clock.state.black.remaining_ms > after.black.remaining_ms - 50:
                await asyncio.sleep(0.01)
            assert [(press.color, press.remaining_ms) for press in await clock.history()] == [
                ("white", after.white.remaining_ms)
            ]
            changes = clock.changes()
            server.kill()
            while clock.connected:
                await anext(changes)
            frozen = clock.state
            await asyncio.to_thread(start, server.state_dir, listen=server.address)
            assert clock.connected or clock.state == frozen
            while not clock.connected:
                await anext(changes)
            assert (await clock.command("result 1-0")).result == "1-0"

    run(follow())


def test_a_refusal_has_its_code(server):
    async def code(token, text, **options):
        async with NetworkClock(server.url, token=token) as clock:
            with pytest.raises(ClockError) as raised:
                await clock.command(text, **options)
            return raised.value.code

    assert run(code("a guess", "start")) == "unauthorized"
    assert run(code(None, "start")) == "unauthorized"
    assert run(code(server.token, "start", seq=999)) == "changed"
    assert run(code(server.token, "pause")) == "not-running"
    assert run(code(server.token, "jump")) == "malformed"
    assert run(code(server.token, "start", game=server.ask("state")["game"] % 999 + 1)) == "other-game"


def test_a_command_is_applied_once_or_withdrawn(server, monkeypatch):
    async def command():
        held, fates = [], ["deaf", "deaf"]
        async with proxy(server, fates) as address, NetworkClock(address, token=server.token) as clock:
            assert ((await clock.command("add white 1m")).white.remaining_ms, fates) == (360_000, [])
            fates.append(held)
            monkeypatch.setattr(_network, "WITHDRAW_AFTER", _network.PAUSE)
            with pytest.raises(ClockError) as raised:
                await clock.command("add white 1m")
            reader, writer = await asyncio.open_connection(*server.address.split(":"))
            writer.write(held[0])
            assert (raised.value.code, await reader.readline()) == ("withdrawn", b"HTTP/1.1 409 Conflict\r\n")

    run(command())
    assert server.ask("state")["white"]["remaining_ms"] == 360_000


def test_the_readmes_example_runs(server):
    readme = (Path(__file__).parents[2] / "clients/python/README.md").read_text()
    example = re.search(r"```python\n(.+?)```", readme, re.DOTALL)[1]
    example = example.replace("flagfall-board-1.local", server.address).replace("THE TOKEN", server.token)
    with subprocess.Popen([sys.executable, "-uc", example], stdout=subprocess.PIPE, text=True) as program:
        try:
            assert program.stdout.readline().split() == ["7:00", "5:00", "ready"]
        finally:
            program.kill()
