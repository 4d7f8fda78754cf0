/* client MODULE: a program of release 1.0.0, which prints something of each struct. */
#include <inttypes.h>
#include <spv2mimg_routine.h>
#include <stdio.h>
#include <string.h>

static void print_instruction(const struct mimg_target *target,
                              const struct spv2mimg_instruction *instruction)
{
    struct mimg_inst decoded = {0};
    char text[MIMG_MAX_TEXT] = "does not decode";
    size_t length;
    if (mimg_decode(target, instruction->words, instruction->word_count, &decoded, &length) ==
        MIMG_OK)
        mimg_print(target, &decoded, text, sizeof text, &length);
    printf("  %s\n  dmask %u, address", text, instruction->inst->dmask);
    for (size_t i = 0; i < instruction->address_dwords; i++)
        printf(" %s", instruction->address[i]->low->role);
    printf("\n");
}

static void print_operation(const struct mimg_target *target, const struct spv2mimg_operation *op)
{
    printf("%s, %s, use %d, x%" PRIu64 " in %" PRIu32 " loops\n", op->opcode, op->shape, op->use,
           op->executions, op->loop_depth);
    for (size_t i = 0; i < op->resource_count; i++)
        printf("  %s at %" PRIu32 ".%" PRIu32 "\n", op->resources[i]->name, op->resources[i]->set,
               op->resources[i]->binding);
    for (size_t i = 0; i < op->instruction_count; i++)
        print_instruction(target, op->instructions[i]);
    for (size_t i = 0; i < op->routine->statement_count; i++)
        printf("  | %s\n", op->routine->statements[i]->mnemonic);
}

int main(int argc, char **argv)
{
    static char bytes[1 << 16];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return 2;
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    /* What follows the options is not theirs, although a later release has members there. */
    struct {
        struct spv2mimg_options options;
        char other[256];
    } memory;
    memset(&memory, 0xff, sizeof memory);
    memory.options = (struct spv2mimg_options){.size = sizeof memory.options,
                                               .flags = SPV2MIMG_ROUTINES,
                                               .entry = "main",
                                               .specs = &(struct spv2mimg_spec){0, "5"},
                                               .spec_count = 1};
    struct spv2mimg *translator = spv2mimg_create(&memory.options);
    if (!translator)
        return 2;

    const struct spv2mimg_module *module = spv2mimg_read(translator, bytes, size);
    printf("status %d, spec used %d\n", module->status, module->specs_used[0]);
    const struct mimg_target *target = mimg_find_target("gfx1030");
    for (size_t i = 0; i < module->operation_count; i++)
        print_operation(target, spv2mimg_translate(translator, target, i));
    spv2mimg_destroy(translator);
    return 0;
}
