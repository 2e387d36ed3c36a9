"""What `tessera new` writes, used as its author would: with make, outside the checkout, and with no network."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, TESSERA

SOURCES = {"c": "applet.c", "swift": "Sources/Applet/Applet.swift", "rust": "src/lib.rs"}


def make(folder, *targets, typed=""):
    words = ["unshare", "--map-root-user", "--net", "make", *targets]
    options = dict(input=typed, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=600)
    return subprocess.run(words, cwd=folder, check=False, **options)


def passes(folder, *targets, typed=""):
    result = make(folder, *targets, typed=typed)
    assert result.returncode == 0, result.stdout
    return result.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory, prefix):
    """Its targets run the installed program, which has a copy of Swift's runtime and not the toolchain's."""
    parent = tmp_path_factory.mktemp("it's a folder")

    def of(language):
        if not (parent / language).exists():
            subprocess.run([prefix / "bin/tessera", "new", parent / language, "--lang", language], check=True)
        return parent / language

    return of


def line_of(path, text):
    return next(number for number, line in enumerate(path.read_text().splitlines(), 1) if text in line)


@pytest.mark.parametrize("language", SOURCES)
def test_a_new_project_passes_its_test_and_check(project, language):
    output = passes(project(language), "test", "check")
    assert "11 expectations, 24 tears" in output and "4 instructions; 4 succeeded" in output


@pytest.mark.parametrize("language", [*SOURCES, "java"])
@pytest.mark.parametrize("profile", ["strict", "t0"])
def test_a_new_project_fits_a_small_chip_and_check_raises_no_alarm_there(project, language, profile):
    passes(project(language))
    product = project(language) / "build/plain/product.json"
    scripts = [project(language) / "test.apdu"] if profile == "strict" else []
    subprocess.run([TESSERA, "check", "--profile", profile, "--commands", "300", product, *scripts], check=True)


def test_a_java_project_has_the_same_targets(project):
    output = passes(project("java"), "test", "check", "sanitize", "usage", "debug")
    assert "10 expectations" in output and "4 instructions; 4 succeeded" in output
    line = line_of(project("java") / "src/main/java/applet/MyApplet.java", "total = newTotal")
    assert f"1 by applet.MyApplet.add (MyApplet.java:{line})" in output and f"runs MyApplet.java:{line}," in output


def test_the_java_project_is_built_again_for_another_target(project):
    for target, version in [("2.2.2", "1.3"), ("3.0.5", "1.6"), ("2.2.2", "1.3"), ("3.0.5", "1.6")]:
        passes(project("java"), f"TARGET={target}")
        report = subprocess.check_output([TESSERA, "inspect", project("java") / "build/plain/applet.cap"], text=True)
        assert re.search(f"A0000000620101 {version}", report), report


def test_the_java_project_passes_under_debians_maven_and_a_torn_total_fails_it(project, tmp_path):
    folder = shutil.copytree(project("java"), tmp_path / "java", symlinks=True, ignore=shutil.ignore_patterns("build"))
    # A clone lacks this link.
    (folder / ".tessera-maven").unlink()
    command = re.search(r"(mvn --offline .*) test\n", (folder / "README.md").read_text())[1]
    maven = f"MAVEN={command} --batch-mode -Dmaven.repo.local={tmp_path}/m2 -Dtessera.cache={tmp_path}/cache"
    # Three plain tests, a cut before and after each of 5 writes, and 14 chips.
    assert "Tests run: 27, Failures: 0, Errors: 0, Skipped: 0" in passes(folder, "junit", maven)
    source = folder / "src/main/java/applet/MyApplet.java"
    source.write_text(re.sub(r"JCSystem\.\w+Transaction\(\);", "", source.read_text()))
    result = make(folder, "junit", maven)
    assert result.returncode != 0 and "after a power cut after write 3 of 4" in result.stdout, result.stdout


def test_genhtml_reads_the_java_coverage_and_agrees_with_our_summary(project):
    ours = re.search(r"MyApplet.java: (\d+ of \d+) lines, (\d+ of \d+) branches", passes(project("java"), "coverage"))
    words = ["genhtml", "--branch-coverage", "--output-directory", "build/html", "build/coverage.info"]
    theirs = subprocess.check_output(words, cwd=project("java"), text=True)
    assert f"({ours[1]} lines)" in theirs and f"({ours[2]} branches)" in theirs


def test_projects_differ_in_their_uuid_and_none_is_overwritten(project):
    products = [json.loads((project(language) / "product.json").read_text()) for language in ("c", "rust")]
    assert products[0]["configurationUUID"] != products[1]["configurationUUID"]
    again = subprocess.run([TESSERA, "new", project("c"), "--lang", "rust"], capture_output=True, text=True)
    assert again.returncode == 2 and not (project("c") / "src").exists()


@pytest.mark.parametrize("language", SOURCES)
def test_gdb_stops_in_process_and_can_go_on(project, language):
    source = project(language) / SOURCES[language]
    output = passes(project(language), "debug", typed="delete\ncontinue\n")
    stop = re.search(rf"Breakpoint 1, \S*process(.*\n){{0,2}}.*{source.name}:\d+", output)
    assert stop and "ok      test.apdu" in output, output


@pytest.mark.parametrize(
    "language, hit", [("c", 'store_number(self, "total"'), ("swift", "card.write(total"), ("rust", "card.write(&TOTAL")]
)
def test_coverage_counts_the_lines_that_ran(project, language, hit):
    # Swift's LLVM is new enough to read what rustc writes.
    llvm = Path(shutil.which("swiftc")).resolve().parent
    assert re.search(r"\d\d\.\d\d%", passes(project(language), "coverage", f"LLVM={llvm}/"))
    lines = (project(language) / "build/coverage/lines.txt").read_text().splitlines()
    column = 0 if language == "c" else 1
    counts = [
        next(re.split("[:|]", line)[column].strip() for line in lines if text in line)
        for text in (hit, "expected group")
    ]
    assert counts[0] == "2" and counts[1] in ("#####", "0")


OVERFLOWS = {
    "c": ("  pin stored;\n", "uint8_t copy[2]; memcpy(copy, command->data, command->data_length);"),
    "swift": (
        "    clearOnDeselect.isVerified = false\n",
        "UnsafeMutablePointer<UInt8>.allocate(capacity: 2).advanced(by: command.data.count).pointee = 1",
    ),
    "rust": (
        "    card.clear_on_deselect()[IS_VERIFIED] = 0;\n",
        "unsafe { vec![0_u8; 2].as_mut_ptr().copy_from(guess.as_ptr(), guess.len()) };",
    ),
}


@pytest.mark.parametrize("language", OVERFLOWS)
def test_the_sanitizer_is_quiet_and_then_gives_an_overflows_line(project, language):
    source, (anchor, overflow) = project(language) / SOURCES[language], OVERFLOWS[language]
    passes(project(language), "sanitize")
    original = source.read_text()
    source.write_text(original.replace(anchor, f"{anchor}{overflow}\n"))
    result, line = make(project(language), "sanitize"), line_of(source, overflow)
    source.write_text(original)
    assert result.returncode != 0 and "buffer-overflow" in result.stdout and f"{source.name}:{line}" in result.stdout


def test_the_firmware_examples_tear_test_fails_without_its_recovery(tmp_path):
    subprocess.run(["cp", "-r", f"{ROOT}/Examples/Firmware/.", tmp_path], check=True)
    source = tmp_path / "firmware.c"
    source.write_text(source.read_text().replace("  recover();\n", ""))
    result = make(tmp_path, "test", f"SDK={ROOT}/SDK/C", f"TESSERA_PROGRAM={TESSERA}")
    assert (
        result.returncode != 0
        and 'got 0900 9000, with a power cut after write 2 of 8 (write "tickets"' in result.stdout
    )


@pytest.mark.parametrize(
    "language, aid", [("c", "d0:00:00:00:01"), ("java", "D000000002"), ("rust", "F0000000010102030405060708090A0B")]
)
def test_a_project_with_an_aid_of_its_own_passes_and_shares_a_card(project, language, aid, tmp_path):
    subprocess.run([TESSERA, "new", tmp_path / "own", "--lang", language, "--aid", aid], check=True)
    passes(tmp_path / "own", "test")
    passes(project("c"))
    loads = [f"--load={folder}/build/plain/product.json" for folder in [tmp_path / "own", project("c")]]
    subprocess.run([TESSERA, "card", "create", tmp_path / "both.card", *loads], check=True)
    listing = subprocess.check_output([TESSERA, "card", "list", "--json", tmp_path / "both.card"])
    aids = [instance["aid"] for instance in json.loads(listing)["instances"][3:]]
    assert aids == [aid.upper().replace(":", ""), "F00000000101"]


def test_firmware_has_coverage_a_sanitizer_and_a_debugger_across_resets(tmp_path):
    folder = tmp_path / "firmware"
    subprocess.run([TESSERA, "new", folder, "--lang", "c"], capture_output=True, check=True)
    source = folder / "applet.c"
    firmware = (
        source.read_text()
        .replace(
            "  return self->host->transient(self, TESSERA_CLEAR_ON_DESELECT);",
            "  static session ram;\n  return self ? &ram : NULL;",
        )
        .replace('    .name = "applet",', '    .flags = TESSERA_MODULE_GLOBALS_ARE_RAM,\n    .name = "applet",')
    )
    source.write_text(firmware)
    passes(folder, "test")
    assert float(re.search(r"executed:([\d.]+)%", passes(folder, "coverage"))[1]) > 90
    # The third call of `verify` comes after the script's reset, which must have ended the login.
    output = passes(folder, "debug", typed="delete\nbreak verify\nignore 2 2\ncontinue\ndelete\ncontinue\n")
    assert "Breakpoint 2, verify" in output and "ok      test.apdu" in output, output
    passes(folder, "sanitize")
    overread = "  volatile uint8_t past = command->data[command->data_length]; (void)past;"
    source.write_text(firmware.replace("  pin stored;\n", f"  pin stored;\n{overread}\n"))
    result = make(folder, "sanitize")
    assert "ERROR: AddressSanitizer" in result.stdout and f"applet.c:{line_of(source, overread)}" in result.stdout
