"""`tessera check` finds each planted fault under its kind, with a script that fails until the fault is mended."""

import csv
import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, TESSERA, output

FOLDER = ROOT / "Tests/Planted"
FAULTS = list(csv.DictReader((FOLDER / "faults.tsv").read_text().splitlines(), delimiter="\t"))
APPLETS = sorted({fault["applet"] for fault in FAULTS})
if os.environ.get("PLANTED") != "all":
    # This keeps the last of each kind, in each language.
    FAULTS = list({(Path(fault["applet"]).suffix, fault["kind"]): fault for fault in FAULTS}.values())


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    output(TESSERA, "api", folder / "api.jar")

    def make(applet, fault, kind=None):
        source = FOLDER / applet
        flag = "-fsanitize=address,undefined" if kind == "sanitizer" else "--coverage"
        work = folder / f"{source.stem}-{fault}{flag}"
        target = work / ("applet.so" if source.suffix == ".c" else "applet.cap")
        if target.exists():
            return target
        work.mkdir()
        if source.suffix == ".c":
            flags = [flag, "-fsanitize-coverage=trace-pc,trace-cmp", f"-DFAULT={fault}"]
            output("cc", "-shared", "-fPIC", "-g", *flags, "-I", ROOT / "SDK/C", source, "-o", target)
            return target
        text = source.read_text()
        others = [path for path in source.parent.glob("*.java") if path != source]
        (work / source.name).write_text(text.replace("FAULT = NONE;", f"FAULT = {fault};"))
        quick = ["-J-XX:TieredStopAtLevel=1", "-J-Xshare:auto"]
        sources = [work / source.name, *others]
        output("javac", *quick, "-g", "--release", "8", "-cp", folder / "api.jar", "-d", work, *sources)
        aid = re.search(r"Package AID: (\w+)", text)[1]
        output(TESSERA, "convert", "--debug", "--aid", aid, "--output", target, work)
        return target

    return make


def check(applet, built, *options):
    script = FOLDER / (Path(applet).stem.lower() + ".apdu")
    result = subprocess.run([TESSERA, "check", "--json", *options, built, script], capture_output=True, check=False)
    assert result.returncode < 2, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize("applet", APPLETS)
def test_a_sound_applet_has_no_finding_and_no_warning(build, applet):
    report = check(applet, build(applet, "NONE"), "--commands", "2000")
    assert [each["summary"] for each in report["findings"] + report["warnings"]] == []


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: f"{Path(fault['applet']).stem}-{fault['fault']}")
def test_a_planted_fault_is_found(build, fault, tmp_path):
    applet = fault["applet"]
    kind, _, as_warning = fault["kind"].partition(", ")
    options = ["--profile", "strict"] if kind == "commit-capacity" else []
    faulty = build(applet, fault["fault"], kind)
    # Stale stack shows only for some offsets, which takes the usual number of random commands.
    report = check(applet, faulty, *([] if kind == "unwritten-reply" else ["--commands", "2000"]), *options)
    found = [each for each in report["warnings" if as_warning else "findings"] if each["kind"] == kind]
    assert found, [(each["kind"], each["summary"]) for each in report["findings"] + report["warnings"]]
    assert found[0]["line"] and found[0]["file"].endswith(Path(applet).name)
    if as_warning:
        return
    (tmp_path / "found.apdu").write_text(found[0]["script"])
    for built, status in [(faulty, 1), (build(applet, "NONE", kind), 0)]:
        run = [TESSERA, "run", "--load", built, *options, tmp_path / "found.apdu"]
        result = subprocess.run(run, capture_output=True, text=True, check=False)
        assert result.returncode == status, found[0]["script"] + result.stdout + result.stderr
