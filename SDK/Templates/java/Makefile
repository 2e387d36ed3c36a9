PLUGIN := applet.cap
include common.mk

# The version of Java Card that the applet may use, from 2.2.1 to 3.2.
TARGET ?= 3.0.5
PACKAGE_AID := F000000001
APPLET := MyApplet=F00000000101
SOURCE_ROOT := src/main/java
SOURCES := $(shell find $(SOURCE_ROOT) -name '*.java')
# A chip is sent no names or source lines, but they would be in the file.
FLAGS_plain := --debug
MAVEN ?= mvn

run := $(TESSERA_PROGRAM) run --load build/plain/product.json test.apdu

.PHONY: usage junit FORCE

build/api-%.jar:
	mkdir -p $(@D)
	$(TESSERA_PROGRAM) api --target $* $@

# It changes only when the settings do, as with `make TARGET=3.0.4`.
build/settings: FORCE
	@mkdir -p $(@D)
	@echo $(TARGET) $(PACKAGE_AID) $(APPLET) | cmp -s - $@ || echo $(TARGET) $(PACKAGE_AID) $(APPLET) > $@

# javac writes the class of each StringPool annotation with this processor. Sources that have none do without it.
POOLS := $(shell grep -l -w StringPool $(SOURCES) /dev/null)
PROCESSOR := build/processor/tessera/annotations/StringPoolProcessor.class
PROCESSING = $(if $(POOLS),-processorpath build/processor:build/api-$(TARGET).jar -processor tessera.annotations.StringPoolProcessor)

$(PROCESSOR): sdk/StringPoolProcessor.java build/api-3.0.4.jar
	mkdir -p build/processor
	javac -cp build/api-3.0.4.jar -d build/processor $<

# The folders are there so that deleting a source file counts as a change.
build/%/applet.cap: $(SOURCES) $(shell find $(SOURCE_ROOT) -type d) build/api-$(TARGET).jar $(if $(POOLS),$(PROCESSOR)) build/settings Makefile
	rm -rf $(@D)/classes
	mkdir -p $(@D)/classes
	javac -g -Xlint:all,-options,-processing -encoding UTF-8 $(RELEASE) $(PROCESSING) -cp build/api-$(TARGET).jar -d $(@D)/classes $(SOURCES)
	$(TESSERA_PROGRAM) convert --target $(TARGET) --aid $(PACKAGE_AID) --applet $(APPLET) $(FLAGS_$*) --output $@ $(@D)/classes

# The javac of Java 8 has no --release, and needs none.
RELEASE = $(if $(findstring javac 1.8,$(shell javac -version 2>&1)),,--release 8)

debug: all
	-$(run) --trace build/trace.txt --show-lines --show-secrets
	@cat build/trace.txt

coverage: all
	$(run) --coverage build/coverage.info --sources $(SOURCE_ROOT)

usage: all
	$(run) --usage

# There is no such build to make: the machine always checks each index, type and reference.
sanitize: test

junit: .tessera-maven
	$(MAVEN) test

# The jars are installed with the command.
.tessera-maven:
	program=$$(command -v $(TESSERA_PROGRAM)) && ln -sfn "$$(dirname "$$(readlink -f "$$program")")/../../share/tessera/maven" $@
