/* The values that the user gives, and the loads that assumed ones stand for. */
#include "analysis/passes.h"

#include "support/number.h"

void read_option_value(struct module *module, uint32_t type, const char *text, uint64_t *value,
                       const char *name)
{
    unsigned bits = type_bits(module, type);
    bool is_float = inst_op(module_def(module, type)) == SpvOpTypeFloat;
    if (!number_parse(text, bits, is_float, value))
        module_fail(module, PROBLEM_BAD_SPEC, NULL, "%s is a %s, which \"%s\" is not", name,
                    bits == 1 ? "bool"
                              : arena_format(module->arena, "%u-bit %s", bits,
                                             is_float ? "float" : "integer"),
                    text);
}

static void assume(struct analysis *analysis, struct assumption *assumption, struct member member)
{
    struct module *module = &analysis->module;
    const uint32_t *type = module_def(module, member.type);
    const char *name = assumption->name;
    uint64_t value = 0;
    /* Compilers store a block's bools as unsigned integers. */
    bool may_be_bool = inst_op(type) == SpvOpTypeInt && type[2] == 32 && !type[3];
    if (inst_op(type) == SpvOpTypeVector)
        module_fail(module, PROBLEM_BAD_SPEC, NULL,
                    "%s is a vector: assume one component at a time, such as %s.x", name, name);
    else if (!type_bits(module, member.type))
        module_fail(module, PROBLEM_BAD_SPEC, NULL, "%s is not a number%s", name,
                    member_has_parts(module, &member)
                        ? ": assume its members or elements one at a time"
                        : "");
    else if (!may_be_bool || !number_parse(assumption->text, 1, false, &value))
        read_option_value(module, member.type, assumption->text, &value, name);
    assumption->used = true;
    VECTOR_PUSH(module->arena, analysis->assumed, (struct assumed_member){member, value});
}

void find_assumed_members(struct analysis *analysis, struct arena *scratch)
{
    const struct analysis_options *options = analysis->options;
    const struct module *module = &analysis->module;
    if (!options->assumption_count)
        return;
    struct member_names names = member_names_read(module, scratch);
    FOR_EACH_INST(inst, module->declarations, module->functions_begin) {
        if (inst_op(inst) != SpvOpVariable || module_def(module, inst[2]) != inst ||
            !variable_is_uniform(module, inst[2]))
            continue;
        for (size_t i = 0; i < options->assumption_count; i++) {
            struct member member;
            budget_spend(&analysis->budget, inst_length(module_variable_type(module, inst[2])) / 8);
            if (member_find(&names, inst[2], options->assumptions[i].name, &member))
                assume(analysis, &options->assumptions[i], member);
        }
    }
}

/* `lights[].count` stands for every element's. */
static bool covers(const struct member *assumed, const struct member *loaded)
{
    bool same = assumed->variable == loaded->variable && assumed->depth == loaded->depth;
    for (uint32_t i = 0; same && i < assumed->depth; i++)
        same = assumed->path[i] == loaded->path[i] || assumed->path[i] == ANY_ELEMENT;
    return same;
}

bool assumed_value(const struct analysis *analysis, uint32_t node, uint64_t *value)
{
    struct member loaded;
    if (!loaded_member(&analysis->graph, node, &loaded) || !loaded.type)
        return false;
    for (uint32_t i = analysis->assumed.count; i-- > 0;)
        if (covers(&analysis->assumed.at[i].member, &loaded)) {
            *value = analysis->assumed.at[i].value;
            return true;
        }
    return false;
}
