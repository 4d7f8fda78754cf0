# The fuzzers of the program's own readers.
$(BUILD)/fuzz/fuzz_embedded: $(call objects,cli/spv2mimg/load/embedded.c \
	cli/spv2mimg/containers/outline.c cli/spv2mimg/words.c)
$(BUILD)/fuzz/fuzz_inputs: $(call objects,$(addprefix cli/spv2mimg/,words.c load/template.c \
	option_table.c inputs/list.c inputs/permutations.c inputs/shader_name.c \
	inputs/shader_options.c))
