$(BUILD)/fuzz/fuzz_commands: $(OS_LAYER) \
	$(filter-out %/main.o,$(call objects,cli/mimg/*.c cli/mimg/*/*.c))
