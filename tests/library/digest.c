#include "digest.h"

#include <spv2mimg_routine.h>
#include <stdio.h>
#include <stdlib.h>

struct module_file read_module_file(const char *path)
{
    struct module_file module = {.path = path};
    FILE *file = fopen(path, "rb");
    if (file && fseek(file, 0, SEEK_END) == 0) {
        module.size = (size_t)ftell(file);
        module.bytes = malloc(module.size);
        rewind(file);
    }
    if (!module.bytes || fread(module.bytes, 1, module.size, file) != module.size) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    fclose(file);
    return module;
}

struct spv2mimg *create_translator(void)
{
    static const struct spv2mimg_spec specs[] = {{0, "1"}, {1, "0"}, {2, "1"}};
    return spv2mimg_create(&(struct spv2mimg_options){sizeof(struct spv2mimg_options),
                                                      SPV2MIMG_ROUTINES, NULL, specs,
                                                      sizeof specs / sizeof *specs});
}

static void mix(uint64_t *hash, uint64_t value)
{
    *hash = (*hash ^ value) * UINT64_C(0x100000001b3) + 1;
}

static void mix_text(uint64_t *hash, const char *text)
{
    for (mix(hash, !text); text && *text; text++)
        mix(hash, (uint8_t)*text);
}

static void mix_operation(uint64_t *hash, const struct spv2mimg_operation *op)
{
    mix_text(hash, op->error);
    mix_text(hash, op->source);
    mix(hash, op->executions);
    mix(hash, op->use);
    for (size_t i = 0; i < op->resource_count; i++)
        mix_text(hash, op->resources[i]->name);
    for (size_t i = 0; i < op->remark_count; i++)
        mix_text(hash, op->remarks[i]->text);
    for (size_t i = 0; i < op->instruction_count; i++)
        for (size_t j = 0; j < op->instructions[i]->word_count; j++)
            mix(hash, op->instructions[i]->words[j]);
    for (size_t i = 0; op->routine && i < op->routine->statement_count; i++)
        mix_text(hash, op->routine->statements[i]->mnemonic);
}

uint64_t digest_module(struct spv2mimg *translator, const struct module_file *file)
{
    const struct mimg_target *targets[] = {mimg_find_target("gfx803"), mimg_find_target("gfx1200")};
    const struct spv2mimg_module *module = spv2mimg_read(translator, file->bytes, file->size);
    bool ran_out = module->status == SPV2MIMG_NO_MEMORY && module->error;
    uint64_t hash = 1;
    mix_text(&hash, module->error);
    for (size_t i = 0; i < module->operation_count; i++) {
        for (size_t j = 0; j < sizeof targets / sizeof *targets; j++) {
            const struct spv2mimg_operation *op = spv2mimg_translate(translator, targets[j], i);
            ran_out |= op->status == SPV2MIMG_NO_MEMORY && op->error;
            mix_operation(&hash, op);
        }
    }
    return ran_out ? DIGEST_NO_MEMORY : hash;
}
