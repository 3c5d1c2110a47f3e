"""Finds the clocks that are in Bluetooth range."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from typing import Any

from bleak import BleakScanner
from bleak.backends.device import BLEDevice

from ._bytes import NAME_PREFIX, SERVICE, decode_advertisement
from ._error import ClockError
from ._state import Advertisement


@dataclass(frozen=True)
class Found:
    name: str
    """Such as "Board 1"."""
    address: str
    advertisement: Advertisement
    device: BLEDevice = field(repr=False)


async def _listen(adapter: str | None) -> AsyncGenerator[Found]:
    options: dict[str, Any] = {"bluez": {"adapter": adapter}} if adapter else {}
    async with BleakScanner(**options) as scanner:
        async for device, heard in scanner.advertisement_data():
            advertisement = decode_advertisement(heard.service_data.get(SERVICE, b""))
            if advertisement and heard.local_name and heard.local_name.startswith(NAME_PREFIX):
                yield Found(heard.local_name.removeprefix(NAME_PREFIX), device.address, advertisement, device)


async def scan(seconds: float = 5, *, adapter: str | None = None) -> list[Found]:
    """Every clock that is heard in that time. On Linux, `adapter` is such as "hci1"."""
    clocks = {}
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds), aclosing(_listen(adapter)) as heard:
            async for found in heard:
                clocks[found.address] = found
    return sorted(clocks.values(), key=lambda found: found.name)


async def find(name: str | None = None, seconds: float = 15, *, adapter: str | None = None) -> Found:
    """The clock with that name or address or, with none given, the first that is heard."""
    wanted = name and name.removeprefix(NAME_PREFIX).casefold()
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds), aclosing(_listen(adapter)) as heard:
            async for found in heard:
                if wanted in (None, found.name.casefold(), found.address.casefold()):
                    return found
    raise ClockError("unreachable", f"no clock named {name!r} is in range" if name else "no clock is in range")
