# spv2mimg-glslang keeps glslang loaded between sources. It is built if a C++ compiler and the
# library of glslang 12 or later are found; without it, sources take longer. Where pkg-config does
# not know the library, set GLSLANG_LIBS="-LDIR -lglslang". An empty value leaves the server out.

CXXFLAGS ?= -O2
ifeq ($(origin GLSLANG_LIBS),undefined)
GLSLANG_LIBS := $(shell $(CXX) $(CPPFLAGS) -x c++ -E -include glslang/Public/resource_limits_c.h \
	/dev/null >/dev/null 2>&1 && pkg-config --libs spirv glslang 2>/dev/null)
endif
COMPANIONS = $(if $(GLSLANG_LIBS),$(BUILD)/spv2mimg-glslang)

all programs: $(COMPANIONS)

$(BUILD)/spv2mimg-glslang: cli/glslang/server.cpp cli/glslang/protocol.h
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -I. $(CPPFLAGS) -Wall -Wextra $(CXXFLAGS) -o $@ $< \
		-lglslang-default-resource-limits $(GLSLANG_LIBS)
