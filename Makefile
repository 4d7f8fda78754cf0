# make          builds build/spv2mimg and build/mimg
# make test     runs the tests; ONLY=word runs the files whose name holds it
# make lint     runs the linters and type checkers

BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= python3
SPIRV_HEADERS ?= /usr/include

WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
ALL_CPPFLAGS = -D_POSIX_C_SOURCE=200809L -I. -Imimg -Itranslate -I$(BUILD)/generated \
	$(addprefix -isystem ,$(filter-out /usr/include,$(SPIRV_HEADERS))) $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -pthread -fvisibility=hidden $(WARNINGS) $(CFLAGS)
LINK = $(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^

objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard $(1)))
MIMG = $(call objects,mimg/*.c)
LIBRARY = $(call objects,spirv/*.c translate/*.c translate/routine/*.c)
REPORT = $(call objects,report/*.c)
GRAMMAR = $(BUILD)/generated/grammar.inc
UNIT_TESTS = $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/test_*.c))

.PHONY: all test bench lint clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/spv2mimg $(BUILD)/mimg

$(BUILD)/spv2mimg: $(call objects,cli/spv2mimg/*.c) $(REPORT) $(LIBRARY) $(MIMG)
	$(LINK)

$(BUILD)/mimg: $(call objects,cli/mimg/*.c) $(MIMG)
	$(LINK)

$(BUILD)/objects/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/objects/spirv/grammar.o: $(GRAMMAR)
$(GRAMMAR): scripts/generate-grammar $(SPIRV_HEADERS)/spirv/unified1/spirv.core.grammar.json
	@mkdir -p $(@D)
	$(PYTHON) $^ >$@

$(BUILD)/unit/%: $(BUILD)/objects/tests/unit/%.o $(REPORT) $(LIBRARY) $(MIMG)
	@mkdir -p $(@D)
	$(LINK) -lcmocka

test: all $(UNIT_TESTS)
	$(PYTHON) tests/run.py --build $(BUILD) $(ONLY)

$(BUILD)/stopwatch: $(BUILD)/objects/scripts/benchmark/stopwatch.o
	$(LINK)

bench: all $(BUILD)/stopwatch
	$(PYTHON) scripts/bench --build $(BUILD) $(CORPUS:%=--corpus %) $(BENCH_FLAGS) $(ONLY)

lint: $(GRAMMAR)
	scripts/lint $(ALL_CPPFLAGS)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
