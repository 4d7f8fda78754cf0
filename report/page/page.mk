# The HTML report's own files become part of the program.

PAGE_HEAD = $(BUILD)/generated/page_head.inc

$(BUILD)/objects/report/page/page.o lint: $(PAGE_HEAD)
$(PAGE_HEAD): report/page/embed.py $(wildcard report/page/web/*)
	@mkdir -p $(@D)
	$(PYTHON) $< $@

# The page's tests in Firefox, from conda-forge. Its driver cannot switch themes.
.PHONY: test-firefox
$(BUILD)/firefox:
	micromamba create --quiet --yes --prefix $(abspath $@) --channel conda-forge firefox geckodriver
test-firefox: programs $(BUILD)/firefox
	PATH="$(abspath $(BUILD)/firefox/bin):$$PATH" SPV2MIMG_BROWSER=firefox SPV2MIMG_BUILD=$(BUILD) \
		$(PYTEST) --quiet tests/test_page.py tests/test_page_changes.py -k "not themes"
