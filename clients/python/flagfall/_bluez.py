"""Pairing on Linux, where a program must bring its own agent to give the passkey. bleak has none."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from dbus_fast import BusType, Message, MessageType
from dbus_fast.aio import MessageBus

from ._error import ClockError

AGENT = "/org/flagfall/agent"
HOW = "Between games, hold ok and tap power on the clock, then tap ok, and try again within a minute"


async def pair(device_path: str, passkey: Callable[[], Awaitable[str]]) -> None:
    bus = await MessageBus(bus_type=BusType.SYSTEM).connect()
    asked: list[asyncio.Task[None]] = []

    async def call(path: str, interface: str, member: str, signature: str = "", *body: Any) -> Message:
        reply = await bus.call(Message("org.bluez", path, interface, member, signature=signature, body=list(body)))
        if reply is None or reply.message_type == MessageType.ERROR:
            raise ClockError("not-pairing", f"cannot pair ({reply and reply.error_name}). {HOW}")
        return reply

    def refusal(request: Message) -> Message:
        return Message.new_error(request, "org.bluez.Error.Rejected", "no passkey was given")

    async def give_passkey(request: Message) -> None:
        reply = refusal(request)
        try:
            digits = "".join((await passkey()).split())
            if len(digits) == 6 and digits.isdecimal():
                reply = Message.new_method_return(request, "u", [int(digits)])
        finally:
            bus.send(reply)

    def answer(request: Message) -> Message | bool:
        if request.message_type != MessageType.METHOD_CALL or request.path != AGENT:
            return False
        if request.member != "RequestPasskey":
            return refusal(request)
        asked.append(asyncio.create_task(give_passkey(request)))
        return True

    try:
        paired = await call(device_path, "org.freedesktop.DBus.Properties", "Get", "ss", "org.bluez.Device1", "Paired")
        if paired.body[0].value:
            return
        bus.add_message_handler(answer)
        # BlueZ asks the agent of whoever calls Pair, so the system's own is left alone.
        await call("/org/bluez", "org.bluez.AgentManager1", "RegisterAgent", "os", AGENT, "KeyboardOnly")
        try:
            await call(device_path, "org.bluez.Device1", "Pair")
        except ClockError as error:
            if asked and asked[-1].done():
                asked[-1].result()
                raise ClockError("wrong-passkey", "those are not the six digits on the clock") from error
            raise
        await call(device_path, "org.bluez.Device1", "Disconnect")
    finally:
        for task in asked:
            task.cancel()
        bus.disconnect()
