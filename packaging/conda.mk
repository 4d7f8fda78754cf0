# Checks whose tools Debian lacks. conda-forge has them.
# make macos        compiles and links the CMake build for macOS; ZIG is the compiler
# make lint-action  checks action.yml, and a workflow that uses it; ACTIONLINT is the linter

ZIG ?= zig
ACTIONLINT ?= actionlint
MACOS_BUILD = $(abspath $(BUILD))/macos

.PHONY: macos lint-action

# zig brings Apple's C headers but no other library. So this build has no server and no archives.
macos:
	mkdir -p $(MACOS_BUILD)
	for tool in ar ranlib; do \
		printf '#!/bin/sh\nexec "%s" %s "$$@"\n' "$(ZIG)" $$tool >$(MACOS_BUILD)/$$tool; \
		chmod +x $(MACOS_BUILD)/$$tool; \
	done
	CC="$(ZIG) cc -target aarch64-macos" cmake -B $(MACOS_BUILD) -DCMAKE_SYSTEM_NAME=Darwin \
		-DCMAKE_AR=$(MACOS_BUILD)/ar -DCMAKE_RANLIB=$(MACOS_BUILD)/ranlib \
		-DCMAKE_C_FLAGS="$(WARNINGS)" -DCMAKE_BUILD_TYPE=Debug \
		-DSPV2MIMG_SPIRV_HEADERS=$(SPIRV_HEADERS) -DCMAKE_FIND_ROOT_PATH=$(MACOS_BUILD) \
		-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY
	+cmake --build $(MACOS_BUILD)

lint-action:
	$(PYTHON) tests/lint/lint_action.py "$(ACTIONLINT)"
