# spv2mimg-glslang keeps glslang loaded between sources. It is built if glslang's library and a C++
# compiler are found; without it, sources take longer. GLSLANG_LIBS= leaves it out.

CXXFLAGS ?= -O2
ifeq ($(origin GLSLANG_LIBS),undefined)
GLSLANG_LIBS := $(shell command -v $(firstword $(CXX)) >/dev/null && \
	pkg-config --libs spirv glslang 2>/dev/null)
endif
COMPANIONS = $(if $(GLSLANG_LIBS),$(BUILD)/spv2mimg-glslang)

$(BUILD)/spv2mimg: | $(COMPANIONS)

$(BUILD)/spv2mimg-glslang: cli/glslang/server.cpp cli/glslang/protocol.h
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -I. $(CPPFLAGS) -Wall -Wextra $(CXXFLAGS) -o $@ $< \
		-lglslang-default-resource-limits $(GLSLANG_LIBS)
