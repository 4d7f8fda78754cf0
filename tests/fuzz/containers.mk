$(BUILD)/fuzz/fuzz_containers: $(filter $(BUILD)/objects/cli/spv2mimg/containers/%,$(PROGRAM)) \
	$(OS_LAYER)
$(BUILD)/fuzz/fuzz_containers: LDLIBS += $(ARCHIVE_LIBS)
