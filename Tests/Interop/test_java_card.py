"""CAP files in a PC/SC reader."""

import socket
import subprocess

import pytest
from conftest import ROOT, TESSERA, output


def test_opensc_pays_with_the_purse(reader, tmp_path):
    settings = [f"BUILD={tmp_path}", f"TESSERA_PROGRAM={TESSERA}"]
    subprocess.run(["make", "-C", ROOT / "Examples/JavaPurse", *settings], check=True)
    purse = reader("--load", tmp_path / "purse.cap")
    said = purse.run("opensc-tool -c default -s 00A4040006F00000003001 -s 8001000002000504")
    assert "00 5F 00 01" in said


@pytest.fixture
def failing(tmp_path):
    """An applet that divides by zero on its line 4."""
    (tmp_path / "A.java").write_text("""package a; import javacard.framework.*;
        public class A extends Applet { short zero;
        public static void install(byte[] b, short o, byte l) { new A().register(); }
        public void process(APDU apdu) { if (!selectingApplet()) zero /= zero; } }""")
    output(TESSERA, "api", "api.jar", cwd=tmp_path)
    output("javac", "-g", "--release", "8", "-cp", "api.jar", "-d", ".", "A.java", cwd=tmp_path)
    output(TESSERA, "convert", "--aid", "F000000001", "--debug", "--output", "a.cap", "a", cwd=tmp_path)
    return tmp_path / "a.cap"


COMMANDS = ["00A4040006F00000000101", "80000000"]
COMPLAINT = "F00000000101: uncaught java.lang.ArithmeticException: division by zero, at a.A.process (A.java:4)"


def test_pcsc_says_why_an_applet_has_failed(failing):
    client = ["opensc-tool", "-c", "default", "-s", COMMANDS[0], "-s", COMMANDS[1]]
    result = subprocess.run([TESSERA, "pcsc", "--load", failing, "--", *client], capture_output=True, text=True)
    assert "SW1=0x6F" in result.stdout and COMPLAINT in result.stderr


def test_serve_says_so_too(failing):
    words = [TESSERA, "serve", "--load", failing, "--vpcd"]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        with subprocess.Popen([*words, address], stderr=subprocess.PIPE, text=True) as server:
            try:
                listener.settimeout(60)
                with listener.accept()[0] as driver:
                    for command in map(bytes.fromhex, COMMANDS):
                        driver.sendall(len(command).to_bytes(2, "big") + command)
                        reply = driver.recv(4, socket.MSG_WAITALL)
            finally:
                server.terminate()
            assert reply.hex() == "00026f00" and COMPLAINT in server.stderr.read()


def test_a_run_whose_client_does_not_start_changes_no_image(tmp_path):
    image = (ROOT / "Tests/Fixtures/format-1.card").read_bytes()
    (tmp_path / "a.card").write_bytes(image)
    result = subprocess.run([TESSERA, "pcsc", "--card", "a.card", "--seed", "9", "--", "./gone"], cwd=tmp_path)
    assert result.returncode == 2 and (tmp_path / "a.card").read_bytes() == image
