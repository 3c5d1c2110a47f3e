"""The air around the guest: its controller, and centrals on Bumble, a stack that shares no code with ours."""

import asyncio
import itertools
import threading

from bumble import core, hci
from bumble.controller import Controller
from bumble.device import Device, Peer
from bumble.host import Host
from bumble.link import LocalLink
from bumble.transport import open_transport
from bumble.transport.common import AsyncPipeSink

from machine import PATIENCE

CLOCK_ADDRESS = "B8:27:EB:00:C1:0C"


class Air(LocalLink):
    def send_acl_data(self, sender_controller, destination_address, transport, data):
        # Bumble gives the random address as the source even where the connection uses the public one.
        source = sender_controller.le_connections[destination_address].self_address
        if receiver := self.find_le_controller(destination_address):
            asyncio.get_running_loop().call_soon(receiver.on_link_acl_data, source, transport, data)


class PiController(Controller):
    """Legacy advertising only, as on a Raspberry Pi."""

    le_features = Controller.le_features & ~(
        hci.LeFeatureMask.LE_EXTENDED_ADVERTISING | hci.LeFeatureMask.LE_PERIODIC_ADVERTISING
    )

    def send_hci_packet(self, packet):
        # Bumble repeats the advertising data where the scan response belongs.
        if isinstance(packet, hci.HCI_LE_Advertising_Report_Event):
            for report in packet.reports:
                if report.event_type == packet.EventType.SCAN_RSP:
                    report.data = self.link.find_le_controller(report.address).le_legacy_advertiser.scan_response_data
            packet = hci.HCI_LE_Advertising_Report_Event(packet.reports)
        super().send_hci_packet(packet)


class Radio:
    """Runs Bumble on a thread of its own, so that tests can be plain functions."""

    def __init__(self, socket_path):
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        self.air = Air()
        self.numbers = itertools.count(1)
        self.run(self._serve_guest(socket_path))

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(asyncio.wait_for(coroutine, PATIENCE), self.loop).result()

    async def _serve_guest(self, socket_path):
        self.transport = await open_transport(f"unix-server:{socket_path}")
        self.guest = PiController("guest", self.transport.source, self.transport.sink, self.air, CLOCK_ADDRESS)

    async def new_device(self):
        controller = PiController("central", link=self.air)
        address = hci.Address(f"F0:00:00:00:00:{next(self.numbers):02X}")
        device = Device(address=address, host=Host(controller, AsyncPipeSink(controller)))
        await device.power_on()
        return device


class Central:
    """A tablet: finds the clock by its name, connects and discovers its services."""

    def __init__(self, radio, mtu):
        self.radio = radio
        radio.run(self._connect(mtu))

    async def _connect(self, mtu):
        device = await self.radio.new_device()
        # bluetoothd starts the MTU exchange, so it is this side's server that sets the limit.
        device.gatt_server.max_mtu = mtu
        heard = asyncio.Queue()
        device.on("advertisement", heard.put_nowait)
        await device.start_scanning(active=True)
        self.name = ""
        while not self.name.startswith("Flagfall "):
            advertisement = await heard.get()
            self.name = advertisement.data.get(core.AdvertisingData.COMPLETE_LOCAL_NAME) or ""
        await device.stop_scanning()
        self.connection = await device.connect(advertisement.address)
        self.peer = Peer(self.connection)
        for service in await self.peer.discover_services():
            await service.discover_characteristics()

    @property
    def mtu(self):
        return self.connection.att_mtu

    def _characteristic(self, uuid):
        (characteristic,) = self.peer.get_characteristics_by_uuid(core.UUID(uuid))
        return characteristic

    def read(self, uuid):
        return bytes(self.radio.run(self._characteristic(uuid).read_value()))

    def subscribe(self, uuid):
        """Returns a list that grows with each notification."""
        received = []
        self.radio.run(self._characteristic(uuid).subscribe(lambda value: received.append(bytes(value))))
        return received

    def disconnect(self):
        if self.connection.handle in self.connection.device.connections:
            self.radio.run(self.connection.disconnect())
