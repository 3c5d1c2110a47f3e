"""Prints a Flagfall clock's times whenever they change.

pip install ./clients/python
python examples/follow_clock.py ["Board 1"]
"""

import asyncio
import sys

from flagfall import BluetoothClock, ClockError, format_time


async def follow(name: str | None) -> None:
    async with BluetoothClock(name) as clock:
        async for state in clock.changes():
            times = [format_time(player.shown_ms) for player in (state.white, state.black)]
            print(*times, state.phase if clock.connected else "out of reach", flush=True)


if __name__ == "__main__":
    try:
        asyncio.run(follow(sys.argv[1] if len(sys.argv) > 1 else None))
    except ClockError as error:
        sys.exit(str(error))
