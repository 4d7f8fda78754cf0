/*
 * SPIR-V lets a value of a loop be used after it with no phi. Once the loop is unrolled, each exit
 * brings its own copy, so the walk keeps such an id in a variable.
 */
#include "analysis/walk/outline.h"

struct search {
    struct outline *outline;
    const struct function *function;
    uint32_t *innermost; /* by block of the function: the header of the loop that takes it in */
    bool found;
};

/* NONE unless one of the function's blocks defines it. */
static uint32_t defining_block(const struct search *search, uint32_t id)
{
    const struct module *module = search->outline->module;
    const struct block *blocks = module->blocks.at + search->function->first_block;
    uint32_t word = module_flag(module, id, ID_TYPED) ? module->ids[id].word : 0;
    uint32_t low = 0, high = search->function->block_count - 1;
    if (word < blocks[low].begin || word > blocks[high].terminator)
        return NONE;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (blocks[middle].terminator < word)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_to_list(struct outline *outline, uint32_t *list, uint32_t id)
{
    VECTOR_PUSH(outline->arena, outline->live_outs, (struct live_out){id, *list});
    *list = outline->live_outs.count - 1;
}

static void note_use(struct search *search, uint32_t id, uint32_t user)
{
    struct block_outline *blocks = search->outline->blocks + search->function->first_block;
    uint32_t home = user < search->function->block_count ? defining_block(search, id) : NONE;
    uint32_t header = home == NONE ? NONE : search->innermost[home];
    if (header == NONE || blocks[user].position < blocks[header].loop_end)
        return;
    add_to_list(search->outline, &blocks[home].defined, id);
    add_to_list(search->outline, &blocks[user].used, id);
    search->found = true;
}

static void note_uses(struct search *search, const uint32_t *inst, uint32_t block)
{
    const struct module *module = search->outline->module;
    struct operand_words words = inst_operand_words(inst);
    if (inst_op(inst) == SpvOpPhi) { /* it uses each input in the block that it comes from */
        for (uint32_t i = words.first; i + 1 < inst_length(inst); i += 2)
            note_use(search, inst[i],
                     module_link(module, inst[i + 1], SpvOpLabel) - search->function->first_block);
        return;
    }
    bool has_literals = inst_op(inst) == SpvOpVectorShuffle || module_is_debug(module, inst) ||
                        inst_op(inst) == SpvOpCompositeExtract;
    for (uint32_t i = words.first; i < inst_length(inst); i++)
        if (i < words.literal || (i > words.literal && !has_literals))
            note_use(search, inst[i], block);
}

bool outline_live_outs(struct outline *outline, uint32_t index)
{
    const struct module *module = outline->module;
    struct function_outline *function = &outline->functions[index];
    if (function->has_live_outs)
        return false;
    function->has_live_outs = true;
    struct search search = {outline, &module->functions.at[index], NULL, false};
    const struct block_outline *blocks = outline->blocks + search.function->first_block;
    search.innermost = ARENA_ARRAY(outline->arena, uint32_t, search.function->block_count);
    if (!outline->live_outs.count)
        VECTOR_PUSH(outline->arena, outline->live_outs, (struct live_out){0});

    index_vector open = {0};
    for (uint32_t position = 0; position < search.function->block_count; position++) {
        uint32_t block = function->order[position];
        while (open.count && blocks[open.at[open.count - 1]].loop_end <= position)
            open.count--;
        if (blocks[block].loop_end)
            VECTOR_PUSH(outline->arena, open, block);
        search.innermost[block] = open.count ? open.at[open.count - 1] : NONE;
    }
    for (uint32_t b = 0; b < search.function->block_count; b++) {
        const struct block *block = &module->blocks.at[search.function->first_block + b];
        FOR_EACH_INST(inst, module->words + block->begin, module->words + block->terminator + 1) {
            note_uses(&search, inst, b);
        }
    }
    return search.found;
}
