#include "translate/cost.h"

static void add(struct spv2mimg_total *total, const struct spv2mimg_operation *op, uint64_t times)
{
    uint64_t open = op->executions_if_once - op->executions_if_never;
    total->known = count_add(total->known, count_multiply(op->executions_if_never, times));
    total->open = count_add(total->open, count_multiply(open, times));
    if (open && times)
        total->nesting = (uint32_t)count_max(total->nesting, op->unknown_loops);
}

/* Bounds that hold on every path: nothing, and everything. */
void cost_find(const struct request *request, struct spv2mimg_cost *cost)
{
    struct spv2mimg_total *totals = ARENA_ZEROED(request->arena, struct spv2mimg_total, 4);
    for (uint32_t index = 0; index < request->operation_count; index++) {
        struct spv2mimg_operation op;
        operation_translate(request, index, &op);
        for (size_t i = 0; op.use == SPV2MIMG_USED && i < op.instruction_count; i++) {
            add(&totals[0], &op, 1);
            add(&totals[1], &op, op.instructions[i]->address_dwords);
            add(&totals[2], &op, op.instructions[i]->data_dwords);
            add(&totals[3], &op, op.waterfall && i == 0);
        }
    }
    struct spv2mimg_path *path = ARENA_ARRAY(request->arena, struct spv2mimg_path, 1);
    *path = (struct spv2mimg_path){&totals[0], &totals[1], &totals[2], &totals[3]};
    cost->longest = cost->variant_longest = path;
}
