#include "analysis/walk/slots.h"

uint32_t *slot_edit(struct slots *slots, struct slot *slot)
{
    if (slot->own && slot->stretch == slots->stretch)
        return slot->own;
    budget_spend(slots->budget, slot->count);
    uint32_t *copy = arena_copy(slots->arena, slot->at, slot->count * sizeof *copy);
    slot_write(slots, slot, copy);
    return slot->own = copy;
}

/* Undoes or redoes a write. With a width, its slot gets a row: until now, all states agreed. */
static inline void cross(struct slots *slots, struct logged_write *write, uint32_t width)
{
    struct slot *slot = write->slot;
    const uint32_t *left = slot->at;
    if (slot->in_scope && !*slot->in_scope)
        return;
    slot->at = write->at;
    write->at = left;
    if (!width || (slot->row < slots->compared.count && slots->compared.at[slot->row] == slot))
        return;
    slot->row = slots->compared.count;
    VECTOR_PUSH(slots->arena, slots->compared, slot);
    budget_spend(slots->budget, (2 + slot->count / 2) * width);
    for (uint32_t i = 0; i < width; i++)
        VECTOR_PUSH(slots->arena, slots->rows, left);
}

/* An entry's parent is older than itself, so the later of two states is never their ancestor. */
static void move(struct slots *slots, uint32_t to, uint32_t width)
{
    uint32_t from = slots_keep(slots), steps = 0;
    for (slots->state = to; from != to; steps++) {
        if (from > to) {
            cross(slots, &slots->log.at[from], width);
            from = slots->log.at[from].parent;
        } else {
            VECTOR_PUSH(slots->arena, slots->path, to);
            to = slots->log.at[to].parent;
        }
    }
    while (slots->path.count)
        cross(slots, &slots->log.at[slots->path.at[--slots->path.count]], width);
    budget_spend(slots->budget, steps / 4);
}

void slots_restore(struct slots *slots, uint32_t state)
{
    move(slots, state, 0);
}

void slots_compare(struct slots *slots, uint32_t state, uint32_t column, uint32_t width)
{
    if (!column)
        slots->compared.count = slots->rows.count = 0;
    move(slots, state, column ? width : 0);
    for (uint32_t row = 0; row < slots->compared.count; row++)
        slots->rows.at[row * width + column] = slots->compared.at[row]->at;
}
