"""The control socket, beside a real pcscd and beside the frames of both drivers."""

import json
import os
import socket
import stat
import subprocess
import time
from pathlib import Path

import pytest
from conftest import TESSERA, eventually
from test_serve import ATR, SELECT, answer, connect, folder, frame, running, serve  # noqa: F401


class Control:
    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(30)
        self.socket.connect(str(path))
        self.lines = self.socket.makefile("rb")

    def raw(self, line):
        self.socket.sendall(line + b"\n")
        return json.loads(self.lines.readline())

    def __call__(self, verb, **fields):
        reply = self.raw(json.dumps({"version": 1, "verb": verb, **fields}).encode())
        assert reply["ok"] and reply["version"] == 1, reply
        return reply


def test_pcscd_has_seen_a_removal_or_a_return_when_the_answer_comes(reader):
    clients = reader("--load", "badge")
    path = Path(clients.environment["PCSCLITE_CSOCK_NAME"]).parent / "control"
    control = Control(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    control("remove")
    assert "not present" in clients.attempt("opensc-tool -r 0 --atr").stdout
    control("present")
    control("snapshot", name=None)
    control("inject", fault="force status 6A81", on="00A4")
    output = clients.run(f"opensc-tool -c default -s {SELECT.hex()} -s {SELECT.hex()}")
    assert output.index("SW2=0x81") < output.index("SW1=0x90")


def test_a_field_is_set_for_a_client_in_another_process(reader, prefix):
    clients = reader("--load", prefix / "share/tessera/purse.cap")
    control = Control(Path(clients.environment["PCSCLITE_CSOCK_NAME"]).parent / "control")
    control("set field", aid="F00000003001", name="balance", value=0x4142)
    assert control("field", aid="F00000003001", name="balance")["value"] == 0x4142
    assert "41 42 00 00" in clients.run("opensc-tool -c default -s 00A4040006F00000003001 -s 80CA000004")


@pytest.mark.parametrize(
    "line, cause",
    [
        (b"remove", "expected a value"),
        (b"\xff\x00{", "request:1"),
        (b"[]", "expected an object"),
        (b'{"verb": "remove"}', '"version" is missing'),
        (b'{"version": 2, "verb": "remove"}', "speaks version 1"),
        (b'{"version": 1, "verb": "remov"}', 'did you mean "remove"'),
        (b'{"version": 1, "verb": "remove", "on": "00"}', "unknown key"),
        (b'{"version": 1, "verb": "inject", "fault": "lose reply", "on": "0"}', "half a byte"),
        (b'{"version": 1, "verb": "inject", "fault": "cut after write 0"}', "no write 0"),
        (b'{"version": 1, "verb": "inject", "fault": "explode"}', "is no fault"),
        (b'{"version": 1, "verb": "restore"}', "no snapshot"),
        (b'{"version": 1, "verb": "call", "aid": "A000000308000010000100", "hook": "x"}', "has no hook"),
        pytest.param(b"[" * 100, "nested more than 32", id="deep"),
        pytest.param(b'{"version": 1, "verb": "remove"}' + b" " * 300_000, "at most 262144 bytes", id="long"),
    ],
)
def test_a_malformed_request_gets_an_error_and_disturbs_nothing(folder, line, cause):  # noqa: F811
    with serve(folder), connect(folder) as driver:
        control = Control(folder / "card.control")
        driver.sendall(frame(b"\3" + SELECT))
        answer(driver)
        reply = control.raw(line)
        assert reply["ok"] is False and reply["error"]["code"] == "invalidInput" and cause in reply["error"]["message"]
        assert control("status") == {"version": 1, "ok": True, "isPresent": True, "pendingFaults": []}
        driver.sendall(frame(b"\3" + bytes.fromhex("00200080")))
        assert answer(driver) == b"\x63\xc3"
    assert not (folder / "card.control").exists()


def test_a_delayed_reply_holds_up_nobody_else(folder):  # noqa: F811
    with serve(folder), connect(folder) as driver, connect(folder) as patient:
        control = Control(folder / "card.control")
        for delay, command in ((3_600_000, b"\0\1\0\0"), (300, SELECT)):
            control("inject", fault=f"delay reply {delay} ms", on=command[:2].hex())
        patient.sendall(frame(b"\3\0\1\0\0"))
        start = time.monotonic()
        driver.sendall(frame(b"\3" + SELECT))
        assert answer(driver).endswith(b"\x90\0") and time.monotonic() - start >= 0.3
        assert control("status")["pendingFaults"] == [] and control("reset")["value"] == ATR.hex().upper()


def test_vpcd_loses_its_connection_with_the_card_and_gets_another(folder):  # noqa: F811
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        words = [TESSERA, "serve", "--vpcd", f"127.0.0.1:{listener.getsockname()[1]}"]
        with running(*words, env={**os.environ, "TESSERA_CONTROL": str(folder / "mine")}, stderr=subprocess.DEVNULL):
            with listener.accept()[0] as driver:
                control = Control(eventually(lambda: (folder / "mine").exists() and folder / "mine"))
                control("remove")
                assert driver.recv(1) == b""
            control("present")
            with listener.accept()[0] as driver:
                driver.sendall(frame(b"\4", ">H"))
                assert answer(driver, ">H") == ATR
