"""Setting a room up from the hall: telling clocks apart, renaming them and renumbering their boards."""

import json

from conftest import BINARY, Hall, free_port, sh, wait_for


def refusal(hall, method, route, body):
    status, _, reply = hall.request(method, f"api/v1/{route}", body)
    return status, json.loads(reply)["error"]


def test_clocks_on_one_host_are_told_apart_and_give_their_version(start, tmp_path):
    clocks = [start(tmp_path / name) for name in "ab"]
    hall = start(tmp_path / "hall", *(word for clock in clocks for word in ("--clock", clock.address)), kind=Hall)
    spares = wait_for("both", lambda: len(spares := hall.ask("hall")["spares"]) == 2 and spares)
    version = sh(BINARY, "--version").split()[1]
    assert {(spare["address"], spare["version"]) for spare in spares} == {(each.address, version) for each in clocks}


def test_an_address_that_has_never_answered_is_named_until_it_does_or_is_removed(start, tmp_path):
    hall = start(tmp_path / "hall", kind=Hall)
    late, wrong = (f"127.0.0.1:{free_port()}" for _ in range(2))
    for address in (late, wrong):
        hall.ask("hall/addresses", {"address": address})
    troubles = wait_for("both", lambda: len(troubles := hall.ask("hall")["troubles"]) == 2 and troubles)
    assert "never answered" in troubles[f"Clock at {wrong}"]
    start(tmp_path / "clock", listen=late)
    wait_for("an answer", lambda: list(hall.ask("hall")["troubles"]) == [f"Clock at {wrong}"])
    hall.ask("hall/addresses", {"address": wrong}, "DELETE")
    wait_for("the trouble to end", lambda: not hall.ask("hall")["troubles"])


def test_a_renumbered_board_keeps_its_names_and_token_but_not_in_a_game_or_onto_another(room, start):
    hall, (first, _) = room(2)
    hall.ask("boards/1/players", {"white": "Heron", "black": "Tern"}, "PUT")
    for number, status, complaint in [(2, 409, "board 2 already"), (0, 400, "from 1 to 9999")]:
        found, error = refusal(hall, "PUT", "boards/1/number", {"number": number})
        assert (found, complaint in error) == (status, True)
    hall.ask("boards/1/number", {"number": 7}, "PUT")
    assert refusal(hall, "PUT", "boards/1/number", {"number": 7})[0] == 404

    hall.kill()
    hall = start(hall.state_dir, "--clock", first.address, kind=Hall)
    hall.until_board(7, white="Heron", stale=False)
    assert [row["board"] for row in hall.ask("boards")] == [2, 7]
    hall.ask("boards/7/command", "start")
    hall.until_board(7, running="white")
    assert refusal(hall, "PUT", "boards/7/number", {"number": 1}) == (409, "board 7's game is unfinished")


def test_a_name_given_by_the_hall_shows_there_and_outlives_a_restart(room, start):
    hall, (clock,) = room(1)
    hall.ask("boards/1/command", "name Brett #1 Köln")
    wait_for("the name", lambda: hall.ask("hall")["boards"][0]["ways"][0]["name"] == "Brett #1 Köln")
    hall.until_board(clock="Brett #1 Köln")
    clock.until_stored()
    clock.kill()
    assert start(clock.state_dir, "--name", "Clock 1").ask("clock")["name"] == "Brett #1 Köln"


def test_a_page_that_still_lists_an_enrolled_clock_cannot_move_it(room):
    hall, (clock,) = room(1)
    enrolment = {"id": f"net:{clock.ask('clock')['id']}", "spare_only": True}
    hall.ask("boards/1/clock", enrolment, "PUT")
    assert refusal(hall, "PUT", "boards/4/clock", enrolment) == (
        409,
        "that clock has been enrolled at board 1 meanwhile",
    )
