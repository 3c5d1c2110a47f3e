"""Uses the Python client as its README says, and prints a line of JSON for each step."""

import asyncio
import json
import logging
from pathlib import Path

from flagfall import BluetoothClock, ClockError, scan


def say(**found: object) -> None:
    print(json.dumps(found), flush=True)


async def wait_for_file(name: str) -> str:
    path = Path("/run", name)
    while not (path.exists() and path.read_text()):
        await asyncio.sleep(0.2)
    return path.read_text()


async def code_of(clock: BluetoothClock, text: str) -> str | None:
    try:
        await clock.command(text)
    except ClockError as error:
        return error.code
    return None


async def main() -> None:
    say(loaded=True)
    while not (heard := await scan(2, adapter="hci1")):
        pass
    say(heard=[(found.name, found.advertisement.white_ms) for found in heard])
    async with BluetoothClock("Board 1", adapter="hci1") as clock:
        say(control=clock.state.control, unpaired=await code_of(clock, "start"))

    await wait_for_file("pairing-is-open")
    clock = BluetoothClock("Board 1", adapter="hci1")
    await clock.pair(lambda: wait_for_file("passkey"))
    async with clock:
        say(black_ms=(await clock.command("add black -30s")).black.remaining_ms, pause=await code_of(clock, "pause"))
        async for state in clock.changes():
            if state.phase == "paused":
                break
        say(presses=[vars(press) for press in await clock.history()])
        async for state in clock.changes():
            if clock.connected and state.control == "7m":
                break
        say(white_ms=(await clock.command("add white 1m")).white.remaining_ms)


logging.basicConfig(level=logging.INFO)
asyncio.run(main())
