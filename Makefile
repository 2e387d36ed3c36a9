# The two commands to know are `make demo` and `make test`. They, `make install` and `make package` install the system
# packages that they lack; every other target lists them.

SWIFT_FLAGS := -Xswiftc -warnings-as-errors
# What users get, with the slowest first. The package has test code too, which only the tests build.
PRODUCTS := tessera tessera-worker TesseraPayment TesseraTransit TesseraBadge TesseraHost TesseraReaderDriver
SOURCES := $(wildcard SDK Sources Plugins Tests Examples)
SWIFT_FILES = Package.swift $(shell find $(SOURCES) -name .build -prune -o -name "*.swift" -print)
C_FILES = $(shell find $(SOURCES) -name .build -prune -o -name '*.c' -print)
C_HEADERS = $(shell find $(SOURCES) -name .build -prune -o -name '*.h' -print)
JAVA_FILES = $(shell find $(SOURCES) -name .build -prune -o -name '*.java' -print)
JDK = $(realpath $(dir $(realpath $(shell command -v javac)))..)
JUNIT = $(subst $() ,:,$(patsubst %,/usr/share/java/%.jar,junit4 junit-jupiter-api junit-platform-commons opentest4j apiguardian-api))
C_INCLUDES = -I SDK/C -I SDK/Host -isystem /usr/include/PCSC -isystem $(JDK)/include -isystem $(JDK)/include/linux \
  $(addprefix -I ,$(shell find $(SOURCES) -name .build -prune -o -name include -print))
PYTHON_FILES := .ci/check-api .ci/check-docs .ci/check-imports scripts/certify-payment scripts/chips scripts/describe scripts/scale scripts/soak
RUST_ROOTS := SDK/Rust/src/lib.rs SDK/Templates/rust/src/lib.rs Tests/Rust/src/lib.rs
PYTEST := .build/interop/clients/bin/python -B -m pytest -q -p no:cacheprovider
PREFIX ?= /usr/local
COUNT ?= 1000000
TIME ?= 60
SEED ?= 0
C_WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror

.PHONY: all demo install uninstall package systems test quick python interop growth examples races soak scale bench kills fuzz lint lint-sources lint-java format clean

all:
	@scripts/packages build
	@for product in $(PRODUCTS); do swift build -c release $(SWIFT_FLAGS) --product $$product || exit 1; done

demo:
	@scripts/packages --install build
	@$(MAKE) --no-print-directory all
	@echo
	@.build/release/tessera demo --short

# Under sudo there may be no swift on the PATH, and then this installs what `make` has built.
install:
	@! command -v swift > /dev/null || { scripts/packages --install build && $(MAKE) --no-print-directory all; }
	@scripts/packages --install install
	@scripts/packages --install java jars || true
	scripts/install "$(DESTDIR)$(PREFIX)"

uninstall:
	scripts/install "$(DESTDIR)$(PREFIX)" --remove

package: all
	@scripts/packages --install install java jars
	@scripts/packages --install package || true
	scripts/package

systems: package
	@scripts/packages systems
	scripts/try-package bookworm trixie

# The tests link the release build's own objects, since the optimizer can have faults too. The second run leaves out
# what isolation cannot change: the command always isolates, and the converter runs no plugin.
test:
	@scripts/packages --install build test java
	swift build -c release $(SWIFT_FLAGS) --build-tests
	swift test -c release --quiet --skip-build
	TESSERA_ISOLATE=1 swift test -c release --quiet --skip-build --skip "KillTests|Tessera(CLI|Checks|Converter)Tests"
	@test -n "$$TESSERA_TEST_DATA" || echo "Skipped: the tests of public vectors and CAP files, which need TESSERA_TEST_DATA."
	@test -n "$$TESSERA_CAPS" || echo "Skipped: the tests of public applets, which need TESSERA_CAPS."
	@echo "Not run: the tests with outside clients (make interop), and the examples (make examples)."

# After an edit: the tests whose names match FILTER, in-process, on the debug build, which is quick to bring up to date.
quick:
	@scripts/packages build test java
	@test -n "$$FILTER" || { echo "Name some tests, as in: make quick FILTER=InstructionTests" >&2; exit 2; }
	swift build $(SWIFT_FLAGS) --build-tests
	@swift test list --skip-build | grep -qE -- "$$FILTER" || { echo "No test matches $$FILTER." >&2; exit 2; }
	swift test --quiet --skip-build --filter "$$FILTER"

# The Python environment of the tests, the examples and the benchmark, with this build's wheel in it.
python: all
	@scripts/packages python
	@$(MAKE) --no-print-directory .build/interop/wheel

interop: package python
	@scripts/packages java interop
	@$(MAKE) --no-print-directory .build/interop/emvtool
	$(PYTEST) --numprocesses auto --dist loadfile --ignore Tests/Interop/test_growth.py Tests/Interop

# It builds a later Tessera from a patched copy of the source.
growth: python
	$(PYTEST) Tests/Interop/test_growth.py

# The Swift examples share a build folder, so that Tessera is compiled once for them.
examples: python
	@scripts/packages java interop
	$(PYTEST) Examples/FareGate/test_gate.py
	.build/release/tessera pcsc --load transit --contactless -- $(PYTEST) Examples/FareGate/test_reader.py
	for example in NDEF Firmware JavaPurse; do $(MAKE) -C Examples/$$example test TESSERA_PROGRAM="'$(CURDIR)/.build/release/tessera'" || exit 1; done
	export PATH="$(CURDIR)/.build/interop/clients/bin:$$PATH"; \
	for example in Wallet JavaPurse Loyalty Turnstile; do swift test --package-path Examples/$$example --scratch-path .build/examples \
	  -debug-info-format none $(SWIFT_FLAGS) || exit 1; done
	$(MAKE) -C Examples/CarKey test TESSERA_PROGRAM="'$(CURDIR)/.build/release/tessera'" PYTEST='../../$(PYTEST)'

# A Swift plugin calls parts of the sanitizer that the test program exports only when it is told to.
races:
	@scripts/packages build test java
	swift test --scratch-path .build/races --sanitize thread -Xlinker --export-dynamic --filter 'SideBySide|SeveralThreads'

soak: all
	scripts/soak .build/release/tessera $(COUNT)

scale: all
	@scripts/packages measure
	scripts/scale .build/release/tessera

bench: python
	@scripts/packages measure java jars
	mkdir -p .build/bench
	cc -O2 -shared -fPIC -I SDK/C Tests/Benchmarks/echo.c -o .build/bench/echo.so
	echo "void nothing(void) {}" | cc -O2 -shared -fPIC -x c - -o .build/bench/nothing.so
	echo | swiftc -O - -o .build/bench/empty
	cp .build/interop/wheel/share/tessera/maven/tessera/tessera/*/*[0-9].jar .build/bench/tessera.jar
	cp .build/interop/wheel/share/tessera/maven/tessera/tessera-jcardsim/*/*[0-9].jar .build/bench/tessera-jcardsim.jar
	javac -cp '.build/bench/*' -d .build/bench/peer Tests/Benchmarks/Peer.java Tests/Java/echo/*.java Tests/Java/multiply/*.java
	.build/release/tessera convert --debug --package echo --aid F000000001 --output .build/bench/echo.cap .build/bench/peer/echo
	cc -O2 Tests/Benchmarks/peer.c -o .build/bench/c-peer $$(PKG_CONFIG_PATH=.build/interop/wheel/lib/pkgconfig pkg-config --cflags --libs libtessera)
	TESSERA_BENCH=1 swift build -c release $(SWIFT_FLAGS) --product Bench
	.build/release/Bench $(KEYS)

kills:
	@scripts/packages build test java
	swift build -c release $(SWIFT_FLAGS) --build-tests
	TESSERA_KILLS=1000 swift test -c release --skip-build --filter KillTests

fuzz: all
	@scripts/packages build test java
	scripts/fuzz $(TIME) $(SEED)

lint: lint-sources lint-java

# All of the lint that needs no build.
lint-sources:
	@scripts/packages build lint
	@echo "swift format lint --strict on $(words $(SWIFT_FILES)) files"
	@swift format lint --strict --parallel $(SWIFT_FILES)
	@echo "clang-format, clang-tidy and cc on $(words $(C_FILES) $(C_HEADERS)) C files"
	@clang-format --dry-run --Werror $(C_FILES) $(C_HEADERS)
	@clang-tidy --quiet $(C_FILES) -- -std=c11 $(C_INCLUDES)
	@cc -std=c11 $(C_WARNINGS) -fsyntax-only $(C_INCLUDES) $(C_FILES)
	for header in SDK/C/tessera.h SDK/C/tessera/*.h SDK/Host/libtessera.h; do \
	  cc -x c -std=c11 $(C_WARNINGS) -fsyntax-only $$header && \
	  c++ -x c++ -std=c++17 $(C_WARNINGS) -fsyntax-only $$header || exit 1; \
	done
	rustfmt --check --edition 2021 $(RUST_ROOTS)
	for crate in SDK/Rust Tests/Rust; do \
	  cargo clippy --quiet --offline --target-dir .build/clippy --manifest-path $$crate/Cargo.toml -- -D warnings || exit 1; \
	done
	rustc --edition 2021 --crate-type rlib --crate-name tessera --emit metadata --out-dir .build/clippy SDK/Rust/src/lib.rs
	clippy-driver --edition 2021 --crate-type cdylib -D warnings --emit metadata --out-dir .build/clippy \
	  --extern tessera=.build/clippy/libtessera.rmeta SDK/Templates/rust/src/lib.rs
	shellcheck .ci/run .ci/full Tests/Java/build scripts/fuzz scripts/install scripts/jars scripts/package scripts/packages scripts/try-package scripts/wheel
	flake8 --max-line-length 120 $(PYTHON_FILES) SDK/Python Tests/Interop Tests/Benchmarks Examples/FareGate Examples/CarKey Examples/Turnstile
	mypy --strict --scripts-are-modules --cache-dir .build/mypy $(PYTHON_FILES)
	mypy --strict --ignore-missing-imports --no-site-packages --cache-dir .build/mypy Examples/FareGate/gate.py Examples/CarKey/car.py \
	  Examples/Turnstile/*.py
	mypy --strict --ignore-missing-imports --allow-untyped-decorators --no-site-packages --cache-dir .build/mypy SDK/Python
	tsc --allowJs --checkJs --noEmit --strict --noUnusedLocals --target es2022 --typeRoots .build/none Sources/Tools/TesseraTrace/Page/page.js
	.ci/check-imports

lint-java: all
	@scripts/packages java lint
	@echo "clang-format and javac on $(words $(JAVA_FILES)) Java files"
	@clang-format --dry-run --Werror $(JAVA_FILES)
	@mkdir -p .build/java && .build/release/tessera api --target 3.2 .build/java/api.jar
	@javac -Xlint:all,-path -Werror -cp .build/java/api.jar:$(JUNIT) -d .build/java $(filter-out Tests/Java/%,$(JAVA_FILES))

format:
	@scripts/packages lint
	@swift format --in-place --parallel $(SWIFT_FILES)
	@clang-format -i $(C_FILES) $(C_HEADERS) $(JAVA_FILES)
	@rustfmt --edition 2021 $(RUST_ROOTS)

clean:
	rm -rf .build dist Examples/*/.build Examples/*/build Examples/*/*.so

.build/interop/wheel: .build/interop/clients $(wildcard .build/release/*.so .build/release/tessera-worker SDK/Python/*.py SDK/Python/tessera/*) \
  $(shell find SDK/Java -type f)
	rm -rf $@ $@.new
	scripts/install $@.new
	scripts/wheel $@.new $@.new
	$</bin/pip install --quiet --no-index --force-reinstall $@.new/*.whl
	mv $@.new $@

.build/interop/clients: Tests/Interop/requirements.txt
.build/interop/emvtool: Tests/Interop/requirements-emvtool.txt
.build/interop/clients .build/interop/emvtool:
	rm -rf $@
	/usr/bin/python3 -m venv $@
	$@/bin/pip install --quiet --requirement $< || { rm -rf $@; exit 1; }
