"""The Python package, from this build's wheel."""

import copy
import gc
import json
import os
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
import tessera
from conftest import PURSES_CHIP, ROOT, TESSERA, output

pytest_plugins = ["pytester"]

PURSE, TRANSIT = "F00000003001", "D2760000850100"
SELECT_PURSE, SELECT_BADGE = f"00A4040006{PURSE}00", "00A4040005A00000030800"
CHIP = "jcop4-j3r180"
BALANCE = (TRANSIT, "balance", 0x7E55E7, 1)


def pay(card, amount=5):
    card.transmit(SELECT_PURSE)
    return card.transmit(f"8001000002{amount:04X}04")


@pytest.fixture(scope="module")
def base_card():
    return tessera.Card("badge", "transit", tessera.PURSE_CAP, seed=1)


@pytest.mark.parametrize(
    "spell", [str, str.lower, bytes.fromhex, bytearray.fromhex, lambda text: bytes.fromhex(text).hex(":")]
)
def test_a_command_is_hex_or_bytes(card, spell):
    assert card.transmit(spell(SELECT_PURSE)) == (b"", 0x9000)
    reply = card.transmit(spell("80CA000004"))
    assert (reply.data, reply.status, bytes(reply).hex()) == (b"\0d\0\0", 0x9000, "006400009000")
    assert (repr(reply), repr(reply.status), str(reply.status)) == ("<Reply 00640000 9000>", "0x9000", "36864")


def test_the_same_seed_gives_the_bytes_that_the_command_line_does(monkeypatch):
    commands = [f"00A4040007{TRANSIT}00", "905A000003E7557E00", "90AA0000010100"]
    theirs = output(TESSERA, "apdu", "--load", "transit", "--seed", "18446744073709551615", *commands).split()
    monkeypatch.setenv("TESSERA_SEED", str(2**64 - 1))
    for card in (tessera.Card("transit"), tessera.Card("transit", isolated=False, seed=2**64 - 1)):
        assert [bytes(card.transmit(command)).hex().upper() for command in commands] == theirs


@pytest.mark.filterwarnings("ignore::tessera.EstimateWarning")
def test_estimates_are_the_command_lines_and_a_block_adds_them_up(tmp_path):
    assert CHIP in tessera.CHIPS
    profile, script = tmp_path / "chip.json", tmp_path / "pay.apdu"
    profile.write_text(PURSES_CHIP)
    script.write_text(f"{SELECT_PURSE}\n8001000002000504")
    words = [TESSERA, "run", "--load", tessera.PURSE_CAP, "--profile", profile, "--timing", "--json", script]
    theirs = json.loads(output(*words))["scripts"][0]

    def figures(estimate):
        parts = ("total", "bytecodes", "api", "writes", "link")
        microseconds = {part: getattr(estimate, part) // timedelta(microseconds=1) for part in parts}
        return microseconds | {"unmeasured": list(estimate.unmeasured)}

    card = tessera.Card(tessera.PURSE_CAP, profile=profile, timing=True).fork()
    with card.timed(within=timedelta(seconds=1)) as tap:
        card.expect(f"start timing\n{SELECT_PURSE}\ntotal within 1 s")
        card.transmit("8001000002000504")
    assert figures(card.estimate) == theirs["exchanges"][1]["estimate"]
    pay(card)
    assert figures(tap.estimate) == theirs["estimate"] and str(tap.estimate).startswith("estimate ")
    with pytest.raises(AssertionError, match="(?s)over the budget of 1 ms.*Purse.pay"):
        with card.timed(within=timedelta(milliseconds=1)):
            pay(card)


def test_a_budget_that_is_kept_warns_of_what_is_unmeasured():
    card = tessera.Card(profile=CHIP)
    with pytest.warns(tessera.EstimateWarning, match="no measurement of the security domain") as caught:
        with card.timed(within=timedelta(hours=1)):
            card.expect("00A4040000 within 1 h")
        card.expect("00A4040000")
    assert [warning.filename for warning in caught] == [__file__] * 2


def test_a_budget_with_no_estimate_is_an_error(card):
    native = tessera.Card("badge", profile=CHIP)

    def tap():
        with native.timed(within=timedelta(hours=1)):
            native.transmit(SELECT_BADGE)

    for attempt in (card.timed, lambda: card.expect(f"{SELECT_PURSE} within 1 h"), tap, lambda: native.estimate):
        with pytest.raises(tessera.Error) as caught:
            attempt()
        assert caught.value.code == "noEstimate"


def test_a_card_lists_its_hazards(card):
    pay(card)
    assert card.hazards == []
    card.transmit("8001000004")
    (hazard,) = card.hazards
    assert hazard.kind == "receiveWithoutData" and "Purse.java:" in hazard.place and hazard.reason in str(hazard)


def test_forks_and_snapshots_keep_their_own_state(card):
    pay(card)
    snapshot, fork = card.snapshot(), card.fork(seed=9)
    pay(card, 10)
    assert [held.field(PURSE, "balance") for held in (card, fork)] == [85, 95]
    card.restore(snapshot)
    assert (card.field(PURSE, "log[0]"), card.field(PURSE, "balance"), card.seed, fork.seed) == (5, 95, 1, 9)


def test_hooks_records_and_traces(card, tmp_path):
    assert card.call(TRANSIT, "set_balance", 0x7E55E7, 1, 600) is None and card.call(*BALANCE) == 600
    assert card.record(TRANSIT, "nothing") is None and card.write_count == 1
    card.transmit(SELECT_BADGE)
    assert "SELECT" in card.trace
    card.write_trace(tmp_path / "é.pcapng")
    assert "Select" in output("tshark", "-r", tmp_path / "é.pcapng")


def test_a_field_is_set_and_an_instance_deleted(card):
    card.set_field(PURSE, "balance", 7)
    assert pay(card).data == bytes([0, 2, 0, 1])
    with pytest.raises(tessera.Error, match="from -32768 to 65535"):
        card.set_field(PURSE, "balance", 65536)
    card.reset()
    card.delete(PURSE)
    assert card.transmit("00A4040006" + PURSE).status == 0x6A82


def test_each_tear_leaves_a_whole_payment_or_none(card):
    seen = [(torn.tear, torn.field(PURSE, "balance"), torn.field(PURSE, "payments")) for torn in card.tears(pay)]
    assert {state[1:] for state in seen} == {(100, 0), (95, 1)} and card.field(PURSE, "balance") == 100
    assert [state[0].split(" (")[0] for state in seen[:2]] == [
        f"power cut {side} write 1 of {len(seen) // 2}" for side in ("after", "before")
    ]


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_what_a_scenario_raises_with_power_comes_out(card, error):
    def scenario(lent):
        raise error

    with pytest.raises(error):
        list(card.tears(scenario))


def test_a_scenario_must_write_and_cannot_keep_its_card(card):
    kept = []
    with pytest.raises(tessera.Error, match="makes no write"):
        list(card.tears(kept.append))
    with pytest.raises(tessera.Error, match="has been freed"):
        kept[0].reset()


def test_time_is_the_cards_own(card):
    card.advance_time(timedelta(days=2, microseconds=1))
    card.expect("advance 3 s")
    assert card.fork().uptime == timedelta(days=2, seconds=3, microseconds=1)
    card.reset()
    assert card.uptime == timedelta(0)


def test_faults_come_as_errors_with_codes(card):
    card.cut_power(before_write=1)
    with pytest.raises(tessera.Error) as cut:
        pay(card)
    card.inject("lose reply", on="8001")
    with pytest.raises(tessera.Error) as lost:
        pay(card)
    assert (cut.value.code, lost.value.code, card.field(PURSE, "balance")) == ("powerLost", "noAnswer", 95)
    assert pickle.loads(pickle.dumps(cut.value)).code == "powerLost"
    with pytest.raises(AssertionError, match="line 2"):
        card.expect(f"{SELECT_PURSE} -> 9000\n80CA000004 -> 0064 0000 9000")


def test_an_image_keeps_the_card_and_its_chip(tmp_path):
    with tessera.Card(tessera.PURSE_CAP, profile="t0", uid=b"\1\2\3\4", atr="3B021450") as card:
        card.create_image(tmp_path / "a.card")
        pay(card)
        with pytest.raises(tessera.Error, match="in use"):
            tessera.Card(image=tmp_path / "a.card")
    with pytest.raises(tessera.Error, match="keeps the UID"):
        tessera.Card(image=tmp_path / "a.card", uid="09090909")
    card = tessera.Card(image=tmp_path / "a.card")
    assert (card.atr.hex(), card.uid.hex(), pay(card).status, card.field(PURSE, "balance")) == (
        "3b021450",
        "01020304",
        0x6104,
        90,
    )


def test_a_crashing_plugin_is_a_status_word_by_default(tmp_path):
    source = ROOT / "Tests/Fixtures/faulty.c"
    output("cc", "-shared", "-fPIC", "-DFAULT=CRASH", f"-I{ROOT}/SDK/C", source, "-o", tmp_path / "a.so")
    card = tessera.Card(tmp_path / "a.so")
    card.transmit("00A4040006F00000000C01")
    assert card.transmit("8040000022" + "FF" * 34).status == 0x6F00 and len(card.crashes) == 1


def test_one_product_makes_a_hundred_cards(tmp_path):
    product = json.loads((ROOT / "Plugins/Badge/product.json").read_text())
    product["variables"] = {"pin": None}
    (tmp_path / "a.json").write_text(json.dumps(product).replace("313233343536FFFF", "${pin:text} FFFF"))
    for number in range(100):
        card = tessera.Card(tmp_path / "a.json", variables={"pin": f"{number:06}"}, isolated=False)
        card.transmit(SELECT_BADGE)
        guesses = [b"\0\x20\0\x80\x08%06d\xff\xff" % guess for guess in (number + 1, number)]
        assert [card.transmit(guess).status for guess in guesses] == [0x63C2, 0x9000]


@pytest.mark.parametrize(
    "action, error, words",
    [
        (lambda card: card.transmit("00A"), ValueError, "not whole bytes"),
        (lambda card: card.transmit(5), TypeError, "int"),
        (lambda card: card.fork(seed=-1), ValueError, "a seed is 0 to"),
        (lambda card: card.fork(seed=2**64), ValueError, "a seed is 0 to"),
        (lambda card: card.advance_time(timedelta(seconds=-1)), ValueError, "a duration in microseconds is 0 to"),
        (lambda card: card.advance_time(5), TypeError, "timedelta"),
        (lambda card: card.cut_power(after_write=2**32), ValueError, "a write's number"),
        (lambda card: card.cut_power(after_write=1, before_write=1), ValueError, "not both"),
        (lambda card: card.call(*BALANCE[:3], 2**64), ValueError, "a hook's argument"),
        (lambda card: card.call(*BALANCE[:3], "1"), TypeError, "ints, bools and bytes"),
        (lambda card: card.call(*BALANCE[:3], 256), tessera.Error, "256"),
        (lambda card: card.load("badge\0.so"), ValueError, "zero byte"),
        (lambda card: card.load("gone.cap"), tessera.Error, "gone.cap"),
        (lambda card: card.load("payment", variables={"pin": "1"}), tessera.Error, 'variable "pin"'),
        (lambda card: tessera.Card(profile="tiny"), tessera.Error, "standard, t0, strict"),
        (lambda card: tessera.Card().logs, tessera.Error, "no trace"),
        (copy.copy, TypeError, "use fork"),
        (lambda card: (card.close(), card.reset()), tessera.Error, "has been freed"),
    ],
)
def test_a_wrong_argument_is_named(card, action, error, words):
    with pytest.raises(error, match=words):
        action(card)


@pytest.mark.parametrize("isolated", [False, True])
def test_cards_in_eight_threads_stay_apart(isolated):
    base = tessera.Card("transit", tessera.PURSE_CAP, isolated=isolated)

    def work(amount):
        card = base.fork()
        card.call(TRANSIT, "set_balance", 0x7E55E7, 1, amount)
        start = card.snapshot()
        for _ in range(300):
            card.restore(start)
            assert pay(card, amount).data == bytes([0, 100 - amount, 0, 1]) and card.call(*BALANCE) == amount
            with pytest.raises(tessera.Error, match=f"hook_{amount}"):
                card.call(TRANSIT, f"hook_{amount}")

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(work, range(1, 9)))


def use():
    """Descriptors, children and resident megabytes."""
    gc.collect()
    children = "".join(path.read_text() for path in Path("/proc/self/task").glob("*/children")).split()
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return len(os.listdir("/proc/self/fd")), len(children), pages * os.sysconf("SC_PAGE_SIZE") / 2**20


@pytest.mark.parametrize("isolated, count", [(False, 100_000), (True, 300)])
def test_cards_that_are_dropped_leave_nothing(isolated, count):
    base = tessera.Card("badge", tessera.PURSE_CAP, isolated=isolated, traced=True)

    def churn(count):
        for number in range(count):
            card = base.fork() if number % 10 else tessera.Card("payment", tessera.PURSE_CAP, isolated=isolated)
            assert pay(card).status == 0x9000 and card.transmit(SELECT_BADGE).status in (0x9000, 0x6E00)

    churn(count // 20)
    before = use()
    churn(count)
    after = use()
    # Eleven bytes lost with each of 100,000 cards would be a megabyte.
    assert after[:2] == before[:2] and after[2] - before[2] < 1


def test_a_child_process_leaves_its_parents_workers_alone():
    script = f"""
import os, sys, tessera
card = tessera.Card("badge")
card.transmit("{SELECT_BADGE}")
if os.fork() == 0:
    sys.exit()
os.wait()
print(card.transmit("00200080"), card.crashes)
"""
    assert output(sys.executable, "-c", script) == "<Reply 63C3> []\n"


def test_the_plugin_forks_for_each_test_and_shows_the_trace_and_the_seed(pytester):
    pytester.makepyfile(f"""
        import pytest, tessera

        @pytest.fixture(scope="session")
        def base_card():
            return tessera.Card(tessera.PURSE_CAP, seed=77)

        def pay(card):
            card.transmit("{SELECT_PURSE}")
            return card.transmit("80010000020005")

        @pytest.mark.parametrize("turn", [1, 2])
        def test_fresh(card, turn):
            assert pay(card).data[1] == 95

        def test_wrong(card):
            card.expect("{SELECT_PURSE} \\n 8001000004")
            assert pay(card).status == 0x6985

        def test_torn(card):
            for torn in card.tears(pay):
                assert torn.field("{PURSE}", "balance") == 100
        """)
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(passed=2, failed=2)
    result.stdout.fnmatch_lines(
        [
            "*assert 0x9000 == *",
            "*Tessera: card*",
            "*SELECT*",
            "Hazard: *Purse.java*receiveWithoutData*",
            "*TESSERA_SEED=77*",
            "*Tessera: torn*",
            "This is the card after a power cut after write*",
        ]
    )
