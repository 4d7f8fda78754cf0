#include "analysis/graph/assumptions.h"

#include "support/number.h"

static bool read_value(struct module *module, const struct assumption *assumption,
                       struct assumed_member *assumed)
{
    const uint32_t *type = module_def(module, assumed->member.type);
    const char *name = assumption->name;
    unsigned bits = type_bits(module, assumed->member.type);
    if (inst_op(type) == SpvOpTypeVector)
        return module_fail(module, PROBLEM_BAD_SPEC, NULL,
                           "%s is a vector: assume one component at a time, such as %s.x", name,
                           name);
    if (!bits)
        return module_fail(module, PROBLEM_BAD_SPEC, NULL, "%s is not a number%s", name,
                           member_has_parts(module, &assumed->member)
                               ? ": assume its members or elements one at a time"
                               : "");
    bool is_float = inst_op(type) == SpvOpTypeFloat;
    /* Compilers store a block's bools as unsigned integers. */
    bool may_be_bool = inst_op(type) == SpvOpTypeInt && bits == 32 && !type[3];
    if (number_parse(assumption->text, bits, is_float, &assumed->value) ||
        (may_be_bool && number_parse(assumption->text, 1, false, &assumed->value)))
        return true;
    if (bits == 1)
        return module_fail(module, PROBLEM_BAD_SPEC, NULL, "%s is a bool, which \"%s\" is not",
                           name, assumption->text);
    return module_fail(module, PROBLEM_BAD_SPEC, NULL, "%s is a %u-bit %s, which \"%s\" is not",
                       name, bits, is_float ? "float" : "integer", assumption->text);
}

bool assumptions_resolve(struct assumed_members *members, const struct graph *graph,
                         const struct analysis_options *options, struct arena *scratch)
{
    struct module *module = graph->module;
    bool are_sound = true;
    *members = (struct assumed_members){0};
    if (!options->assumption_count)
        return true;
    struct member_names names = member_names_read(module, scratch);
    FOR_EACH_INST(inst, module->declarations, module->functions_begin) {
        if (inst_op(inst) != SpvOpVariable || module_def(module, inst[2]) != inst ||
            !variable_is_uniform(module, inst[2]))
            continue;
        for (size_t i = 0; i < options->assumption_count; i++) {
            struct assumed_member assumed;
            budget_spend(graph->nodes->budget,
                         inst_length(module_variable_type(module, inst[2])) / 8);
            if (!member_find(&names, inst[2], options->assumptions[i].name, &assumed.member))
                continue;
            options->assumptions[i].used = true;
            are_sound &= read_value(module, &options->assumptions[i], &assumed);
            VECTOR_PUSH(module->arena, members->all, assumed);
        }
    }
    return are_sound;
}

/* `lights[].count` stands for every element's. */
static bool covers(const struct member *assumed, const struct member *loaded)
{
    bool same = assumed->variable == loaded->variable && assumed->depth == loaded->depth;
    for (uint32_t i = 0; same && i < assumed->depth; i++)
        same = assumed->path[i] == loaded->path[i] || assumed->path[i] == ANY_ELEMENT;
    return same;
}

bool assumed_value(const struct assumed_members *members, const struct graph *graph, uint32_t node,
                   uint64_t *value)
{
    struct member loaded;
    if (!loaded_member(graph, node, &loaded))
        return false;
    for (uint32_t i = members->all.count; i-- > 0;)
        if (covers(&members->all.at[i].member, &loaded)) {
            *value = members->all.at[i].value;
            return true;
        }
    return false;
}
