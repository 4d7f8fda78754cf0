#include "analysis/graph/nodes.h"

void rewriter_start(struct rewriter *rewriter)
{
    budget_spend(rewriter->nodes->budget, rewriter->nodes->all.count / 16);
    rewriter->result = ARENA_ZEROED(rewriter->scratch, uint32_t, rewriter->nodes->all.count);
}

static uint32_t remake(struct nodes *nodes, struct node node, const uint32_t in[3])
{
    union head what = {.header = node.header};
    what.from_texel = what.from_spec = what.special = false;
    nodes->block = node.block;
    switch (node.kind) {
    case NODE_COMPONENT:
        return node_components(nodes, what, in[0], node.component.count) + node.component.index;
    case NODE_NONUNIFORM:
        return node_nonuniform(nodes, in[0]);
    case NODE_COMPUTE:
        return node_compute(nodes, what, in[0], in[1], in[2]);
    case NODE_SELECT:
        return node_select(nodes, in[0], in[1], in[2]);
    default:
        return node_over(nodes, what, in[0], in[1], in[2]);
    }
}

/* Whether the node's result is known. If not, it is put in line. */
static bool is_ready(struct rewriter *rewriter, uint32_t index)
{
    if (!index || rewriter->result[index])
        return true;
    if (rewriter->affected && !(node_at(rewriter->nodes, index)->header & rewriter->affected)) {
        rewriter->result[index] = index;
        return true;
    }
    VECTOR_PUSH(rewriter->scratch, rewriter->pending, index);
    return false;
}

static void step(struct rewriter *rewriter, uint32_t index)
{
    struct node node = *node_at(rewriter->nodes, index);
    uint32_t inputs[3] = {NO_NODE};
    bool ready = true, changed = false;
    for (unsigned i = 0; i < node_input_count(&node); i++) {
        ready &= is_ready(rewriter, node.operand[i]);
        inputs[i] = rewriter->result[node.operand[i]];
        changed |= inputs[i] != node.operand[i];
    }
    if (!ready)
        return;
    uint32_t made = changed ? remake(rewriter->nodes, node, inputs) : index;
    rewriter->result[index] = rewriter->replace ? rewriter->replace(rewriter->context, made) : made;
}

uint32_t rewrite(struct rewriter *rewriter, uint32_t node)
{
    is_ready(rewriter, node);
    while (rewriter->pending.count) {
        uint32_t index = rewriter->pending.at[rewriter->pending.count - 1];
        if (rewriter->result[index])
            rewriter->pending.count--;
        else
            step(rewriter, index);
    }
    return rewriter->result[node];
}
