# make install      installs under $(DESTDIR)$(PREFIX)
# make uninstall    removes what that installed
# make deb          builds a Debian package in build/

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
INSTALL ?= install

# Some shells leave the ~ in PREFIX=~/.local, and the quotes below would make it a folder's name.
$(foreach name,DESTDIR PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR,$(if $(filter ~ ~/%,$(firstword $($(name)))),\
	$(eval override $(name) := $$(patsubst ~%,$$(HOME)%,$$($(name))))))

NAMES = mimg spv2mimg
HEADERS = mimg/mimg.h translate/spv2mimg.h translate/spv2mimg_routine.h
CMAKE_FILES = spv2mimg-config.cmake spv2mimg-config-version.cmake
MANUAL = $(patsubst docs/%,%,$(wildcard docs/*.md docs/*.png docs/*/*.md docs/*/*.png))
MANUAL_FOLDERS = $(addprefix $(to_doc)/,$(filter-out ./,$(sort $(dir $(MANUAL))))) $(to_doc)

to_bin = "$(DESTDIR)$(BINDIR)"
to_lib = "$(DESTDIR)$(LIBDIR)"
to_pkgconfig = $(to_lib)/pkgconfig
to_cmake = $(to_lib)/cmake/spv2mimg
to_include = "$(DESTDIR)$(INCLUDEDIR)"
to_man = "$(DESTDIR)$(DATADIR)"/man/man1
to_completion = "$(DESTDIR)$(DATADIR)"/bash-completion/completions
to_doc = "$(DESTDIR)$(DATADIR)"/doc/spv2mimg

# sed's command that replaces @NAME@ with that variable's value.
fill_in = -e "s|@$(1)@|$(subst |,\|,$(subst &,\&,$($(1))))|"

.PHONY: install uninstall deb

install: all
	$(INSTALL) -d $(to_bin) $(to_pkgconfig) $(to_cmake) $(to_include) $(to_man) $(to_completion) \
		$(MANUAL_FOLDERS)
	$(INSTALL) -m 755 $(PROGRAMS) $(COMPANIONS) $(to_bin)
	$(INSTALL) -m 755 scripts/convert-glslang-tests $(to_bin)/spv2mimg-glslang-tests
	$(INSTALL) -m 644 $(LIBRARIES) $(to_lib)
	$(INSTALL) -m 644 $(HEADERS) $(to_include)
	$(INSTALL) -m 644 $(NAMES:%=docs/man/%.1) $(to_man)
	set -e; for page in $(MANUAL); do $(INSTALL) -m 644 docs/$$page $(to_doc)/$$page; done
	set -e; for name in $(NAMES); do \
		ln -sf lib$$name.so.$(VERSION) $(to_lib)/lib$$name.so.$(ABI); \
		ln -sf lib$$name.so.$(ABI) $(to_lib)/lib$$name.so; \
		$(INSTALL) -m 644 cli/completion.bash $(to_completion)/$$name; \
		{ printf '%s=%s\n' prefix "$(PREFIX)" libdir "$(LIBDIR:$(PREFIX)/%=\$${prefix}/%)" \
			includedir "$(INCLUDEDIR:$(PREFIX)/%=\$${prefix}/%)" | sed 's/ /\\ /g'; \
		  sed 's/@VERSION@/$(VERSION)/' packaging/$$name.pc.in; } >$(to_pkgconfig)/$$name.pc; \
		chmod 644 $(to_pkgconfig)/$$name.pc; \
	done
	set -e; for file in $(CMAKE_FILES); do \
		sed $(foreach name,VERSION ABI BINDIR LIBDIR INCLUDEDIR,$(call fill_in,$(name))) \
			packaging/$$file.in >$(to_cmake)/$$file; \
		chmod 644 $(to_cmake)/$$file; \
	done

uninstall:
	rm -f $(to_bin)/spv2mimg-glslang $(to_bin)/spv2mimg-glslang-tests
	rm -f $(addprefix $(to_cmake)/,$(CMAKE_FILES))
	rm -f $(addprefix $(to_include)/,$(notdir $(HEADERS)))
	rm -f $(addprefix $(to_doc)/,$(MANUAL))
	set -e; for name in $(NAMES); do \
		rm -f $(to_bin)/$$name $(to_man)/$$name.1 $(to_completion)/$$name $(to_pkgconfig)/$$name.pc \
			$(addprefix $(to_lib)/lib$$name.,a so so.$(ABI) so.$(VERSION)); \
	done
	rmdir $(to_cmake) $(MANUAL_FOLDERS) 2>/dev/null || true

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb PREFIX=/usr LIBDIR=/usr/lib/$(shell $(CC) -print-multiarch)
	packaging/make-deb $(BUILD)/deb $(VERSION) $(ABI) $(BUILD)
