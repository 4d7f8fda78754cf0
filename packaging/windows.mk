# make windows   cross-builds both programs with mingw-w64, and zips them with the manual

WINDOWS_CC ?= x86_64-w64-mingw32-gcc-posix
WINDOWS_CFLAGS ?= -O3
# mingw-w64 checks formats against Microsoft's printf but links a standard one, and its isnan warns.
WINDOWS_QUIET = -Wno-format -Wno-float-conversion
WINDOWS_BUILD = $(BUILD)/windows
WINDOWS_NAME = spv2mimg-$(VERSION)-windows-x64
WINDOWS_TREE = $(WINDOWS_BUILD)/$(WINDOWS_NAME)

.PHONY: windows

# The compiler may see SPIRV-Headers, but not this system's headers beside them.
windows:
	@mkdir -p $(WINDOWS_BUILD)/include
	ln -sfn $(abspath $(SPIRV_HEADERS))/spirv $(WINDOWS_BUILD)/include/spirv
	+$(MAKE) programs BUILD=$(WINDOWS_BUILD) SYSTEM=windows SPIRV_HEADERS=$(WINDOWS_BUILD)/include \
		CC="$(WINDOWS_CC)" CFLAGS="$(WINDOWS_CFLAGS) $(WINDOWS_QUIET)" CPPFLAGS= LDFLAGS="-static -s" \
		LDLIBS=-lshlwapi GLSLANG_LIBS= ARCHIVE_LIBS=
	rm -rf $(WINDOWS_TREE) $(BUILD)/$(WINDOWS_NAME).zip
	mkdir $(WINDOWS_TREE)
	cp -R $(WINDOWS_BUILD)/spv2mimg.exe $(WINDOWS_BUILD)/mimg.exe README.md CHANGELOG.md LICENSE docs \
		$(WINDOWS_TREE)
	rm -r $(WINDOWS_TREE)/docs/man
	$(PYTHON) -m zipfile --create $(BUILD)/$(WINDOWS_NAME).zip $(WINDOWS_TREE)
