"""Whole Python programs and test runs: their seeds, their forked children, and the configuration of their system."""

import os
import re
import subprocess
import sys

import pytest
from conftest import TESSERA, output

pytest_plugins = ["pytester"]


def python(text, **variables):
    program = "import multiprocessing, os, tessera\n" + text
    return output(sys.executable, "-B", "-c", program, env=os.environ | variables)


def test_the_cards_of_a_seeded_run_differ_in_its_children_too_and_the_run_repeats():
    program = """
print(tessera.Card().seed, tessera.Card().seed, flush=True)
for _ in range(2):
    if os.fork() == 0:
        print(tessera.Card().seed, flush=True)
        os._exit(0)
    os.wait()
"""
    seeds = python(program, TESSERA_SEED="5").split()
    assert seeds[0] == "5" and len(set(seeds)) == 4 and seeds == python(program, TESSERA_SEED="5").split()
    assert len({*python(program).split(), *python(program).split()}) == 8


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_the_cards_of_workers_that_start_afresh_differ_too(method, tmp_path):
    (tmp_path / "main.py").write_text(f"""
import multiprocessing, tessera

def show():
    print(tessera.Card().seed)

if __name__ == "__main__":
    show()
    for _ in range(2):
        worker = multiprocessing.get_context("{method}").Process(target=show)
        worker.start()
        worker.join()
""")
    assert len(set(output(sys.executable, tmp_path / "main.py", env=os.environ | {"TESSERA_SEED": "5"}).split())) == 3


def test_the_seed_of_a_failure_repeats_that_test_by_itself(pytester, monkeypatch):
    pytester.makepyfile("""
        import pytest, tessera

        @pytest.fixture(scope="session")
        def base_card():
            return tessera.Card()

        @pytest.fixture(scope="module")
        def other():
            return tessera.Card()

        @pytest.mark.parametrize("turn", [1, 2])
        def test_it(other, card, turn):
            pytest.fail(f"UIDs {[held.uid.hex() for held in (other, card, tessera.Card(), tessera.Card())]}")
        """)
    whole = pytester.runpytest_subprocess("-rN").stdout.str()
    first, second = re.findall(r"Failed: UIDs (.*)", whole)
    assert len(set(re.findall(r"\w+", first + second))) == 6
    monkeypatch.setenv("TESSERA_SEED", re.search(r"TESSERA_SEED=(\d+)", whole)[1])
    assert re.findall(r"Failed: UIDs (.*)", pytester.runpytest_subprocess("-rN", "-k", "2").stdout.str()) == [second]


@pytest.mark.parametrize("isolated", [True, False])
def test_a_forked_child_gets_an_error_from_its_parents_card_and_leaves_it_alone(isolated):
    said = python(f"""
card = tessera.Card("badge", isolated={isolated})
card.transmit("00A4040005A00000030800")
snapshot = card.snapshot()

def job(number):
    own = tessera.Card("badge")
    try:
        [lambda: card.transmit("00200080"), card.fork, lambda: card.uid, lambda: own.restore(snapshot)][number]()
    except tessera.Error as error:
        card.close()
        return error.code, "forked" in str(error), hex(own.transmit("00A4040005A00000030800").status)

with multiprocessing.get_context("fork").Pool(2) as pool:
    print(set(pool.map(job, range(4), 1)), card.transmit("00200080"), card.crashes)
""")
    assert said == "{('staleHandle', True, '0x9000')} <Reply 63C3> []\n"


def test_libtessera_keeps_a_forked_child_from_its_parents_workers_and_image(tmp_path):
    """This goes round the package's own check, as a C program does."""
    said = python(f"""
cards = [tessera.Card("badge", isolated=isolated) for isolated in (True, False, False)]
cards[1].create_image({str(tmp_path / "a.card")!r})
pointers = [card._pointer for card in cards]
if os.fork() == 0:
    for pointer in pointers:
        try:
            print(tessera._library.call("card_reset", pointer), flush=True)
        except tessera.Error as error:
            print(error.code, flush=True)
    os._exit(0)
os.wait()
""")
    assert said.split() == ["staleHandle", "staleHandle", "None"]


CONFIGURATIONS = {
    "fips": "openssl_conf = i\n[i]\nalg_section = a\n[a]\ndefault_properties = fips=yes\n",
    "legacy": "openssl_conf = i\n[i]\nproviders = p\n[p]\nlegacy = l\n[l]\nactivate = 1\n",
    "random": "openssl_conf = i\n[i]\nrandom = r\n[r]\nrandom = NONE\n",
    "broken": "config_diagnostics = 1\nopenssl_conf = i\n[i]\nproviders = p\n[p]\ngone = g\n[g]\nactivate = 1\n",
}


@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_the_systems_openssl_configuration_changes_no_answer(name, tmp_path):
    (tmp_path / "openssl.cnf").write_text(CONFIGURATIONS[name])
    configured = os.environ | {"OPENSSL_CONF": str(tmp_path / "openssl.cnf")}
    demo = [TESSERA, "demo", "--seed", "1", "--show-secrets"]
    assert output(*demo, env=configured) == subprocess.check_output(demo, text=True)
