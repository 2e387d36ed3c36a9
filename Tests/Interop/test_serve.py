"""`tessera serve`, with pcscd and with clients that break the protocol."""

import contextlib
import os
import socket
import struct
import subprocess
import tempfile
from pathlib import Path

import pytest
from conftest import TESSERA, Reader, eventually

SELECT = bytes.fromhex("00A4040005A000000308")
ATR = bytes.fromhex("3B858001534553494D45")


@pytest.fixture
def folder():
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        yield Path(name)


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def serve(folder):
    """It saves the entry that `serve` prints."""
    with running(
        TESSERA, "serve", "--load", "badge", "--socket", "card", cwd=folder, stdout=subprocess.PIPE
    ) as process:
        (folder / "conf").mkdir(exist_ok=True)
        (folder / "conf/tessera").write_bytes(b"".join(process.stdout.readline() for _ in range(3)))
        yield process


@contextlib.contextmanager
def pcscd(folder):
    """It stands in for the system's, with our entry as its whole configuration, and a /run of its own."""
    with socket.socket(socket.AF_UNIX) as listener:
        (folder / "pcscd").unlink(missing_ok=True)
        listener.bind(str(folder / "pcscd"))
        listener.listen()
        script = 'mount -t tmpfs tmpfs /run; LISTEN_FDS=1 LISTEN_PID=$$ exec /usr/sbin/pcscd -f -c "$0" 3<&0 </dev/null'
        with running("unshare", "--map-root-user", "--mount", "sh", "-c", script, folder / "conf", stdin=listener):
            yield Reader(folder / "pcscd", folder)


def has_badge(reader):
    return "SW1=0x90" in reader.attempt(f"opensc-tool -r 0 -c default -s {SELECT.hex()}").stdout


def test_the_card_survives_pcscd_restarting_and_pcscd_the_card(folder):
    with serve(folder) as server:
        with pcscd(folder) as reader:
            eventually(lambda: has_badge(reader))
            assert "SW2=0xC2" in reader.run(f"opensc-tool -c default -s {SELECT.hex()} -s 0020008008313131313131FFFF")
        with pcscd(folder) as reader:
            eventually(lambda: has_badge(reader))
            assert "SW2=0xC2" in reader.run(f"opensc-tool -c default -s {SELECT.hex()} -s 00200080")
            server.terminate()
            assert server.wait(30) == 0 and not (folder / "card").exists()
            assert not has_badge(reader)
            with serve(folder):
                eventually(lambda: has_badge(reader))


def connect(folder):
    client = socket.socket(socket.AF_UNIX)
    client.connect(str(folder / "card"))
    client.settimeout(30)
    return client


def answer(client, form=">I"):
    def exactly(count):
        return b"".join(client.recv(1) for _ in range(count))

    return exactly(*struct.unpack(form, exactly(struct.calcsize(form))))


def frame(payload, form=">I"):
    return struct.pack(form, len(payload)) + payload


def test_broken_frames_and_vanished_clients_disturb_nobody(folder):
    with serve(folder), connect(folder) as good, contextlib.ExitStack() as others:
        good.sendall(frame(b"\1") + frame(b"\3" + SELECT))
        assert answer(good) == ATR and answer(good).endswith(b"\x90\0")
        for broken in (b"\xff\xff\xff\xff", frame(b""), frame(b"\x09")):
            with connect(folder) as client:
                client.sendall(broken)
                assert client.recv(1) == b""
        with connect(folder) as vanishing:
            vanishing.sendall(frame(b"\3" + SELECT)[:7])
        deaf = others.enter_context(connect(folder))
        deaf.setblocking(False)
        with contextlib.suppress(BlockingIOError):
            for _ in range(100_000):
                deaf.send(frame(b"\2") * 100)
        for _ in range(40):
            others.enter_context(connect(folder)).sendall(b"\0")
        for byte in frame(b"\2") + frame(b"\3" + bytes.fromhex("00200080")):
            good.sendall(bytes([byte]))
        assert [answer(good), answer(good)] == [b"\1", b"\x63\xc3"]


def test_a_dead_servers_socket_is_replaced_and_a_live_one_or_a_file_is_not(folder):
    def refusal(path):
        return subprocess.run([TESSERA, "serve", "--socket", path], capture_output=True, text=True, timeout=30).stderr

    with serve(folder) as server:
        assert "in use" in refusal(folder / "card") and "is not a socket" in refusal(folder / "conf/tessera")
        server.kill()
    with serve(folder), connect(folder) as client:
        client.sendall(frame(b"\1"))
        assert answer(client) == ATR


def test_vpcd_framing_survives_polling_and_a_restart():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        with running(TESSERA, "serve", "--load", "badge", "--vpcd", f"127.0.0.1:{listener.getsockname()[1]}"):
            for _ in range(2):
                with listener.accept()[0] as driver:
                    requests = [b"\1", b"\4", SELECT, *[b"\4"] * 50, bytes.fromhex("00200080"), b"\x60", b"", b"\0"]
                    driver.sendall(b"".join(frame(request, ">H") for request in requests))
                    answers = [answer(driver, ">H") for _ in range(55)]
                    assert answers.count(ATR) == 51 and answers[-3:] == [b"\x63\xc3", b"\x67\0", b"\x67\0"]


def test_debians_vpcd_reaches_the_card(folder):
    """That driver listens on every interface, so it is unpacked, not installed, and runs with only a loopback."""
    get = "apt-get download -qq vsmartcard-vpcd"
    subprocess.run(
        f"{{ {get} || {{ apt-get update -qq && {get}; }} }} && dpkg-deb -x *.deb package",
        shell=True,
        cwd=folder,
        check=True,
    )
    (folder / "conf").mkdir()
    driver = next(folder.glob("package/**/libifdvpcd.so"))
    (folder / "conf/vpcd").write_text(f'FRIENDLYNAME "vpcd"\nDEVICENAME /dev/null:35963\nLIBPATH {driver}\n')
    script = f"""
        ip link set lo up; mount -t tmpfs tmpfs /run; mkdir /run/pcscd
        {TESSERA} serve --load badge --vpcd 127.0.0.1:35963 &
        /usr/sbin/pcscd -f -c {folder}/conf &
        for attempt in $(seq 200); do opensc-tool -r 0 -c default -s {SELECT.hex()} && exit; sleep 0.1; done
    """
    command = ["unshare", "--map-root-user", "--net", "--mount", "--pid", "--fork", "--kill-child", "sh", "-c", script]
    environment = {name: value for name, value in os.environ.items() if name != "PCSCLITE_CSOCK_NAME"}
    assert "SW1=0x90" in subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60).stdout
