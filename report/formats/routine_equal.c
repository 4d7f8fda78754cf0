#include "report/formats/routine_equal.h"

#include <string.h>

static bool strings_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool registers_equal(const struct spv2mimg_registers *a, const struct spv2mimg_registers *b)
{
    return a && b ? a->file == b->file && a->first == b->first && a->count == b->count : a == b;
}

static bool parameters_equal(const struct spv2mimg_parameter *const *a,
                             const struct spv2mimg_parameter *const *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!strings_equal(a[i]->name, b[i]->name) || !strings_equal(a[i]->type, b[i]->type) ||
            a[i]->component != b[i]->component || a[i]->folded != b[i]->folded ||
            !registers_equal(a[i]->registers, b[i]->registers))
            return false;
    return true;
}

static bool arguments_equal(const struct spv2mimg_argument *a, const struct spv2mimg_argument *b)
{
    return a->kind == b->kind && registers_equal(a->registers, b->registers) &&
           a->negated == b->negated && a->absolute == b->absolute && a->value == b->value &&
           strings_equal(a->counter, b->counter);
}

static bool accesses_equal(const struct mimg_target *target, const struct mimg_inst *a,
                           const struct mimg_inst *b)
{
    uint32_t first[MIMG_MAX_WORDS] = {0}, second[MIMG_MAX_WORDS] = {0};
    size_t size;
    return mimg_encode(target, a, first, MIMG_MAX_WORDS, &size) == MIMG_OK &&
           mimg_encode(target, b, second, MIMG_MAX_WORDS, &size) == MIMG_OK &&
           memcmp(first, second, sizeof first) == 0;
}

static bool statements_equal(const struct mimg_target *target, const struct spv2mimg_statement *a,
                             const struct spv2mimg_statement *b)
{
    if (a->inst || b->inst)
        return a->inst && b->inst && accesses_equal(target, a->inst, b->inst);
    bool equal = strings_equal(a->mnemonic, b->mnemonic) && a->argument_count == b->argument_count;
    for (size_t i = 0; equal && i < a->argument_count; i++)
        equal = arguments_equal(a->arguments[i], b->arguments[i]);
    return equal;
}

bool routines_equal(const struct mimg_target *target, const struct spv2mimg_routine *a,
                    const struct spv2mimg_routine *b)
{
    bool equal = a->statement_count == b->statement_count && a->input_count == b->input_count &&
                 a->output_count == b->output_count &&
                 parameters_equal(a->inputs, b->inputs, a->input_count) &&
                 parameters_equal(a->outputs, b->outputs, a->output_count);
    for (size_t i = 0; equal && i < a->statement_count; i++)
        equal = statements_equal(target, a->statements[i], b->statements[i]);
    return equal;
}
