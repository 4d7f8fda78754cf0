$(BUILD)/fuzz/fuzz_commands: $(OS_LAYER) \
	$(filter-out %/main.o,$(call tree,cli/mimg))
