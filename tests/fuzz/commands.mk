$(BUILD)/fuzz/fuzz_commands: $(INPUT) $(OS_LAYER) \
	$(filter-out %/main.o,$(call tree,cli/mimg))
