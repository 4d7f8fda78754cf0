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

struct spv2mimg *create_translator(bool expand)
{
    static const struct spv2mimg_spec specs[] = {{0, "1"}, {1, "0"}, {2, "1"}};
    static const struct spv2mimg_assumption assumptions[] = {{"params.taps", "5"}};
    return spv2mimg_create(&(struct spv2mimg_options){
        .size = sizeof(struct spv2mimg_options),
        .flags = SPV2MIMG_ROUTINES | (expand ? SPV2MIMG_EXPAND : 0),
        .specs = specs,
        .spec_count = sizeof specs / sizeof *specs,
        .assumptions = assumptions,
        .assumption_count = sizeof assumptions / sizeof *assumptions,
    });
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
    for (size_t i = 0; i < op->call_count; i++)
        mix(hash, op->calls[i]->word);
    for (size_t i = 0; i < op->count_dependency_count; i++)
        mix_text(hash, op->count_depends_on[i]);
    mix(hash, op->merged ? op->merged_into : SIZE_MAX);
}

static void digest_target(struct digest *digest, struct spv2mimg *translator,
                          size_t operation_count, const struct mimg_target *target)
{
    for (size_t i = 0; i < operation_count; i++) {
        const struct spv2mimg_operation *op = spv2mimg_translate(translator, target, i);
        digest->ran_out |= op->status == SPV2MIMG_NO_MEMORY && op->error;
        mix_operation(&digest->hash, op);
        for (size_t j = 0; j < op->instance_count; j++)
            mix_operation(&digest->hash, op->instances[j]);
    }
    const struct spv2mimg_cost *cost = spv2mimg_find_cost(translator, target);
    digest->ran_out |= cost->status == SPV2MIMG_NO_MEMORY;
    if (cost->status == SPV2MIMG_OK) {
        mix(&digest->hash, cost->shortest->address_dwords->known);
        mix(&digest->hash, cost->longest->address_dwords->known);
    }
}

struct digest digest_module(struct spv2mimg *translator, const struct module_file *file)
{
    const struct spv2mimg_module *module = spv2mimg_read(translator, file->bytes, file->size);
    struct digest digest = {.ran_out = module->status == SPV2MIMG_NO_MEMORY && module->error};
    mix_text(&digest.hash, module->error);
    digest_target(&digest, translator, module->operation_count, mimg_find_target("gfx803"));
    digest_target(&digest, translator, module->operation_count, mimg_find_target("gfx1200"));

    const struct spv2mimg_source *source;
    for (; (source = spv2mimg_source_at(translator, digest.source_count)); digest.source_count++)
        for (size_t i = 0; i < source->line_count; i++)
            mix_text(&digest.hash, source->lines[i]);
    return digest;
}
