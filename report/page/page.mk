# The HTML report's own files become part of the program.

PAGE_HEAD = $(BUILD)/generated/page_head.inc

$(BUILD)/objects/report/page/page.o lint: $(PAGE_HEAD)
$(PAGE_HEAD): report/page/embed.py $(wildcard report/page/web/*)
	@mkdir -p $(@D)
	$(PYTHON) $< $@
