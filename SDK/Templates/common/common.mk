# What every language shares. The Makefile says how to build build/KIND/$(PLUGIN), for each kind of build.

PLUGIN ?= libApplet.so
# The kind of build that `make check` looks at.
CHECKED ?= plain
TESSERA_PROGRAM ?= $(shell test -x .tessera && echo ./.tessera || echo tessera)

# The arguments that run test.apdu inside tessera's own process, where tools can see the plugin and no deadline applies.
in_process = run --in-process --load build/$(1)/product.json test.apdu

# A worker gives the plugin each command and block in memory of exactly its size, so a sanitizer sees one byte too many.
sanitized = $(TESSERA_PROGRAM) run --load build/$(1)/product.json test.apdu

# exec-file leaves out tessera's own symbols, about which gdb would print hundreds of warnings.
# The variable keeps firmware whose globals are RAM in that process too.
debug_at = TESSERA_DEBUG_FIRMWARE=1 gdb -q -ex "exec-file $(TESSERA_PROGRAM)" -ex 'set breakpoint pending on' -ex 'break $(1)' -ex 'run $(call in_process,plain)'

.PHONY: all test check record dist debug coverage sanitize clean
.SECONDARY:

all: build/plain/product.json

test: all
	$(TESSERA_PROGRAM) run --load build/plain/product.json --tear invariant.apdu test.apdu

check: build/$(CHECKED)/product.json
	@rm -rf build/findings
	$(TESSERA_PROGRAM) check build/$(CHECKED)/product.json test.apdu $(addprefix --accept ,$(wildcard accepted.txt)) \
	  --save build/findings --sarif build/check.sarif $(addprefix --sources ,$(SOURCE_ROOT))

record: all
	$(TESSERA_PROGRAM) run --load build/plain/product.json --record test.apdu

dist: build/release/product.json
	mkdir -p dist
	cp build/release/$(PLUGIN) build/release/product.json dist/

clean:
	rm -rf .build build dist

# A product finds its plugin beside it.
build/%/product.json: product.json build/%/$(PLUGIN)
	cp $< $@
