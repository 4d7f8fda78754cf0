#include "analysis/walk/slots.h"

void slots_start(struct slots *slots)
{
    slots->stretch = 1;
    slots_add(slots, 1, NONE); /* so that no array is NULL */
    VECTOR_PUSH(slots->arena, slots->log, (struct logged_write){0});
}

uint32_t slots_add(struct slots *slots, uint32_t count, uint32_t owner)
{
    uint32_t first = slots->values.count;
    budget_spend(slots->budget, 4 * count);
    VECTOR_RESERVE(slots->arena, slots->values, count + SPARE_SLOTS);
    VECTOR_RESERVE(slots->arena, slots->facts, count);
    for (uint32_t slot = first; slot < first + count; slot++) {
        slots->values.at[slot] = UNDEFINED_NODE;
        slots->facts.at[slot] = (struct slot_facts){.owner = owner};
    }
    slots->facts.count = slots->values.count += count;
    return first;
}

static bool is_listed(const struct slots *slots, uint32_t slot)
{
    uint32_t row = slots->facts.at[slot].row;
    return row < slots->compared.count && slots->compared.at[row] == slot;
}

/* Until now, the slot has had the same value in all the states. */
static void add_row(struct slots *slots, uint32_t slot, uint32_t width)
{
    slots->facts.at[slot].row = slots->compared.count;
    VECTOR_PUSH(slots->arena, slots->compared, slot);
    budget_spend(slots->budget, 2 * width);
    VECTOR_RESERVE(slots->arena, slots->rows, width);
    for (uint32_t i = 0; i < width; i++)
        slots->rows.at[slots->rows.count++] = slots->values.at[slot];
}

/* Undoes or redoes a write. With a width, its slot gets a row. */
static inline void cross(struct slots *slots, uint32_t entry, uint32_t width)
{
    struct logged_write *write = &slots->log.at[entry];
    if (!slot_is_in_scope(slots, write->slot))
        return;
    if (width && !is_listed(slots, write->slot))
        add_row(slots, write->slot, width);
    uint32_t value = write->value;
    write->value = slots->values.at[write->slot];
    slots->values.at[write->slot] = value;
}

/* An entry's parent is older than itself, so the later of two states is never their ancestor. */
static void move(struct slots *slots, uint32_t to, uint32_t width)
{
    uint32_t from = slots->state, steps = 0;
    slots->state = to;
    slots->stretch++;
    for (; from != to; steps++) {
        if (from > to) {
            cross(slots, from, width);
            from = slots->log.at[from].parent;
        } else {
            VECTOR_PUSH(slots->arena, slots->path, to);
            to = slots->log.at[to].parent;
        }
    }
    while (slots->path.count)
        cross(slots, slots->path.at[--slots->path.count], width);
    budget_spend(slots->budget, steps / 4);
}

void slots_restore(struct slots *slots, uint32_t state)
{
    move(slots, state, 0);
}

void slots_compare(struct slots *slots, const uint32_t *states, uint32_t count)
{
    slots->compared.count = slots->rows.count = 0;
    move(slots, states[0], 0);
    for (uint32_t i = 1; i < count; i++) {
        move(slots, states[i], count);
        for (uint32_t row = 0; row < slots->compared.count; row++)
            slots->rows.at[row * count + i] = slots->values.at[slots->compared.at[row]];
    }
}

const uint32_t *slots_row(const struct slots *slots, uint32_t slot, uint32_t count)
{
    return is_listed(slots, slot) ? slots->rows.at + (size_t)slots->facts.at[slot].row * count
                                  : NULL;
}
