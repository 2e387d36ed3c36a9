"""Coverage and wear from Python, and pytest's option."""

import subprocess

import pytest
import tessera
from conftest import ROOT, TESSERA

pytest_plugins = ["pytester"]

SELECT, PAY = "00A4040006F0000000300100", "8001000002000504"
SOURCES = next((ROOT / "Examples/JavaPurse").rglob("Purse.java")).parent.parent
TESTS = f"""
import os, pytest, tessera

@pytest.fixture(scope="session")
def base_card():
    return tessera.Card(tessera.PURSE_CAP)

def pay(card):
    card.transmit("{SELECT}")
    card.transmit("{PAY}")

@pytest.mark.parametrize("number", range(4))
def test_a_fork(card, number, tmp_path):
    os.chdir(tmp_path)
    pay(card)

def test_a_card_of_its_own():
    pay(tessera.Card(tessera.PURSE_CAP))

def test_a_coverage_of_its_own():
    coverage = tessera.Coverage()
    pay(tessera.Card(tessera.PURSE_CAP, coverage=coverage))
    assert "DA:57,1" in coverage.lcov()

def test_a_child_can_make_a_card():
    if (child := os.fork()) == 0:
        try:
            tessera.Card(tessera.PURSE_CAP)
            os._exit(0)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
"""


def pay(card):
    card.transmit(SELECT)
    card.transmit(PAY)


def test_python_gets_what_the_command_does(tmp_path):
    options = ["--coverage", tmp_path / "a.info", "--sources", SOURCES, "--usage"]
    words = [TESSERA, "apdu", "--load", tessera.PURSE_CAP, *options, SELECT, PAY]
    printed = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    coverage = tessera.Coverage()
    pay(tessera.Card(tessera.PURSE_CAP, coverage=coverage))
    coverage.write(tmp_path / "b.info", SOURCES)
    assert coverage.summary(SOURCES) + coverage.usage == printed and "up to 4 writes" in printed
    assert (tmp_path / "a.info").read_text() == (tmp_path / "b.info").read_text() == coverage.lcov(SOURCES)


def test_tears_are_added_up():
    coverage = tessera.Coverage()
    torn = list(tessera.Card(tessera.PURSE_CAP, coverage=coverage).tears(pay))
    before = coverage.lcov()
    pay(torn[0])
    # Line 57 makes the first write, so every run reaches it.
    runs = [int(text.split("DA:57,")[1].split()[0]) for text in (before, coverage.lcov())]
    assert runs[0] >= len(torn) == 8 and runs[1] == runs[0] + 1


@pytest.mark.parametrize("workers", [[], ["--numprocesses", "2"]])
def test_pytest_writes_one_tracefile_of_all_cards(pytester, workers):
    pytester.makepyfile(TESTS)
    result = pytester.runpytest_subprocess("--tessera-coverage=a.info", f"--tessera-sources={SOURCES}", *workers)
    result.assert_outcomes(passed=7)
    result.stdout.fnmatch_lines(["*Java Card coverage*", f"{SOURCES}/purse/Purse.java: * of * lines, *"])
    records = (pytester.path / "a.info").read_text().splitlines()
    assert "DA:57,6" in records and records.count(f"SF:{SOURCES}/purse/Purse.java") == 1


def test_pytest_keeps_a_file_that_is_no_tracefile_and_fails(pytester):
    pytester.makepyfile("def test_nothing(): assert True")
    notes = pytester.makefile(".info", notes="my notes")
    result = pytester.runpytest_subprocess("--tessera-coverage=notes.info")
    assert result.ret != 0 and notes.read_text() == "my notes" and "is not an LCOV file" in result.stdout.str()
