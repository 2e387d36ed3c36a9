"""What a test or a client has sent is saved as a script, and `tessera run` replays that."""

import json
from datetime import timedelta

import pytest
import tessera
from conftest import TESSERA, output

pytest_plugins = ["pytester"]

SELECT_PURSE, PAY = "00A40400 06 F00000003001", "80010000 02 0005 04"
SELECT_BADGE, LOG_IN = "00A40400 05 A000000308 00", "00200080 08 313233343536FFFF"
TRANSIT = "D2760000850100"


def exchanges(path):
    entries = map(json.loads, path.read_text().splitlines())
    return [(each["data"], each.get("status")) for each in entries if each["kind"] in ("command", "response")]


def test_a_script_repeats_a_cards_life_byte_for_byte(tmp_path):
    card = tessera.Card("badge", "transit", tessera.PURSE_CAP, traced=True)
    card.expect(f"{SELECT_BADGE} \n {LOG_IN} \n 0087039B 04 7C028100 00 \n 0084000008")
    start = card.snapshot()
    card.transmit(SELECT_PURSE)
    card.cut_power(after_write=1)
    with pytest.raises(tessera.Error):
        card.transmit(PAY)
    card.restore(start)
    card.transmit("00200080")
    card.call(TRANSIT, "set_balance", 0x7E55E7, 1, 7)
    card.advance_time(timedelta(seconds=3))
    card.contactless = True
    card.reset()
    for command in [f"00A40400 07 {TRANSIT}", "5AE7557E", "AA00", "6400"]:
        card.transmit(command)
    card.write_trace(tmp_path / "life.apdu")
    card.write_trace(tmp_path / "first.jsonl", show_secrets=True)
    loads = ["--load", "badge", "--load", "transit", "--load", tessera.PURSE_CAP]
    output(TESSERA, "run", *loads, tmp_path / "life.apdu", "--trace", tmp_path / "again.jsonl", "--show-secrets")
    assert exchanges(tmp_path / "again.jsonl") == exchanges(tmp_path / "first.jsonl")
    assert f"call {TRANSIT} set_balance 8279527 1 7\nadvance 3000000 us\n" in card.script
    assert f"{LOG_IN} -> 9000\n" in card.script and f"{SELECT_BADGE} -> * 9000\n" in card.script


def test_a_forks_script_starts_with_what_its_card_had_been_sent():
    base = tessera.Card(tessera.PURSE_CAP, seed=5, traced=True)
    base.transmit(SELECT_PURSE)
    fork = base.fork()
    base.reset()
    fork.start_trace()
    fork.transmit(PAY)
    assert fork.script.splitlines()[2:] == ["seed 5", f"{SELECT_PURSE} -> 9000", f"{PAY} -> * 9000"]
    base.transmit(SELECT_PURSE)
    torn = next(base.tears(lambda card: card.transmit(PAY)))
    assert torn.script.splitlines()[-2:] == ["cut after write 1", f"{PAY} -> none"]


def test_a_script_says_what_it_cannot_repeat(tmp_path):
    used = tessera.Card("badge")
    used.transmit(SELECT_BADGE)
    used.start_trace()
    assert "echo This script lacks its start, since the card had been used" in used.script
    used.create_image(tmp_path / "card")
    used.close()
    assert "since the card came from an image" in tessera.Card(image=tmp_path / "card", traced=True).script
    card = tessera.Card("badge", traced=True)
    card.transmit(SELECT_BADGE)
    assert "since the card is a fork with another seed.\nexit\n" in card.fork(seed=1).script
    card.restore(card.fork().snapshot())
    assert "since a snapshot was restored that the script does not have.\nexit\n" in card.script


def test_a_session_of_opensc_becomes_a_script(tmp_path):
    script = tmp_path / "opensc.apdu"
    client = ["pkcs15-tool", "--verify-pin", "--pin", "123456"]
    output(TESSERA, "pcsc", "--load", "badge", "--trace", script, "--", *client)
    assert f"{LOG_IN} -> 9000" in script.read_text() and script.stat().st_mode & 0o077 == 0
    assert output(TESSERA, "run", "--load", "badge", script).splitlines()[-1].startswith("ok")


def test_pytest_saves_each_tests_script(pytester):
    pytester.makepyfile(
        test_purse=f"""
import pytest, tessera

@pytest.fixture(scope="session")
def base_card():
    card = tessera.Card(tessera.PURSE_CAP)
    card.transmit("{SELECT_PURSE}")
    return card

@pytest.mark.parametrize("name", ["a/b", "a b"])
def test_paying(card, name):
    card.transmit("{PAY}")

def test_own_cards():
    tessera.Card(tessera.PURSE_CAP).fork().transmit("{SELECT_PURSE}")
"""
    )
    pytester.runpytest_subprocess("--tessera-scripts", "scripts").assert_outcomes(passed=3)
    scripts = sorted((pytester.path / "scripts").iterdir())
    assert [path.name[:29] for path in scripts] == [
        "base_card.apdu",
        "test_purse.py-test_own_cards-",
        *["test_purse.py-test_paying-a-b"] * 2,
    ]
    assert scripts[-1].read_text().endswith(f"{SELECT_PURSE} -> 9000\n{PAY} -> * 9000\n")
    assert output(TESSERA, "run", "--load", tessera.PURSE_CAP, *scripts).count("ok   ") == 4
