"""Pairing a clock over the network, through the hall."""

import json


def test_a_passkey_does_not_go_to_a_clock_that_has_left_the_board(room):
    hall, (first, second) = room(2)
    for command in ("down ok", "tap power", "up ok", "tap ok"):
        first.send(command)
    assert hall.ask("boards/1/pairing", {"by": "network"}) == {"paired": False}
    for board, clock in [(3, first), (1, second)]:
        hall.ask(f"boards/{board}/clock", {"id": f"net:{clock.ask('clock')['id']}"}, "PUT")
    status, _, reply = hall.request("POST", "api/v1/boards/1/pairing", {"passkey": "123456"})
    assert (status, json.loads(reply)["code"]) == (409, "not-pairing")
