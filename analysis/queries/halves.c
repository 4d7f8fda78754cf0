/*
 * Conversions to and from 16 bits, as a driver leaves them. It cancels some, though that changes
 * the value, and then folds one into an image instruction only if nothing lies between the two.
 * The rules are those of Mesa's nir_opt_algebraic and nir_opt_16bit_tex_image.
 */
#include "analysis/queries/queries.h"

/* How many conversions in a row are looked through. */
enum { MAX_CONVERSIONS = 16 };

static bool is_loose(const struct graph *graph, const struct node *node)
{
    return !node->precise && floats_are_loose(&graph->module->floats, node->bits);
}

struct conversion conversion_of(const struct graph *graph, const struct node *node)
{
    struct conversion conversion = {graph_plain(graph, node->operand[0]), node->input_bits, false};
    for (unsigned i = 0; i < MAX_CONVERSIONS && is_loose(graph, node); i++) {
        const struct node *inner = graph_node(graph, conversion.source);
        if (!node_computes(inner, SpvOpFConvert) || inner->precise)
            break;
        conversion = (struct conversion){graph_plain(graph, inner->operand[0]), inner->input_bits,
                                         conversion.skips_half || inner->bits == 16};
    }
    return conversion;
}

static bool converts_integer(const struct node *node)
{
    return node_computes(node, SpvOpSConvert) || node_computes(node, SpvOpUConvert);
}

static unsigned written_extension(const struct graph *graph, const struct node *node)
{
    if (node_is(node, NODE_COMPONENT, FROM_FORMULA))
        return graph_node(graph, node->operand[0])->op == GLSL_OP(UnpackHalf2x16) ? FROM_HALF : 0;
    if (node->kind != NODE_COMPUTE || node->bits != 32 || node->input_bits != 16)
        return 0;
    if (node->op == SpvOpFConvert)
        return FROM_HALF;
    return node->op == SpvOpUConvert ? FROM_UNSIGNED : node->op == SpvOpSConvert ? FROM_SIGNED : 0;
}

/* `c ? 1 : 0`, which a driver makes at the width that is wanted. */
static bool converts_bool(const struct graph *graph, const struct node *node)
{
    enum { HALF_ONE = 0x3c00 };
    return node->kind == NODE_SELECT && node->select.if_false == ZERO_NODE &&
           (node->select.if_true == ONE_NODE ||
            graph_equals(graph, node->select.if_true, HALF_ONE));
}

static enum half_loss loss_of_float(const struct graph *graph, const struct node *wide)
{
    struct conversion conversion = conversion_of(graph, wide);
    const struct node *source = graph_node(graph, conversion.source);
    if (conversion.bits != 16)
        return written_extension(graph, source) == FROM_HALF ? HALF_KEPT : HALF_CANCELLED;
    if (conversion.source == UNDEFINED_NODE) /* a driver widens it to a NaN */
        return HALF_UNDEFINED;
    bool is_integer =
        node_computes(source, SpvOpConvertSToF) || node_computes(source, SpvOpConvertUToF);
    return (is_integer && !source->precise && is_loose(graph, wide)) || converts_bool(graph, source)
               ? HALF_CONVERTED_DIRECTLY
               : HALF_KEPT;
}

/* Of a truncation that is extended again, a driver makes one 32-bit instruction. */
static enum half_loss loss_of_integer(const struct graph *graph, const struct node *wide)
{
    for (unsigned i = 0; i < MAX_CONVERSIONS; i++) {
        const struct node *narrow = graph_node(graph, graph_plain(graph, wide->operand[0]));
        if (!converts_integer(narrow))
            return converts_bool(graph, narrow) ? HALF_CONVERTED_DIRECTLY : HALF_KEPT;
        wide = graph_node(graph, graph_plain(graph, narrow->operand[0]));
        if (!converts_integer(wide) || wide->input_bits != 16)
            break;
    }
    return HALF_CANCELLED;
}

bool is_widened(const struct graph *graph, uint32_t index, unsigned ways, enum half_loss *loss)
{
    const struct node *node = graph_node(graph, graph_plain(graph, index));
    unsigned extension = written_extension(graph, node) & ways;
    *loss = HALF_KEPT;
    if (!extension) {
        for (unsigned i = 1; node->kind == NODE_SELECT && i < 3; i++)
            if (written_extension(graph, graph_node(graph, node->operand[i])) & ways)
                *loss = HALF_CHOSEN_WIDE;
        return false;
    }
    if (node->kind == NODE_COMPUTE)
        *loss = extension == FROM_HALF ? loss_of_float(graph, node) : loss_of_integer(graph, node);
    return *loss == HALF_KEPT;
}
