# make test        runs the tests; ONLY="a b" runs those whose file or name holds one of the words
# make check       runs everything that CI does; see tests/check.py
# make lint        runs the linters; ONLY chooses as it does for the tests
# make fuzz        runs each fuzzer for FUZZ_SECONDS; ONLY=words runs tests/fuzz/fuzz_words.c alone
# make coverage    shows the lines of the libraries that no test runs, and fails under 95%
# make bench       prints the figures of measurements.md. CORPUS lists folders of modules,
#                  SAMPLES is one of small ones, RELEASE is a spv2mimg in place of 1.1.0's, and
#                  ONLY is any of: corpus samples large files scaling sources mimg archive since

FUZZ_SECONDS ?= 600
CLANG ?= clang
PYTEST ?= pytest-3

UNIT_TESTS = $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
HELPERS = $(BUILD)/library/allocations $(BUILD)/library/threads
FUZZERS = $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/fuzz/fuzz_*.c))

.PHONY: test check lint fuzz coverage bench test-programs helpers fuzzers
.PHONY: strict sanitized thread-sanitized current-headers preprocessor-flags

test-programs: programs $(BUILD)/dump-graph $(UNIT_TESTS) $(HELPERS)
helpers: $(HELPERS)
fuzzers: $(FUZZERS)

$(UNIT_TESTS) $(HELPERS) $(FUZZERS): $(BUILD)/%: $(BUILD)/objects/tests/%.o \
		$(REPORT) $(LIBRARY) $(MIMG)
	@mkdir -p $(@D)
	$(LINK) $(TEST_LINK_FLAGS)
$(UNIT_TESTS): TEST_LINK_FLAGS = -lcmocka
$(FUZZERS): TEST_LINK_FLAGS = -fsanitize=fuzzer
$(BUILD)/library/allocations: TEST_LINK_FLAGS = \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free
$(HELPERS): $(BUILD)/objects/tests/library/digest.o

$(BUILD)/stopwatch: $(BUILD)/objects/scripts/benchmark/stopwatch.o
	$(LINK)

# A test program that needs more objects names them in a file of its own folder.
include $(wildcard tests/*/*.mk)

# Each other build has a folder in this one, and shares what outside tools have made.
variant = mkdir -p $(BUILD)/$@ $(BUILD)/test-cache && \
	ln -sfn ../test-cache $(BUILD)/$@/test-cache && $(MAKE) BUILD=$(BUILD)/$@

strict:
	+$(variant) CC=gcc CFLAGS="-O2 -g -Werror" all test-programs

# The programs' run-time library is shared, so that tests/memory can come before its malloc.
$(PROGRAMS): LDFLAGS += $(PROGRAM_LDFLAGS)
sanitized:
	+$(variant) CC=$(CLANG) test-programs fuzzers CFLAGS="-O1 -gline-tables-only -Werror \
		-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all" \
		PROGRAM_LDFLAGS="-shared-libasan -Wl,-rpath,$$($(CLANG) -print-runtime-dir)"

thread-sanitized:
	+$(variant) CC=$(CLANG) CFLAGS="-gline-tables-only -Werror -fsanitize=thread" all helpers

current-headers:
	+$(variant) CFLAGS=-Werror SPIRV_HEADERS=$(CURRENT_SPIRV_HEADERS) programs

pytest = $(PYTEST) --quiet --numprocesses=auto \
	$(if $(ONLY),-k "$(firstword $(ONLY))$(foreach word,$(wordlist 2,99,$(ONLY)), or $(word))")

test: all test-programs
	SPV2MIMG_BUILD=$(BUILD) $(pytest)

check:
	$(PYTHON) tests/check.py --build $(BUILD)

lint: $(PROGRAMS)
	SPV2MIMG_BUILD=$(BUILD) $(pytest) --dist=load tests/lint

preprocessor-flags:
	@echo $(ALL_CPPFLAGS)

fuzz: sanitized
	SPV2MIMG_BUILD=$(BUILD)/sanitized PYTHONPATH=tests \
		$(PYTHON) tests/fuzz/run.py --seconds $(FUZZ_SECONDS) $(ONLY)

coverage:
	+$(variant) CC=gcc CFLAGS=--coverage test-programs
	find $(BUILD)/$@/objects -name '*.gcda' -delete
	SPV2MIMG_BUILD=$(BUILD)/$@ $(pytest) -m "not once"
	$(PYTHON) scripts/coverage $(patsubst $(BUILD)/%,$(BUILD)/$@/%,$(MIMG) $(LIBRARY))

bench: programs $(BUILD)/stopwatch
	$(PYTHON) scripts/bench --build $(BUILD) $(addprefix --corpus=,$(CORPUS)) \
		$(if $(RELEASE),--release "$(RELEASE)") $(if $(SAMPLES),--samples "$(SAMPLES)") \
		$(BENCH_FLAGS) $(ONLY)
