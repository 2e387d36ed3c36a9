"""Run with: tessera pcsc --load transit --contactless -- pytest"""

import json
import os
import socket

import pytest
from gate import Gate

COMMIT = "90C7"
PURSE = dict(aid="D2760000850100", arguments=[0x7E55E7, 1])


@pytest.fixture
def control():
    """Sends one request to Tessera's control socket. Each test gets the card as it was."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(os.environ["TESSERA_CONTROL"])
        lines = connection.makefile("rw")

        def request(verb, **fields):
            print(json.dumps({"version": 1, "verb": verb, **fields}), file=lines, flush=True)
            answer = json.loads(lines.readline())
            assert answer["ok"], answer["error"]["message"]
            return answer.get("value")

        request("snapshot")
        yield request
        for verb in ("clear", "present", "restore"):
            request(verb)


def balance(control):
    return control("call", hook="balance", **PURSE)


def test_each_ride_costs_one_fare_until_the_purse_is_empty(control):
    control("call", hook="set_balance", aid=PURSE["aid"], arguments=[*PURSE["arguments"], 600])
    gate = Gate(number=7, fare=275)
    assert [gate.tap() for _ in range(3)] == ["open", "open", "no funds"]
    assert balance(control) == 50


@pytest.mark.parametrize(
    "fault, is_charged_at_first",
    [
        ("remove card", False),
        ("lose reply", True),
        ("corrupt reply", True),
        ("cut after write 1", False),
        ("cut before write 3", False),
        ("cut after write 3", True),
    ],
)
def test_a_rider_whose_commit_goes_wrong_is_charged_exactly_once(control, fault, is_charged_at_first):
    gate = Gate(number=7, fare=275)
    control("inject", fault=fault, on=COMMIT)
    assert gate.tap() == "tap again"
    assert balance(control) == (1725 if is_charged_at_first else 2000)

    control("present")
    assert gate.tap() == "open"
    assert balance(control) == 1725


def test_a_gate_that_forgets_a_lost_reply_charges_twice(control):
    control("inject", fault="lose reply", on=COMMIT)
    assert [Gate(number=7, fare=275).tap() for _ in range(2)] == ["tap again", "open"]
    assert balance(control) == 1450
