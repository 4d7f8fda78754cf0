/* Arithmetic on numbers, component by component. It is most of any shader. */
#include "analysis/graph/fold.h"
#include "analysis/walk/walker.h"

/* The i-th component is at[i & mask], so that a scalar goes to all. */
struct stream {
    const uint32_t *at;
    uint32_t mask;
};

/* Whether a driver applies no identity to this component. */
OUT_OF_LINE static bool is_done_as_written(const struct walker *walker, struct node what,
                                           uint32_t id, const struct stream in[3], uint32_t i,
                                           uint32_t count)
{
    const struct float_modes *modes = &walker->module->floats;
    if (module_is_precise(walker->module, id) &&
        (op_assumes_finite(what.op) || op_converts_floats(what.op)))
        return true;
    /* A product with zero is the same whether or not its other factor is flushed. */
    bool is_zero = what.op == SpvOpFMul &&
                   (in[0].at[i & in[0].mask] == ZERO_NODE || in[1].at[i & in[1].mask] == ZERO_NODE);
    if (op_assumes_finite(what.op) &&
        (is_zero ? modes->preserved & what.bits : !floats_are_loose(modes, what.bits)))
        return true;
    /* It keeps 16-bit components in pairs, so an identity needs the same constant in both. */
    bool is_packed = (what.op >= SpvOpIAdd && what.op <= SpvOpFMul) || what.op == GLSL_OP(Fma);
    for (unsigned k = 0; is_packed && what.bits == 16 && (i ^ 1) < count && k < 3; k++)
        if (in[k].mask && graph_is_constant(walker->graph, in[k].at[i]) &&
            in[k].at[i] != in[k].at[i ^ 1])
            return true;
    return false;
}

bool compute_components(struct walker *walker, const uint32_t *words, uint32_t op,
                        const uint32_t *ids, uint32_t operand_count, uint32_t *components)
{
    static const uint32_t none = NO_NODE;
    const struct module *module = walker->module;
    struct layout type = layout(walker, words[1]);
    struct stream in[3] = {{&none, 0}, {&none, 0}, {&none, 0}};
    unsigned input_bits = 0, widest = 0;
    if (operand_count > 3 || !type.bits || module_flag(module, words[2], ID_ROUNDED))
        return false;
    for (uint32_t k = operand_count; k-- > 0;) {
        const struct value *value = value_of(walker, ids[k]);
        if (value->count != 1 && value->count != type.count)
            return false;
        in[k] = (struct stream){nodes_of(value), value->count > 1 ? UINT32_MAX : 0};
        input_bits = value->bits;
        widest |= in[k].mask;
    }
    if (!input_bits || (!widest && type.count != 1))
        return false;
    struct node what = computation(op, type.bits, input_bits);
    bool has_rules =
        module->has_precise || !floats_are_loose(&module->floats, type.bits) || type.bits == 16;
    for (uint32_t i = 0; i < type.count; i++) {
        if (has_rules)
            what.precise = is_done_as_written(walker, what, words[2], in, i, type.count);
        components[i] =
            computed_here(walker, node_compute(walker->nodes, what, in[0].at[i & in[0].mask],
                                               in[1].at[i & in[1].mask], in[2].at[i & in[2].mask]));
    }
    for (uint32_t i = 0; op >= SpvOpDPdx && op <= SpvOpFwidthCoarse && i < type.count; i++)
        add_event(walker, EVENT_DERIVATIVE, components[i], block_computing(walker, in[0].at[i]));
    return true;
}
