"""The shipped products pass `tessera check`, also when a script takes it past their PINs and keys."""

import json
import re
import subprocess

import pytest
from conftest import ROOT, TESSERA, output


@pytest.mark.parametrize("sample", ["payment", "payment-contactless", "transit", "transit-desfire", "badge"])
def test_a_sample_has_no_findings(sample):
    script = (
        ROOT / "Plugins" / sample.split("-")[0].title() / ("tap.apdu" if "contactless" in sample else "session.apdu")
    )
    result = subprocess.run(
        [TESSERA, "check", "--commands", "500", sample, script], capture_output=True, text=True, check=False
    )
    assert result.returncode == 0 and "no findings" in result.stdout, result.stdout + result.stderr


@pytest.mark.parametrize("sample, profile", [("payment", "t0"), ("badge", "strict")])
def test_a_small_chip_raises_no_alarm(sample, profile):
    assert "no findings" in output(TESSERA, "check", "--commands", "200", "--profile", profile, sample)


def run(*words):
    return subprocess.run([TESSERA, *words], capture_output=True, text=True, check=False)


def plugin(tmp_path, body, *flags):
    """The template's applet, with `body` at the start of GET DATA."""
    source = (ROOT / "SDK/Templates/c/applet.c").read_text()
    anchor = '  tessera_reply_uint(response, load_number(self, "count"), 2);'
    (tmp_path / "applet.c").write_text("#include <stdlib.h>\n" + source.replace(anchor, body + anchor))
    output("cc", "-shared", "-fPIC", *flags, "-I", ROOT / "SDK/C", tmp_path / "applet.c", "-o", tmp_path / "applet.so")
    return tmp_path / "applet.so"


@pytest.mark.parametrize(
    "body, kind, words",
    [
        ("memset(session_of(self), 0, 255);", "out-of-bounds", "of its clear-on-deselect block, which has 1"),
        ("static void *volatile lost; lost = malloc(1 << 20); if (!lost) abort();", "memory-leak", "of the heap"),
        ("static int calls; if (++calls == 700) abort();", "crash", "when it was sent many times"),
    ],
)
def test_a_plain_build_shows_its_memory_faults_and_rare_crashes(tmp_path, body, kind, words):
    report = json.loads(run("check", "--json", "--deadline=0", "--commands=0", plugin(tmp_path, body)).stdout)
    assert [finding["kind"] for finding in report["findings"]] == [kind] and words in report["findings"][0]["summary"]


@pytest.mark.parametrize(
    "flags, place",
    [
        (["-g", "-O2"], r"get_data \(applet\.c:LINE\)"),
        ([], r"get_data \(applet\.so\+0x\w+\)"),
        (["-s"], r"applet\.so\+0x\w+"),
    ],
)
def test_a_finding_is_placed_as_well_as_the_build_allows(tmp_path, flags, place):
    body = "(void)self->host->begin(self);"
    report = json.loads(run("check", "--json", "--commands=0", plugin(tmp_path, body, *flags)).stdout)
    line = (tmp_path / "applet.c").read_text().partition(body + "  tessera_reply")[0].count("\n") + 1
    assert [finding["kind"] for finding in report["findings"]] == ["open-transaction"]
    assert re.fullmatch(place.replace("LINE", str(line)), report["findings"][0]["place"])


@pytest.mark.parametrize("order", ["bare first", "bare last", "one script"])
def test_what_a_login_guards_is_learned_from_any_script_and_session(tmp_path, order):
    """The template's applet, with a login that outlasts its selection."""
    output(TESSERA, "new", tmp_path, "--lang", "c")
    source = tmp_path / "applet.c"
    source.write_text(source.read_text().replace("ON_DESELECT", "ON_RESET").replace("on_deselect", "on_reset"))
    output("cc", "-shared", "-fPIC", "-I", ROOT / "SDK/C", source, "-o", tmp_path / "libApplet.so")
    bare = "00A4040006F0000000010100\n002000800431323334\n"
    adding = bare + "80010000010502\n"
    texts = {"bare first": [bare, adding], "bare last": [adding, bare], "one script": [f"{bare}reset\n{adding}"]}[order]
    scripts = [tmp_path / f"{number}.apdu" for number in range(len(texts))]
    for script, text in zip(scripts, texts):
        script.write_text(text)
    result = run("check", "--json", "--deadline=0", "--commands=0", tmp_path / "product.json", *scripts)
    report = json.loads(result.stdout)
    assert report["instances"][0]["logins"] == [{"header": "00200080", "kind": "a PIN", "guards": ["8001"]}]
    assert {finding["kind"] for finding in report["findings"]} == {"login-kept"}


def test_a_time_limit_is_reported_only_if_it_was_reached(tmp_path):
    assert "--time cut this short" in run("check", "--time", "0.2", "--commands", "100000000", "badge").stdout
    assert "--time" not in run("check", "--time", "1000", "--commands", "0", plugin(tmp_path, "")).stdout
    assert run("check", "--time", "0", "badge").returncode == 2


def test_tears_from_forks_are_those_of_whole_runs(tmp_path):
    """With a trace, the whole script runs again for each tear. This invariant fails after most of them."""
    script, invariant = ROOT / "Plugins/Payment/session.apdu", tmp_path / "invariant.apdu"
    invariant.write_text("00A4040007A000000003101000 -> * 9000\n80CA9F3600 -> 9F36020000 9000\n")
    words = ["run", "--seed", "1", "--json", "--load", "payment", "--tear", invariant, script]
    quick, whole = run(*words), run(*words, "--trace", tmp_path / "trace.txt")
    assert quick.returncode == 1 and "in command 7" in quick.stdout and quick.stdout == whole.stdout
