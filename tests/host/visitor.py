"""Runs in another network namespace, as a laptop in the hall would."""

import json
import queue
import socket
import sys

from zeroconf import AddressResolverIPv4, ServiceBrowser, Zeroconf

SERVICE = "_flagfall._tcp.local."


def browse(own_address):
    """Prints each clock that is announced, and then each that says goodbye."""
    changes, zeroconf = queue.Queue(), Zeroconf(interfaces=[own_address])
    ServiceBrowser(zeroconf, SERVICE, [lambda name, state_change, **_: changes.put((name, state_change.name))])
    while True:
        name, change = changes.get(timeout=60)
        if change == "Added":
            info = zeroconf.get_service_info(SERVICE, name, timeout=20_000)
            print(json.dumps([name, info.parsed_addresses(), info.port, info.decoded_properties["name"]]), flush=True)
        elif change == "Removed":
            print(json.dumps([name]), flush=True)


def resolve(own_address, host):
    """Prints the addresses of a host name."""
    resolver = AddressResolverIPv4(host)
    resolver.request(Zeroconf(interfaces=[own_address]), 60_000)
    print(json.dumps(resolver.parsed_addresses()))


def crowd(host, port):
    """Prints how many of 80 connections, all kept open, are answered."""
    connections, answered = [], 0
    for _ in range(80):
        connections.append(socket.create_connection((host, int(port)), timeout=30))
        try:
            connections[-1].sendall(b"GET /api/v1/state HTTP/1.1\r\nHost: clock\r\n\r\n")
            answered += connections[-1].recv(4096).startswith(b"HTTP/1.1 200")
        except ConnectionError:
            continue
    print(answered)


{"browse": browse, "crowd": crowd, "resolve": resolve}[sys.argv[1]](*sys.argv[2:])
