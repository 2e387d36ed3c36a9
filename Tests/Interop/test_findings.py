"""What comes of a check, from the command and from Python: verdicts, accepted findings, SARIF, and scenarios."""

import hashlib
import json
import subprocess
from datetime import timedelta

import attr
import pytest
import sarif_om
import tessera
from conftest import ROOT, TESSERA, output

SELECT = "00A4040006F00000000101"
SECRET = b"open sesame"
# Instruction 01 has a fault in each of two methods. Instruction 03 has one behind a secret that no search can learn.
SOURCE = """package a;
import javacard.framework.*;
import javacard.security.*;
public class A extends Applet {
  static final byte[] DIGEST = {%s};
  final MessageDigest hash = MessageDigest.getInstance(MessageDigest.ALG_SHA_256, false);
  final boolean[] isOpen = JCSystem.makeTransientBooleanArray((short) 1, JCSystem.CLEAR_ON_DESELECT);
  public static void install(byte[] b, short o, byte l) { new A().register(b, (short) (o + 1), b[o]); }
  boolean first(byte index) { return isOpen[index]; }
  boolean second(byte index) { return isOpen[index]; }
  boolean hidden(byte index) { return isOpen[index]; }
  public void process(APDU apdu) {
    byte[] b = apdu.getBuffer();
    if (selectingApplet()) return;
    if (b[1] == 1) { first(b[2]); second(b[3]); return; }
    if (b[1] == 3 && isOpen[0]) { hidden(b[2]); return; }
    if (b[1] != 2) ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
    if (b[4] != 11) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    hash.doFinal(b, (short) 5, apdu.setIncomingAndReceive(), b, (short) 0);
    isOpen[0] = Util.arrayCompare(b, (short) 0, DIGEST, (short) 0, (short) 32) == 0;
    if (!isOpen[0]) ISOException.throwIt(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
  }
}
""" % ", ".join(f"(byte) {byte}" for byte in hashlib.sha256(SECRET).digest())
KIND = "uncaught-exception"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A repository, with the applet in a folder of its own."""
    root = tmp_path_factory.mktemp("repository")
    folder = root / "my applet"
    (root / ".git").mkdir()
    (folder / "src/a").mkdir(parents=True)
    (folder / "src/a/A.java").write_text(SOURCE)
    output(TESSERA, "api", "api.jar", cwd=folder)
    javac = ["javac", "-J-XX:TieredStopAtLevel=1", "-g", "--release", "8", "-cp", "api.jar", "-d", "classes"]
    output(*javac, "src/a/A.java", cwd=folder)
    output(TESSERA, "convert", "--debug", "--aid", "F000000001", "--output", "a.cap", "classes", cwd=folder)
    return folder


def check(project, *words):
    command = [TESSERA, "check", "a.cap", "--commands", "0", *map(str, words)]
    return subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)


def accepting(tmp_path, text):
    (tmp_path / "accepted.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    return tmp_path / "accepted.txt"


def methods(entries):
    return sorted(entry["place"].split()[0] for entry in entries)


@pytest.fixture(scope="module")
def half_accepted(project):
    """The JSON and the SARIF of one run, in which one of the two findings is accepted."""
    text = f"# Ours.\r\n{KIND.upper()}\tin A.first  # It is {{meant}}.\r\n{KIND} in irst # The end of a name.\r\n"
    options = ["--accept", accepting(project, text.encode("utf-16")), "--sarif", "a.sarif", "--sources", "src"]
    result = check(project, "--json", *options)
    assert (result.returncode, result.stderr) == (1, "")
    return json.loads(result.stdout), json.loads((project / "a.sarif").read_text())


def test_an_accepted_finding_hides_no_other_of_its_kind_and_instruction(half_accepted):
    report, _ = half_accepted
    assert (methods(report["findings"]), methods(report["accepted"])) == (["a.A.second"], ["a.A.first"])
    assert report["verdict"] == "failed" and report["accepted"][0]["reason"] == "It is {meant}."
    assert [line.split("/")[-1] for line in report["unusedAcceptances"]] == [f"accepted.txt:3: {KIND} in irst"]


def test_the_line_that_a_finding_shows_accepts_it(project, half_accepted, tmp_path):
    shown = half_accepted[0]["findings"][0]["acceptance"]
    text = f"{shown} Why not.\n{KIND} at A.java:9 instruction 01 # This too."
    result = check(project, "--accept", accepting(tmp_path, text))
    assert result.returncode == 0, result.stdout
    verdict = result.stdout.splitlines()[-1]
    assert verdict.startswith("ok      a.cap: no findings and 2 accepted") and "there is no script" in verdict


@pytest.mark.parametrize(
    "line, words",
    [
        (f"{KIND} in A.first #", "say after a # why"),
        (f"{KIND} # Everywhere.", "after the kind comes its place"),
        (f"{KIND} in A.first because it is", 'not "because"; a reason starts with #'),
        (f"{KIND} at A.java # No line.", "FILE:LINE"),
        ("uncaught_exception in A.first # So.", f"did you mean {KIND}?"),
    ],
)
def test_a_line_that_cannot_be_read_is_refused_by_its_number(project, tmp_path, line, words):
    result = check(project, "--accept", accepting(tmp_path, "\n" + line))
    assert result.returncode == 2 and "accepted.txt:2: " in result.stderr and words in result.stderr


def model(name, value):
    """Builds Microsoft's object model of the schema, which refuses a property that is unknown or missing."""
    classes = {"runs": "Run", "driver": "ToolComponent", "rules": "ReportingDescriptor"}
    classes |= {"defaultConfiguration": "ReportingConfiguration", "toolExecutionNotifications": "Notification"}
    classes |= dict.fromkeys(["shortDescription", "fullDescription", "help"], "MultiformatMessageString")
    if isinstance(value, list):
        return [model(name, each) for each in value]
    if not isinstance(value, dict) or name in ("properties", "partialFingerprints"):
        return value
    kind = getattr(sarif_om, classes.get(name, name[0].upper() + name[1:].removesuffix("s")))
    names = {field.metadata["schema_property_name"]: field.name for field in attr.fields(kind)}
    return kind(**{names[key]: model(key, each) for key, each in value.items()})


def test_sarif_has_each_place_in_the_repository_and_suppresses_what_is_accepted(half_accepted):
    report, log = half_accepted
    run = model("sarifLog", log).runs[0]
    accepted, found = run.results
    assert (accepted.level, found.level, found.suppressions) == ("note", "error", [])
    assert accepted.suppressions[0].justification == "It is {meant}." and "{{meant}}" in accepted.message.text
    place = found.locations[0].physical_location
    assert (place.artifact_location.uri, place.region.start_line) == ("my%20applet/src/a/A.java", 10)
    assert found.properties["script"] == report["findings"][0]["script"]
    assert found.partial_fingerprints != accepted.partial_fingerprints
    assert all(rule.help.text and rule.short_description.text for rule in run.tool.driver.rules)
    assert found.rule_id == KIND and KIND in [rule.id for rule in run.tool.driver.rules]


def test_a_check_that_had_no_time_is_no_pass_and_writes_the_files_that_it_can(project, tmp_path):
    (tmp_path / "slow.apdu").write_text(f"{SELECT}\nrepeat 1000000 {' then '.join(['00010000'] * 100)}")
    result = check(project, tmp_path / "slow.apdu", "--time", "0.000001", "--junit", tmp_path / "a.xml")
    assert result.returncode == 3 and "INCOMPLETE  a.cap: --time left no room for" in result.stdout
    assert 'failures="1"' in (tmp_path / "a.xml").read_text()
    (tmp_path / "mine.sarif").write_text("{}")
    result = check(project, "--sarif", tmp_path / "mine.sarif")
    assert (result.returncode, result.stdout, (tmp_path / "mine.sarif").read_text()) == (2, "", "{}")


def test_an_applet_in_which_nothing_succeeds_is_no_pass(tmp_path):
    sources = ["-I", ROOT / "SDK/C", "-DFAULT=NEVER_SELECTED", ROOT / "Tests/Fixtures/faulty.c"]
    output("cc", "-shared", "-fPIC", *sources, "-o", tmp_path / "a.so")
    report = tessera.check(tmp_path / "a.so", ignore=["script"], deadline=timedelta(0))
    assert (report.verdict, report.findings) == ("incomplete", [])
    with pytest.raises(AssertionError, match="INCOMPLETE .* no command but SELECT succeeded"):
        report.expect_no_findings()


def test_a_long_script_is_shortened_on_the_screen_and_saved_whole(project, tmp_path):
    (tmp_path / "long.apdu").write_text(f"{SELECT}\n" * 30 + f"{SELECT} -> 6A82")
    result = check(project, tmp_path / "long.apdu", "--ignore", KIND, "--save", tmp_path)
    assert "... 12 more lines" in result.stdout and result.stdout.count("00A40400") < 25
    assert (tmp_path / "finding-1-script.apdu").read_text().count("00A40400") == 31


def test_a_scenario_leads_a_check_past_a_secret(project):
    def scenario(card):
        card.transmit(SELECT)
        card.transmit(bytes([0, 2, 0, 0, len(SECRET)]) + SECRET)
        assert card.transmit("00030000").status == 0x9000

    report = tessera.check(project / "a.cap", scenario, commands=0)
    (finding,) = [each for each in report.findings if each.place == "a.A.hidden (A.java:11)" and each.kind == KIND]
    assert (finding.file, finding.line, finding.reason, report.verdict) == ("a/A.java", 11, None, "failed")
    assert finding.summary in [each["summary"] for each in json.loads(report.json)["findings"]]
    with pytest.raises(AssertionError, match="ArrayIndexOutOfBounds"):
        tessera.Card(project / "a.cap").expect(finding.script.replace("seed 1\n", ""))
    with pytest.raises(AssertionError, match=r"At a\.A\.hidden"):
        report.expect_no_findings()


def test_what_a_check_cannot_use_is_refused(project):
    def installing(card):
        card.transmit(SELECT)
        card.load("badge")

    with pytest.raises(tessera.Error, match="scenario-1: a check cannot repeat it, since something was installed"):
        tessera.check(project / "a.cap", installing)
    with pytest.raises(tessera.Error, match="scenario-1: it has done nothing"):
        tessera.check(project / "a.cap", lambda card: card.fork().transmit(SELECT))
    with pytest.raises(tessera.Error, match="no kind of finding"):
        tessera.check(project / "a.cap", ignore="everything")
    assert tessera.check(project / "a.cap", time=timedelta(microseconds=1)).verdict == "incomplete"
