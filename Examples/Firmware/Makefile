# `make test`, with tessera on the PATH. SDK is the folder that holds tessera.h.
SDK ?= ../../SDK/C
TESSERA_PROGRAM ?= tessera

.PHONY: test

test: tickets.so
	$(TESSERA_PROGRAM) run --load tickets.so --tear balanced.apdu ride.apdu
	@# The firmware mends its own torn writes at boot, which the line above tests and `check` cannot know.
	$(TESSERA_PROGRAM) check tickets.so ride.apdu --ignore torn-writes

tickets.so: firmware.c shim.c firmware.h
	$(CC) -shared -fPIC -g -Wall -Wextra -I $(SDK) $(CFLAGS) $(filter %.c,$^) -o $@
