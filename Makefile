# make            builds the programs and libraries in build/
# make install    installs them; also uninstall and deb. See packaging/install.mk.
# make windows    cross-builds the programs. See packaging/windows.mk.
# make macos      checks that CMake builds for macOS. See packaging/conda.mk.
# make test       runs the tests; also check, lint, fuzz, coverage and bench. See tests/checks.mk.
#
# CC, CFLAGS, CPPFLAGS and LDFLAGS are the user's. SPIRV_HEADERS is the folder that holds
# spirv/unified1/. After changing one of them, run `make clean` or choose another BUILD.

BUILD ?= build
CFLAGS ?= -O3 -g
OBJCOPY ?= objcopy
PYTHON ?= python3
SPIRV_HEADERS ?= /usr/include

VERSION := $(shell sed -n 's/^.define SPV2MIMG_VERSION "\(.*\)"/\1/p' translate/spv2mimg.h)
# The number in both sonames. It changes only if programs built against a release would break.
ABI = 1

WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
ALL_CPPFLAGS = -D_POSIX_C_SOURCE=200809L -D_DARWIN_C_SOURCE -D_FILE_OFFSET_BITS=64 \
	-I. -Imimg -Itranslate -I$(BUILD)/generated $(ARCHIVE_CPPFLAGS) \
	$(addprefix -isystem ,$(filter-out /usr/include,$(SPIRV_HEADERS))) $(CPPFLAGS)
# The programs and both kinds of library share their objects. With these flags, PIC costs nothing.
ALL_CFLAGS = -std=c11 -pthread -fPIC -fvisibility=hidden -fno-semantic-interposition \
	$(WARNINGS) $(CFLAGS)
LINK = $(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(sort $(wildcard $(1))))
tree = $(call objects,$(foreach folder,$(1),$(folder)/*.c $(folder)/*/*.c))
MIMG = $(call tree,mimg)
LIBRARY = $(call tree,support spirv analysis translate)
REPORT = $(call tree,report)
# The side of cli/os/ to build: posix or windows.
SYSTEM = posix
OS_LAYER = $(call objects,cli/os/*.c cli/os/$(SYSTEM)/*.c)
INPUT = $(call tree,cli/input)
GRAMMAR = $(BUILD)/generated/grammar.inc
GRAMMAR_SOURCE = $(SPIRV_HEADERS)/spirv/unified1/spirv.core.grammar.json

# Fossilize archives need zlib and cJSON. An empty ARCHIVE_LIBS leaves them out.
ifeq ($(origin ARCHIVE_LIBS),undefined)
ARCHIVE_LIBS := $(shell pkg-config --libs zlib libcjson 2>/dev/null)
ARCHIVE_CPPFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags zlib libcjson 2>/dev/null))
endif
NO_ARCHIVES = $(call objects,cli/spv2mimg/containers/no_archives.c)
ARCHIVES = $(if $(ARCHIVE_LIBS),$(call tree,cli/spv2mimg/containers/fossilize),$(NO_ARCHIVES))
PROGRAM = $(filter-out $(NO_ARCHIVES),$(call tree,cli/spv2mimg)) $(ARCHIVES)

PROGRAMS = $(BUILD)/spv2mimg $(BUILD)/mimg
LIBRARIES = $(foreach name,libmimg libspv2mimg,$(BUILD)/$(name).a $(BUILD)/$(name).so.$(VERSION))

.PHONY: all programs clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(PROGRAMS) $(LIBRARIES)
programs: $(PROGRAMS)

$(BUILD)/spv2mimg: $(PROGRAM) $(INPUT) $(OS_LAYER) $(REPORT) $(LIBRARY) $(MIMG)
	$(LINK) $(ARCHIVE_LIBS)

$(BUILD)/mimg: $(call tree,cli/mimg) $(call objects,report/text.c report/escape.c) $(INPUT) \
		$(OS_LAYER) $(MIMG)
	$(LINK)

# A tool for debugging the analysis: see docs/internals/architecture.md.
$(BUILD)/dump-graph: $(BUILD)/objects/tools/dump_graph.o $(LIBRARY) $(MIMG)
	$(LINK)

$(BUILD)/libmimg.so.$(VERSION): $(MIMG)
	$(LINK) -shared -Wl,-soname,libmimg.so.$(ABI)

$(BUILD)/libspv2mimg.so.$(VERSION): $(LIBRARY) $(BUILD)/libmimg.so.$(VERSION)
	$(LINK) -shared -Wl,-soname,libspv2mimg.so.$(ABI)

# A static library is one object whose hidden names are local, so that none meets a user's.
# objcopy needs machine code, which gcc writes after -flto only when told to.
LTO = $(filter -flto%,$(CFLAGS))
MACHINE_CODE = $(shell $(CC) -flinker-output=nolto-rel -E - </dev/null >/dev/null 2>&1 && \
	echo -flinker-output=nolto-rel)
$(BUILD)/libmimg.a: $(MIMG)
$(BUILD)/libspv2mimg.a: $(LIBRARY)
$(BUILD)/%.a:
	$(CC) -r -nostdlib $(filter -m% -O%,$(CFLAGS)) $(if $(LTO),-fPIC $(LTO) $(MACHINE_CODE)) \
		-o $(BUILD)/objects/$*.o $^
	$(OBJCOPY) --localize-hidden $(BUILD)/objects/$*.o
	$(AR) rcs $@ $(BUILD)/objects/$*.o

$(BUILD)/objects/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(LIBRARY) $(call tree,tools): | $(GRAMMAR)
$(GRAMMAR): scripts/generate-grammar $(GRAMMAR_SOURCE)
	@mkdir -p $(@D)
	$(PYTHON) $^ >$@

ifeq ($(wildcard $(GRAMMAR_SOURCE)),)
$(GRAMMAR_SOURCE):
	$(error SPIRV-Headers are not in $(SPIRV_HEADERS): run scripts/set-up, or set SPIRV_HEADERS)
endif

clean:
	rm -rf $(BUILD)

include $(wildcard cli/*/*.mk packaging/*.mk report/*/*.mk) tests/checks.mk
-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)
