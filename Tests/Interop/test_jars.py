"""The jars that `make package` has written, with only JUnit beside them, outside the checkout."""

import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import ROOT, TESSERA, output

JUNIT = (
    "junit4 junit-jupiter-api junit-jupiter-engine junit-platform-commons junit-platform-console junit-platform-engine "
    "junit-platform-launcher junit-platform-reporting opentest4j opentest4j-reporting-events "
    "opentest4j-reporting-schema apiguardian-api picocli"
)
PCSC = f"-Dsun.security.smartcardio.library={next(Path('/usr/lib').glob('*/libpcsclite.so.1'), '')}"
PAID = "005F00019000 T=1 "


class Project:
    """Tests/Jars, compiled by the JDK at its own level, in a folder whose name needs escaping in a URL."""

    def __init__(self, folder):
        self.folder = folder
        self.version = output(TESSERA, "--version").split()[1]
        jars = [
            shutil.copy(ROOT / f"dist/{name}-{self.version}.jar", folder) for name in ("tessera", "tessera-jcardsim")
        ]
        self.path = ":".join([*map(str, jars), *(f"/usr/share/java/{name}.jar" for name in JUNIT.split())])
        self.compile(folder / "classes", *(ROOT / "Tests/Jars").rglob("*.java"))

    def compile(self, target, *sources):
        output("javac", "-g", "-nowarn", "-cp", self.path, "-d", target, *sources)

    def words(self, *words, classes="classes"):
        options = ["-XX:TieredStopAtLevel=1", f"-Dtessera.cache={self.folder}/cache"]
        return ["java", *options, "-cp", f"{self.path}:{self.folder / classes}", *map(str, words)]

    def run(self, *words, **options):
        return output(*self.words(*words, **options), cwd=self.folder)

    def junit(self, name, *options, prefix=()):
        """Returns each test's outcome and the text of its failure, by its name."""
        launcher = ["org.junit.platform.console.ConsoleLauncher", "--select-class", name, "--reports-dir", "reports"]
        shutil.rmtree(self.folder / "reports", ignore_errors=True)
        words = [*prefix, *self.words(*options, *launcher)]
        result = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)
        assert result.returncode in (0, 1) and "WARNING in native" not in result.stdout, result.stdout + result.stderr
        outcomes = {}
        for case in ElementTree.parse(self.folder / "reports/TEST-junit-jupiter.xml").iter("testcase"):
            problem = next((each for each in case if each.tag in ("failure", "error", "skipped")), None)
            outcomes[re.sub(r"\(.*\)", "", case.get("name"))] = (
                ("passed", "") if problem is None else (problem.tag, problem.text)
            )
        return outcomes

    def bank(self):
        """What loads the bank's CAP files into the command."""
        path = self.run("suites.Pay").split(" ", 2)[2].strip()
        module = re.search(r"module (\w+)", (Path(path).parent / "index.txt").read_text())[1]
        return f"{path},library=ledger.cap,module={module},aid=F00000000B01"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("50% of a, folder"))


def test_the_jars_own_names_work_and_keep_the_rules_of_jni(project):
    plugin = project.folder / "crashing.so"
    output("cc", "-shared", "-fPIC", "-DFAULT=CRASH", f"-I{ROOT}/SDK/C", ROOT / "Tests/Fixtures/faulty.c", "-o", plugin)
    outcomes = project.junit("bank.CardTest", "-Xcheck:jni", f"-Dcrashing.plugin={plugin}")
    assert len(outcomes) == (ROOT / "Tests/Jars/bank/CardTest.java").read_text().count("@Test")
    assert not [f"{name}: {text}" for name, (outcome, text) in outcomes.items() if outcome != "passed"]


def test_a_junit_4_suite_runs_through_jcardsims_names(project, tmp_path):
    project.compile(tmp_path, ROOT / "Tests/Java/echo/Echo.java")
    # It has no entry for its folder.
    with zipfile.ZipFile(tmp_path / "echo.jar", "w") as jar:
        jar.write(tmp_path / "echo/Echo.class", "echo/Echo.class")
    suites = ["suites.JCardSimTest", "suites.HostedTest"]
    assert "OK (16 tests)" in project.run(f"-Decho.jar={tmp_path}/echo.jar", "org.junit.runner.JUnitCore", *suites)


def test_the_extension_forks_repeats_and_explains(project, tmp_path):
    parallel = ["-Djunit.jupiter.execution.parallel." + each for each in ("enabled=true", "mode.default=concurrent")]
    outcomes = project.junit("suites.ExtensionSample", *parallel, f"-Dtessera.scripts={tmp_path}")
    failed = {name: text for name, (outcome, text) in outcomes.items() if outcome != "passed"}
    # On each of two chips, the second and the third of four tears leave the balance written and the count not.
    torn = [text for name, text in failed.items() if name.startswith("failsForHalfAPayment")]
    cuts = sorted(re.search(r"after a power cut (\w+ write \d)", text)[1] for text in torn)
    assert cuts == ["after write 1"] * 2 + ["before write 2"] * 2
    assert len(outcomes) == 20 + 2 + 2 + 8 and len(failed) == 4 + 2
    assert "no-such-chip" in failed["runsOnChips[2]"]

    report = failed["failsInTheApplet"]
    source = (ROOT / "Tests/Jars/bank/Bank.java").read_text().splitlines()
    line = next(number for number, text in enumerate(source, 1) if "case DIVIDE" in text)
    assert re.search(rf"ArithmeticException.*\n\s+at bank.Bank.process\(Bank.java:{line}\)", report), report
    assert "> SELECT F00000000B01" in report and "< 6F00" in report
    seeds = re.search(r"another card has the seed (\S+)(?s:.*)card with seed (\d+); (-Dtessera.seed=\d+)", report)
    again = project.junit("suites.ExtensionSample", seeds[3])["failsInTheApplet"][1]
    assert f"another card has the seed {seeds[1]} " in again and f"card with seed {seeds[2]};" in again

    script = next(tmp_path.glob("suites.ExtensionSample.eachHasItsOwnFork-*.apdu"))
    assert "set field" in script.read_text() and output(TESSERA, "run", "--load", project.bank(), script)


def test_the_same_tests_run_on_the_card_in_a_pcsc_reader(project):
    prefix = [TESSERA, "pcsc", "--load", project.bank(), "--"]
    outcomes = project.junit("suites.ExtensionSample", PCSC, "-Dtessera.reader=Tessera", prefix=prefix)
    assert outcomes.pop("needsOnlyAChannel") == ("passed", "")
    assert {outcome for outcome, _ in outcomes.values()} == {"skipped"}


@pytest.mark.parametrize("profile", ["standard", "t0"])
def test_the_provider_does_what_the_jdks_own_does_over_pcsc(project, profile):
    reader = [TESSERA, "pcsc", "--profile", profile, "--load", project.bank(), "--"]
    theirs = subprocess.run(
        [*reader, *project.words(PCSC, "suites.Dialogue", "pcsc")], capture_output=True, text=True, check=True
    ).stdout
    assert project.run(f"-Dtessera.profile={profile}", "suites.Dialogue", "own").splitlines() == theirs.splitlines()
    assert "8002050004: 005F00019000" in theirs


def test_properties_choose_the_profile_and_write_coverage(project, tmp_path):
    options = ["-Dtessera.profile=t0", f"-Dtessera.coverage={tmp_path}/new/%p.info", "-Dtessera.sources=src"]
    assert project.run(*options, "suites.Pay").startswith("005F00019000 T=0")
    (file,) = (tmp_path / "new").iterdir()
    assert file.stem.isdigit() and re.search(r"SF:src/ledger/Sum.java\n(?s:.*)DA:8,1\n", file.read_text())


def test_jvms_that_start_at_once_share_a_cache_which_heals_and_sheds_what_is_old(project, tmp_path):
    words = project.words(f"-Dtessera.cache={tmp_path}", "suites.Pay")
    processes = [subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) for _ in range(5)]
    (said,) = {process.communicate()[0] for process in processes}
    assert said.startswith(PAID) and not list(tmp_path.rglob("*.part"))
    cap = Path(said.removeprefix(PAID).strip())
    made = cap.stat().st_ino
    os.truncate(cap.parent.parent / "libtessera.so", 1000)
    old, mine = tmp_path / f"runtime-{'0' * 32}", tmp_path / "mine"
    for folder in (old, mine):
        folder.mkdir()
        os.utime(folder, (0, 0))
    assert output(*words, "twice") == said * 2
    assert cap.stat().st_ino == made and mine.exists() and not old.exists()
    os.truncate(cap, 100)
    assert output(*words) == said and output(*words, "emptied") == said * 2


def test_a_changed_library_is_converted_again(project, tmp_path):
    classes = shutil.copytree(project.folder / "classes", tmp_path / "classes")
    (tmp_path / "Sum.java").write_text(
        (ROOT / "Tests/Jars/ledger/Sum.java").read_text().replace("one + other", "one - other")
    )
    project.compile(classes, tmp_path / "Sum.java")
    assert project.run("suites.Pay").startswith(PAID) and project.run("suites.Pay", classes=classes).startswith("0069")


def test_odd_packages_get_a_card_or_the_cause_even_on_a_small_stack(project, tmp_path):
    def applet(name, body="", parent="javacard.framework.Applet"):
        install = f"public static void install(byte[] b, short o, byte l) {{ new {name}().register(); {body} }}"
        return (
            f"public class {name} extends {parent} {{ {install} public void process(javacard.framework.APDU a) {{}} }}"
        )

    def calling(name, body=""):
        return f"public class {name} {{ public static void f() {{ {body} }} }}"

    def chain(length):
        links = "".join(f"abstract class C{n + 1} extends C{n} {{}} " for n in range(length))
        return f"abstract class C0 extends javacard.framework.Applet {{}} {links}" + applet("A", parent=f"C{length}")

    sources = {
        # Only classes that the applet does not use make a circle of its libraries.
        "p.A": applet("A", "q.Q.f(); r.R.f();"),
        **{f"{one}.{one.upper()}": calling(one.upper()) for one in "qr"},
        **{f"{one}.X": calling("X", f"{other}.{other.upper()}.f();") for one, other in ("qr", "rq")},
        "u.A": applet("A", "v.H.f();"),
        "v.A": applet("A"),
        "v.H": calling("H"),
        "deep.A": chain(60),
        "deeper.A": chain(250),
    }
    for name, text in sources.items():
        file = tmp_path / f"{name.replace('.', '/')}.java"
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"package {name.split('.')[0]}; {text}")
    project.compile(tmp_path, *tmp_path.rglob("*.java"), ROOT / "Tests/Jars/suites/Install.java")
    names = ["p.A", "deep.A", "u.A", "v.A", "deeper.A"]
    said = project.run("-Xss8m", "suites.Install", *names, classes=tmp_path).splitlines()
    assert said[:3] == ["installed"] * 3 and "can share only its shareable interfaces" in said[3]
    assert "superclasses" in " ".join(said[4:])


def test_with_no_home_it_uses_a_private_folder_and_leaves_nothing(project, tmp_path):
    words = project.words("-Dtessera.cache=", "-Duser.home=/proc/none", f"-Djava.io.tmpdir={tmp_path}", "suites.Pay")
    assert output(*words, env={"PATH": os.environ["PATH"]}).startswith(f"{PAID}{tmp_path}/") and not list(
        tmp_path.iterdir()
    )


def test_another_system_gets_one_sentence(project):
    result = subprocess.run(
        project.words("-Dos.arch=riscv64", "suites.Pay"), capture_output=True, text=True, check=False
    )
    sentence = r"this build of Tessera needs Linux on \w+ with glibc [\d.]+ or later, and this is Linux on riscv64\n"
    assert result.returncode == 1 and re.search(sentence, result.stderr), result.stderr


def test_the_jar_is_for_java_8_and_needs_only_the_libraries_that_every_linux_has(project, tmp_path):
    with zipfile.ZipFile(project.folder / f"tessera-{project.version}.jar") as jar:
        assert {jar.read(name)[7] for name in jar.namelist() if name.endswith(".class")} == {52}
        assert "META-INF/notices/libcrypto.txt" in jar.namelist()
        jar.extractall(tmp_path)
    files = [file for file in (tmp_path / "tessera/native").iterdir() if file.read_bytes().startswith(b"\x7fELF")]
    needed = {name for file in files for name in output("patchelf", "--print-needed", file).split()}
    outside = {name.split(".")[0] for name in needed - {file.name for file in files} if not name.startswith("ld-linux")}
    assert outside <= {"libc", "libm", "libgcc_s", "libstdc++", "libz", "libdl", "libpthread", "librt", "libutil"}


@pytest.mark.parametrize("name, page", [("tessera", "tessera/Card"), ("tessera-jcardsim", "com/licel/jcardsim/io/CAD")])
def test_each_jar_has_its_sources_javadoc_and_pom(project, name, page):
    base = ROOT / f"dist/{name}-{project.version}"
    assert f"{page}.java" in zipfile.ZipFile(f"{base}-sources.jar").namelist()
    assert f"{page}.html" in zipfile.ZipFile(f"{base}-javadoc.jar").namelist()
    assert ElementTree.parse(f"{base}.pom").findtext("{*}version") == project.version


def test_each_method_of_the_api_jar_names_its_parameters(tmp_path):
    output(TESSERA, "api", "--target", "3.2", tmp_path / "api.jar")
    names = [name[:-6] for name in zipfile.ZipFile(tmp_path / "api.jar").namelist()]
    methods = re.split(r"\n    descriptor: \(", output("javap", "-v", "-cp", tmp_path / "api.jar", *names))[1:]
    with_parameters = [text for text in methods if not text.startswith(")")]
    assert len(with_parameters) > 400
    for text in with_parameters:
        rows = re.search(r"MethodParameters:\n +Name +Flags\n((?: {6}\w+\n)+)", text)[1].split()
        assert len(set(rows)) == len(re.findall(r"L[^;]+;|[ZBSI]", text[: text.index(")")])), text
