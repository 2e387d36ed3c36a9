"""`tessera pcsc` itself."""

import os
import pty
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from conftest import ROOT, TESSERA, eventually

UID = "opensc-tool -c default -s FFCA000000"


@pytest.fixture
def temporary():
    """A short TMPDIR, in which nothing may be left."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        yield Path(folder)
        assert os.listdir(folder) == [] and processes_naming(folder) == []


def processes_naming(text):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [int(path.parent.name)] if str(text).encode() in path.read_bytes() else []
        except OSError:
            pass  # It has just ended.
    return found


def pcsc(temporary, *command, **options):
    return subprocess.Popen(
        [TESSERA, "pcsc", "--", *command], env={**os.environ, "TMPDIR": str(temporary)}, text=True, **options
    )


@pytest.mark.parametrize(
    "command, status", [(["sh", "-c", "exit 7"], 7), (["sh", "-c", "kill -9 $$"], 137), (["gone"], 2)]
)
def test_it_exits_as_its_command_does(temporary, command, status):
    assert pcsc(temporary, *command).wait() == status


def test_the_card_is_present_from_the_commands_first_moment(temporary):
    for _ in range(20):
        process = pcsc(temporary, "opensc-tool", "-r", "0", "-a", stdout=subprocess.PIPE)
        assert process.communicate()[0].strip() == "3b:85:80:01:53:45:53:49:4d:45"


def test_several_run_at_once_each_with_its_own_card(reader):
    cards = [reader("--seed", seed) for seed in (7, 1)]
    assert "04 71 50 25 3A 3F 1E" in cards[0].run(UID) and "04 71 50" not in cards[1].run(UID)


def test_only_the_user_can_reach_it_and_it_has_no_network_socket(temporary):
    with pcsc(temporary, "sh", "-c", "echo; cat", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        (folder,) = temporary.iterdir()
        assert [path.stat().st_mode & 0o777 for path in (folder, folder / "card")] == [0o700, 0o600]
        (daemon,) = processes_naming(folder)
        listing = subprocess.check_output(["ss", "--all", "--tcp", "--udp", "--processes"], text=True)
        assert f"pid={daemon}," not in listing and f"pid={process.pid}," not in listing


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_ends_the_command_and_leaves_nothing(temporary, number):
    def heed():
        """Tests that run under nohup would pass an ignored SIGHUP on, and Tessera respects that."""
        signal.signal(number, signal.SIG_DFL)

    with pcsc(temporary, "sh", "-c", "echo; exec sleep 600", stdout=subprocess.PIPE, preexec_fn=heed) as process:
        process.stdout.readline()
        process.send_signal(number)
        assert process.wait(30) == 128 + number


def test_ctrl_c_on_a_terminal_leaves_nothing(temporary):
    keyboard, terminal = pty.openpty()
    command = ["setsid", "--ctty", "--wait", TESSERA, "pcsc", "--", "sh", "-c", "echo; exec sleep 600"]
    with subprocess.Popen(
        command, stdin=terminal, stdout=subprocess.PIPE, env={**os.environ, "TMPDIR": str(temporary)}
    ) as process:
        process.stdout.readline()
        os.write(keyboard, b"\x03")
        assert process.wait(30) == 130


def test_pcscd_ends_even_if_tessera_is_killed(temporary):
    with pcsc(temporary, "sh", "-c", "echo; cat", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
        eventually(lambda: processes_naming(temporary) == [])
    shutil.rmtree(next(temporary.iterdir()))


def test_it_needs_no_root():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        for name in ("tessera", "libTesseraReaderDriver.so"):
            shutil.copy(Path(TESSERA).parent / name, folder)
        os.chmod(folder, 0o755)
        user = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
        command = [f"{folder}/tessera", "pcsc", "--seed", "7", "--", *UID.split()]
        output = subprocess.check_output(command, cwd=folder, env={"PATH": "/usr/bin:/bin"}, text=True, **user)
        assert "04 71 50 25 3A 3F 1E" in output


@pytest.mark.parametrize("program, message", [("/absent", "apt-get install pcscd"), ("/bin/false", "/bin/false ended")])
def test_a_missing_or_broken_pcscd_is_explained(temporary, monkeypatch, program, message):
    monkeypatch.setenv("TESSERA_PCSCD", program)
    process = pcsc(temporary, "true", stderr=subprocess.PIPE)
    assert message in process.communicate()[1] and process.returncode == 2


@pytest.mark.parametrize("mode", ["--deadline=0", "--in-process"])
@pytest.mark.parametrize("count", [1, 2])
def test_signals_end_it_while_a_plugin_hangs(temporary, tmp_path, mode, count):
    plugin, trace = tmp_path / "careless.so", tmp_path / "trace.txt"
    source = ROOT / "Tests/Fixtures/careless.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-I", ROOT / "SDK/C", source, "-o", plugin], check=True)
    client = ["opensc-tool", "-c", "default", "-s", "00A4040006F00000000D01", "-s", "80070000"]
    command = [TESSERA, "pcsc", mode, "--load", plugin, "--trace", trace, "--", *client]
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(temporary)}) as process:
        try:
            eventually(lambda: trace.exists() and "80070000" in trace.read_text())
            for number in [signal.SIGINT, signal.SIGTERM][-count:]:
                process.send_signal(number)
            assert process.wait(timeout=30) in (128 + signal.SIGTERM, 128 + signal.SIGINT)
        finally:
            process.kill()
    eventually(lambda: processes_naming(temporary) + processes_naming(plugin) == [])


@pytest.mark.parametrize("has_polkit", [True, False])
def test_polkit_is_turned_off_only_where_pcscd_has_the_option(tmp_path, has_polkit):
    pcscd = tmp_path / "pcscd"
    usage = "--disable-polkit" if has_polkit else "--foreground"
    pcscd.write_text(f'#!/bin/sh\nif [ "$1" = --help ]; then echo {usage}; else echo "$@" > "$0.arguments"; fi\n')
    pcscd.chmod(0o755)
    subprocess.run([TESSERA, "pcsc", "--", "true"], env={**os.environ, "TESSERA_PCSCD": str(pcscd)}, check=False)
    assert ("--disable-polkit" in (tmp_path / "pcscd.arguments").read_text().split()) == has_polkit


def test_the_command_gets_its_arguments_and_variables_byte_for_byte():
    command = [TESSERA, "pcsc", "--", "sh", "-c", 'printf %s "$0$NAME"', b"caf\xe9"]
    assert subprocess.check_output(command, env={**os.environb, b"NAME": b"\xff"}) == b"caf\xe9\xff"


def test_faults_that_never_happened_are_warnings():
    faults = ["cut after write 2", "lose reply"]
    requests = [f'{{"version": 1, "verb": "inject", "fault": "{fault}"}}' for fault in faults]
    client = """import os, socket, sys
control = socket.socket(socket.AF_UNIX)
control.connect(os.environ["TESSERA_CONTROL"])
for request in sys.argv[1:]:
    control.sendall(request.encode() + b"\\n")
    control.recv(1000)"""
    command = [TESSERA, "pcsc", "--", "python3", "-c", client, *requests]
    errors = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "the power cut after write 2 never came" in errors and 'no command met the fault "lose reply"' in errors
