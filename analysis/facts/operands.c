/* What is known of a site's operands: which are constant, and which need only 16 bits. */
#include "analysis/passes.h"

#include "support/number.h"

/* An address takes either kind of integer: a negative one is out of bounds both ways. */
static unsigned extensions_for(const struct access *access, unsigned role)
{
    if (access->operand[role].is_float)
        return FROM_HALF;
    if (role != ROLE_VALUE)
        return FROM_UNSIGNED | FROM_SIGNED;
    return access->has_signed_texels ? FROM_SIGNED : FROM_UNSIGNED;
}

static bool is_narrow_constant(const struct operand *operand, uint64_t value, unsigned extensions)
{
    if (operand->is_float)
        return number_is_normal_half(value, operand->bits);
    int64_t whole = number_signed(value, operand->bits);
    return (extensions & FROM_UNSIGNED && value <= UINT16_MAX) ||
           (extensions & FROM_SIGNED && whole >= INT16_MIN && whole <= INT16_MAX);
}

static bool picks_instruction(unsigned role, uint64_t value)
{
    return role == ROLE_COMPONENT || role == ROLE_BIAS || role == ROLE_LOD ||
           (role >= ROLE_OFFSET && role < ROLE_SAMPLE) || (role == ROLE_VALUE && !value);
}

static void read_component(struct facts *facts, const struct graph *view, unsigned role, unsigned i,
                           uint32_t node, uint32_t generic_node)
{
    struct operand *operand = &facts->access.operand[role];
    bool *specialized = role == ROLE_VALUE ? &facts->specialized_d16 : &facts->specialized_a16;
    unsigned extensions = extensions_for(&facts->access, role);
    uint8_t bit = (uint8_t)(1U << i);
    uint64_t value = facts->values[role][i] = graph_value(view, node);
    enum half_loss loss;
    if (graph_is_constant(view, node)) {
        operand->constant |= bit;
        if (is_narrow_constant(operand, value, extensions))
            operand->narrow |= bit;
        facts->specialized |= generic_node != node && picks_instruction(role, value);
        *specialized |= generic_node != node && operand->bits > 16;
    } else if (node == UNDEFINED_NODE) {
        operand->undefined |= bit;
        operand->narrow |= bit;
    } else if (is_widened(view, node, extensions, &loss)) {
        operand->widened |= bit;
        *specialized |= generic_node != node && !is_widened(view, generic_node, extensions, &loss);
    } else if (loss) {
        operand->half_loss = (uint8_t)loss;
    }
}

static uint16_t find_equal_components(const struct graph *view, const struct site *site)
{
    unsigned count = site->signature->access.operand[ROLE_VALUE].count, equal = 0;
    for (unsigned i = 0; i < count; i++)
        for (unsigned j = 0; j < count; j++)
            if (site_operand(view, site, ROLE_VALUE, i) == site_operand(view, site, ROLE_VALUE, j))
                equal |= 1U << (4 * i + j);
    return (uint16_t)equal;
}

void read_operands(struct facts *facts, const struct graph *view, const struct graph *generic,
                   const struct site *site)
{
    for (unsigned role = 0; role < ROLE_COUNT; role++) {
        if (!site->signature->first_operand[role])
            continue;
        facts->access.operand[role].value = facts->values[role];
        for (unsigned i = 0; i < facts->access.operand[role].count; i++)
            read_component(facts, view, role, i, site_operand(view, site, role, i),
                           site_operand(generic, site, role, i));
    }
    if (facts->access.action == ACCESS_STORE)
        facts->access.equal_components = find_equal_components(view, site);
}
