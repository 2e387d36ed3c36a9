include common.mk

RUSTC ?= rustc
FLAGS_plain := -g
FLAGS_release := -O -C strip=debuginfo

# A panic must not unwind into the host.
build/%/libApplet.so: $(wildcard src/*.rs)
	mkdir -p $(@D)
	$(RUSTC) --edition 2021 --crate-type cdylib --crate-name applet -C panic=abort $(FLAGS_$*) src/lib.rs -o $@

debug coverage sanitize:
	$(error make $@ is in the C and Swift templates only)
