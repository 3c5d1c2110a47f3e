"""The guest's Bluetooth controllers, and centrals on Bumble, a stack that shares no code with ours."""

import asyncio
import itertools
import struct
import threading

from bumble import core, hci, ll
from bumble.controller import Controller
from bumble.device import Device, Peer
from bumble.host import Host
from bumble.keys import MemoryKeyStore
from bumble.link import LocalLink
from bumble.pairing import PairingConfig, PairingDelegate
from bumble.transport import open_transport
from bumble.transport.common import AsyncPipeSink

from machine import PATIENCE
from protocol import COMMAND, SERVICE, decode_reply, writes

CLOCK_ADDRESS = "B8:27:EB:00:C1:0C"
SECOND_ADDRESS = "B8:27:EB:00:00:02"


class RadioLink(LocalLink):
    def send_acl_data(self, sender_controller, destination_address, transport, data):
        # Bumble gives the random address as the source even where the connection uses the public one.
        source = sender_controller.le_connections[destination_address].self_address
        if receiver := self.find_le_controller(destination_address):
            asyncio.get_running_loop().call_soon(receiver.on_link_acl_data, source, transport, data)


class PiController(Controller):
    """Legacy advertising only, as on a Raspberry Pi."""

    le_features = Controller.le_features & ~(
        hci.LeFeatureMask.LE_EXTENDED_ADVERTISING
        | hci.LeFeatureMask.LE_PERIODIC_ADVERTISING
        # With this the kernel awaits a kind of "connection complete" that Bumble never sends.
        | hci.LeFeatureMask.LL_PRIVACY
    )

    def on_hci_reset_command(self, command):
        # Bumble's reset leaves links and advertising as they were.
        for connection in self.le_connections.values():
            connection.send_ll_control_pdu(ll.TerminateInd(hci.HCI_ErrorCode.CONNECTION_TIMEOUT_ERROR))
        self.le_connections.clear()
        self.le_legacy_advertiser.stop()
        self.pending_le_connection, self.le_scan_enable = None, False
        return super().on_hci_reset_command(command)

    def send_hci_packet(self, packet):
        # Bumble repeats the advertising data where the scan response belongs.
        if isinstance(packet, hci.HCI_LE_Advertising_Report_Event):
            for report in packet.reports:
                if report.event_type == packet.EventType.SCAN_RSP:
                    report.data = self.link.find_le_controller(report.address).le_legacy_advertiser.scan_response_data
            packet = hci.HCI_LE_Advertising_Report_Event(packet.reports)
        super().send_hci_packet(packet)


class GuestController(PiController):
    """It has Classic Bluetooth too, as a Pi's does, and can be given the faults of real adapters."""

    lmp_features = Controller.lmp_features & ~hci.LmpFeatureMask.BR_EDR_NOT_SUPPORTED
    # What Linux asks of any Classic controller and Bumble lacks, with what follows the status in each answer.
    ANSWERS = {
        hci.HCI_READ_VOICE_SETTING_COMMAND: b"\x60\x00",
        hci.HCI_READ_NUMBER_OF_SUPPORTED_IAC_COMMAND: b"\x01",
        hci.HCI_READ_CURRENT_IAC_LAP_COMMAND: b"\x01\x33\x8b\x9e",
        hci.HCI_SET_EVENT_FILTER_COMMAND: b"",
        hci.HCI_WRITE_CONNECTION_ACCEPT_TIMEOUT_COMMAND: b"",
        hci.HCI_WRITE_CURRENT_IAC_LAP_COMMAND: b"",
        hci.HCI_WRITE_PAGE_SCAN_ACTIVITY_COMMAND: b"",
        hci.HCI_WRITE_PAGE_SCAN_TYPE_COMMAND: b"",
    }
    filters_by_address = False
    refuses_advertising = False
    reported = frozenset()

    def on_hci_command_packet(self, command):
        if self.refuses_advertising and command.op_code == hci.HCI_LE_SET_ADVERTISING_DATA_COMMAND:
            self._answer(command, bytes([hci.HCI_ErrorCode.INVALID_COMMAND_PARAMETERS_ERROR]))
        elif command.op_code in self.ANSWERS:
            self._answer(command, b"\0" + self.ANSWERS[command.op_code])
        else:
            super().on_hci_command_packet(command)

    def _answer(self, command, parameters):
        header = struct.pack(
            "<BBBBH", hci.HCI_EVENT_PACKET, hci.HCI_COMMAND_COMPLETE_EVENT, len(parameters) + 3, 1, command.op_code
        )
        self.send_hci_packet(header + parameters)

    def on_hci_le_set_scan_enable_command(self, command):
        self.reported = frozenset()
        return super().on_hci_le_set_scan_enable_command(command)

    def send_hci_packet(self, packet):
        if (
            isinstance(packet, hci.HCI_LE_Advertising_Report_Event)
            and self.filters_by_address
            and self.filter_duplicates
        ):
            (report,) = packet.reports
            if (report.address, report.event_type) in self.reported:
                return
            self.reported |= {(report.address, report.event_type)}
        super().send_hci_packet(packet)


class Radio:
    """Runs Bumble on a thread of its own, so that tests can be plain functions."""

    def __init__(self, scratch):
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        self.link = RadioLink()
        self.numbers = itertools.count(1)
        self.guest = self.run(self._serve_guest(scratch / "hci", CLOCK_ADDRESS))
        self.second = self.run(self._serve_guest(scratch / "hci2", SECOND_ADDRESS))

    def run(self, coroutine):
        async def patiently():
            try:
                async with asyncio.timeout(PATIENCE):
                    return await coroutine
            except TimeoutError as timeout:
                raise AssertionError("gave up waiting for Bumble") from timeout

        return asyncio.run_coroutine_threadsafe(patiently(), self.loop).result()

    async def _serve_guest(self, socket_path, address):
        transport = await open_transport(f"unix-server:{socket_path}")
        return GuestController("guest", transport.source, transport.sink, self.link, address)

    def silence_guest(self):
        """The controller stops advertising, and tells nobody."""
        self.loop.call_soon_threadsafe(self.guest.le_legacy_advertiser.stop)

    def listen(self):
        """Returns a list that grows with the service data of each advertisement, and a function to stop."""
        heard = []

        def hear(advertisement):
            if found := advertisement.data.get(core.AdvertisingData.SERVICE_DATA_128_BIT_UUID):
                heard.extend([found[1]] if found[0] == core.UUID(SERVICE) else [])

        device = self.run(self.new_device())
        device.on("advertisement", hear)
        self.run(device.start_scanning(active=False))
        return heard, lambda: self.run(device.stop_scanning())

    async def new_device(self):
        controller = PiController("central", link=self.link)
        address = hci.Address(f"F0:00:00:00:00:{next(self.numbers):02X}")
        device = Device(address=address, host=Host(controller, AsyncPipeSink(controller)))
        await device.power_on()
        return device


class Keyboard(PairingDelegate):
    def __init__(self, passkey):
        super().__init__(self.KEYBOARD_INPUT_ONLY if passkey else self.NO_OUTPUT_NO_INPUT)
        self.passkey = passkey

    async def get_number(self):
        return await asyncio.to_thread(self.passkey)


class Central:
    """A tablet: finds the clock by its name, connects and discovers its services."""

    def __init__(self, radio, mtu):
        self.radio = radio
        self.device = radio.run(radio.new_device())
        self.device.keystore = MemoryKeyStore()
        # bluetoothd starts the MTU exchange, so it is this side's server that sets the limit.
        self.device.gatt_server.max_mtu = mtu
        self.connect()

    def connect(self, bonded=False):
        self.radio.run(self._connect(self.device, bonded))

    def pair(self, passkey):
        """`passkey` is a function that reads it, or None for "just works"."""
        identity = PairingConfig.AddressType.RANDOM
        config = PairingConfig(mitm=bool(passkey), delegate=Keyboard(passkey), identity_address_type=identity)
        self.device.pairing_config_factory = lambda _: config
        self.radio.run(self.connection.pair())

    def write(self, value):
        self.radio.run(self._characteristic(COMMAND).write_value(value, with_response=True))

    def command(self, text, request, game=0):
        """Returns the reply's status and reason."""
        for value in writes(request, game, text):
            self.write(value)
        return decode_reply(request, self.read(COMMAND))

    async def _connect(self, device, bonded):
        heard = asyncio.Queue()
        device.on("advertisement", heard.put_nowait)
        await device.start_scanning(active=True)
        self.name = ""
        while not self.name.startswith("Flagfall "):
            advertisement = await heard.get()
            self.name = advertisement.data.get(core.AdvertisingData.COMPLETE_LOCAL_NAME) or ""
        await device.stop_scanning()
        device.remove_listener("advertisement", heard.put_nowait)
        self.connection = await device.connect(advertisement.address)
        # BlueZ answers a bonded client nothing until the link is encrypted.
        if bonded:
            await self.connection.encrypt()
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

    @property
    def is_connected(self):
        return self.connection in self.device.connections.values()

    def disconnect(self):
        if self.is_connected:
            self.radio.run(self.connection.disconnect())
