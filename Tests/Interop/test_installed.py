"""What `make package` writes, used where there is no checkout, no build folder and no Swift toolchain."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from conftest import ROOT, output

TOOLCHAIN = Path(shutil.which("swiftc")).resolve().parent.parent / "lib/swift"


def alone(prefix, script, folder):
    """Runs a script with empty folders mounted over the checkout and Swift's runtime."""
    hide = "; ".join(f"mount -t tmpfs tmpfs {shlex.quote(str(path))}" for path in (ROOT, TOOLCHAIN))
    environment = {"PATH": f"{prefix}/bin:/usr/bin:/bin", "PREFIX": str(prefix)}
    return output(
        "unshare", "--map-root-user", "--mount", "bash", "-ec", f"{hide}; {script}", cwd=folder, env=environment
    )


def test_the_archive_runs_the_demo_an_image_and_a_reader(prefix, tmp_path):
    shutil.copy(ROOT / "Tests/Fixtures/format-1.card", tmp_path)
    script = """
        tessera --version; tessera demo --json; tessera inspect "$PREFIX/share/tessera/transit.json"
        tessera pcsc --card format-1.card -- opensc-tool -c default -s 00A4040005A000000308 -s 00200080
    """
    said = alone(prefix, script, tmp_path)
    assert said.startswith("tessera 1.1.0 (plugin ABI 1, card image format 3)\n")
    assert said.count('"succeeded" : true') == 5 and "Product transit" in said and "SW1=0x63, SW2=0xC2" in said


def test_a_template_builds_from_the_archive_and_so_does_a_plugin_with_pkg_config(prefix, tmp_path):
    script = """
        tessera new applet --lang c; make -C applet test
        export PKG_CONFIG_PATH="$PREFIX/lib/pkgconfig"
        eval "cc -shared -fPIC $(pkg-config --cflags tessera) applet/applet.c -o a.so"
        tessera inspect a.so
    """
    said = alone(prefix, script, tmp_path)
    assert "24 tears" in said and "Plugin My applet" in said


def test_with_a_jdk_alone_a_planted_bug_is_found_by_its_line(prefix, tmp_path):
    script = """
        tessera apdu --load "$PREFIX/share/tessera/purse.cap" 00A4040006F00000003001 80CA000004
        tessera new applet --lang java; cd applet; make test coverage
        javac -cp "$PREFIX/share/tessera/javacard-api.jar" -d ../classes src/main/java/applet/*.java
        sed -i 's/JCSystem.*Transaction();//' src/main/java/applet/MyApplet.java
        grep -n 'count = newCount' src/main/java/applet/MyApplet.java
        ! make test
    """
    said = alone(prefix, script, tmp_path)
    line = re.search(r"(\d+): +count = newCount", said)[1]
    assert "006400009000" in said and " branches" in said
    assert f"(write applet.MyApplet.count (MyApplet.java:{line}): 0001)" in said


def test_the_wheel_runs_in_a_new_environment(prefix, tmp_path):
    shutil.copy(next((ROOT / "dist").glob("tessera-1.1.0-*.whl")), tmp_path)
    shutil.copy(prefix / "share/tessera/purse.cap", tmp_path)
    (tmp_path / "first.py").write_text("""
import tessera

def scenario(card):
    card.transmit("00A4040006F00000003001")
    card.transmit("8001000002000504")

base = tessera.Card("badge", "purse.cap", seed=1, profile="strict")
print(hex(base.transmit("00A4040005A00000030800").status))
print(sorted({torn.field("F00000003001", "balance") for torn in base.fork().tears(scenario)}))
""")
    script = """
        mount -t tmpfs tmpfs "$PREFIX"
        python3 -m venv new; new/bin/pip -q install --no-index *.whl; new/bin/python first.py
    """
    assert alone(prefix, script, tmp_path) == "0x9000\n[95, 100]\n"


@pytest.mark.parametrize("language", ["c", "swift", "rust", "java"])
def test_a_colleagues_dist_folder_loads_in_both_modes(prefix, tmp_path, language):
    output(prefix / "bin/tessera", "new", tmp_path / "theirs", "--lang", language)
    output("make", "-C", tmp_path / "theirs", "dist")
    for name in ("dist", "test.apdu"):
        shutil.move(tmp_path / "theirs" / name, tmp_path)
    shutil.rmtree(tmp_path / "theirs")
    # What goes to a chip has no names of fields.
    script = "sed -i /^field/d test.apdu; "
    script += "for mode in '' --in-process; do tessera run --load dist/product.json test.apdu $mode; done"
    assert alone(prefix, script, tmp_path).count("ok      test.apdu") == 2


def test_the_manual_page_and_the_completions_have_every_command(prefix, tmp_path):
    page = output("man", "--warnings", "-l", prefix / "share/man/man1/tessera.1")
    assert "warning" not in page and all(word in page for word in ("--show-secrets", "--vpcd", "--tear", "--lang"))
    script = """
        . "$PREFIX/share/bash-completion/completions/tessera"; zsh -n "$PREFIX/share/zsh/site-functions/_tessera"
        complete_() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _tessera; echo "${COMPREPLY[*]}"; }
        complete_ tessera c; complete_ tessera run --re; complete_ tessera apdu --load b
    """
    assert alone(prefix, script, tmp_path).splitlines() == ["card check call convert", "--record", "badge"]


def test_the_debian_package_has_the_same_files_and_names_its_libraries(prefix, tmp_path):
    package = next((ROOT / "dist").glob("tessera_1.1.0_*.deb"))
    output("dpkg-deb", "--extract", package, tmp_path)
    output("diff", "-r", tmp_path / "usr", prefix)
    depends = output("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libc6 (>=", "libssl3", "libsqlite3-0", "libffi8", "libseccomp2"))
    # The builder's own patch level is not demanded.
    assert output("dpkg-query", "--show", "--showformat=${source:Upstream-Version}", "libssl-dev") not in depends
    assert "Inst tessera" in output("apt-get", "install", "--simulate", package)


def test_uninstall_removes_what_install_put_there_and_nothing_else(tmp_path):
    (tmp_path / "opt/x/bin").mkdir(parents=True)
    (tmp_path / "opt/x/bin/other").touch()
    words = ["make", "-C", ROOT, f"DESTDIR={tmp_path}", "PREFIX=/opt/x"]
    output(*words, "install")
    assert "9000" in output(tmp_path / "opt/x/bin/tessera", "apdu", "--load", "payment", "00A4040007A000000003101000")
    output(*words, "uninstall")
    assert [path.name for path in tmp_path.rglob("*") if not path.is_dir()] == ["other"]
