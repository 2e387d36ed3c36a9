# `make test`, with tessera on the PATH. SDK is the folder that holds tessera.h.
SDK ?= ../../SDK/C
TESSERA_PROGRAM ?= tessera

.PHONY: test

test: ndef.so
	$(TESSERA_PROGRAM) run --load product.json --tear whole-message.apdu rewrite.apdu
	$(TESSERA_PROGRAM) check product.json rewrite.apdu

ndef.so: ndef.c
	$(CC) -shared -fPIC -g -Wall -Wextra -I $(SDK) $(CFLAGS) $(filter %.c,$^) -o $@
