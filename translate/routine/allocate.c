/*
 * Register allocation. Routines are short, so each value tries every register, and takes the one
 * that makes the most moves vanish. Rows of registers, which are the hardest to fit, go first.
 */
#include "translate/routine/liveness.h"

#include <assert.h>

enum { NOBODY = -1, SAVED_MOVE = 16, IN_ORDER = 2, IN_PLACE = 1 };

struct tenant {
    bool placed, in_row;
    int32_t next;    /* in the same register */
    int32_t copy[2]; /* the variables that it is moved from and to */
    /* Keeping to these can put a scattered address in a row, which has a shorter encoding. */
    int32_t made_from; /* a source of its operation */
    int32_t precedes;  /* the next entry of an address */
};

struct allocator {
    struct code *code;
    const struct life *lives;
    struct tenant *tenants;
    int32_t first_tenant[2][REGISTER_LIMIT]; /* of each SGPR, and of each VGPR */
    unsigned vgpr_end;                       /* past the last that has a tenant */
};

static bool fits(const struct allocator *a, uint32_t n, unsigned reg)
{
    struct life life = a->lives[n];
    int32_t other = a->first_tenant[a->code->variables.at[n].is_vector][reg];
    for (; other != NOBODY; other = a->tenants[other].next)
        if (life.born <= a->lives[other].dies && a->lives[other].born <= life.dies)
            return false;
    return true;
}

static void settle(struct allocator *a, uint32_t n, unsigned reg)
{
    struct virtual_register *variable = &a->code->variables.at[n];
    int32_t *first = &a->first_tenant[variable->is_vector][reg];
    variable->reg = (uint8_t)reg;
    a->tenants[n].placed = true;
    a->tenants[n].next = *first;
    *first = (int32_t)n;
    if (variable->is_vector && reg >= a->vgpr_end)
        a->vgpr_end = reg + 1;
}

static bool is_at(const struct allocator *a, int32_t n, unsigned reg)
{
    return n != NOBODY && a->tenants[n].placed && a->code->variables.at[n].reg == reg;
}

static bool can_follow(const struct allocator *a, int32_t n, unsigned reg)
{
    return n != NOBODY && !a->tenants[n].placed && !a->tenants[n].in_row &&
           fits(a, (uint32_t)n, reg);
}

static void bring_copies(struct allocator *a, uint32_t n)
{
    unsigned reg = a->code->variables.at[n].reg;
    for (unsigned i = 0; i < 2; i++)
        if (can_follow(a, a->tenants[n].copy[i], reg))
            settle(a, (uint32_t)a->tenants[n].copy[i], reg);
}

/* Negative if the value does not fit there. */
static int merit(const struct allocator *a, struct machine_value value, unsigned first)
{
    int sum = 0;
    for (unsigned i = 0; i < value.count; i++) {
        const struct tenant *tenant = &a->tenants[value.n + i];
        if (!fits(a, value.n + i, first + i))
            return -1;
        for (unsigned n = 0; n < 2; n++)
            if (is_at(a, tenant->copy[n], first + i) || can_follow(a, tenant->copy[n], first + i))
                sum += SAVED_MOVE;
        sum += is_at(a, tenant->made_from, first + i) ? IN_PLACE : 0;
        sum += is_at(a, tenant->precedes, first + i + 1) ? IN_ORDER : 0;
    }
    return sum;
}

static unsigned best_vgpr(const struct allocator *a, struct machine_value value)
{
    bool even = value.count > 1 && a->code->plan->target->features & MIMG_HAS_EVEN_VGPRS;
    unsigned best = 0;
    int best_merit = -1;
    for (unsigned first = 0; first <= a->vgpr_end + 1; first += even ? 2 : 1) {
        assert(first + value.count <= REGISTER_LIMIT);
        int here = merit(a, value, first);
        if (here > best_merit) {
            best_merit = here;
            best = first;
        }
    }
    return best;
}

static unsigned best_sgpr(const struct allocator *a, struct machine_value value)
{
    if (value.kind == VALUE_MASK && merit(a, value, VCC_REGISTER) >= 0)
        return VCC_REGISTER;
    unsigned first = FIRST_FREE_SGPR;
    while (merit(a, value, first) < 0)
        first += value.count;
    return first;
}

static void place(struct allocator *a, struct machine_value value)
{
    if (value.kind <= VALUE_CONSTANT || a->tenants[value.n].placed)
        return;
    unsigned first = is_vector(value) ? best_vgpr(a, value) : best_sgpr(a, value);
    for (unsigned i = 0; i < value.count; i++)
        settle(a, value.n + i, first + i);
    for (unsigned i = 0; i < value.count; i++)
        bring_copies(a, value.n + i);
}

static void mark_row(struct allocator *a, struct machine_value row)
{
    for (unsigned i = 0; i < row.count; i++)
        a->tenants[row.n + i].in_row = row.count > 1;
}

static void note_wishes(struct allocator *a, const struct operation *operation)
{
    struct machine_value result = operation->result;
    if (operation->opcode == OP_ACCESS) {
        mark_row(a, access_data(operation));
        mark_row(a, operation->row);
        for (unsigned i = 1; i < operation->source_count; i++)
            a->tenants[operation->source[i - 1].n].precedes = (int32_t)operation->source[i].n;
        return;
    }
    for (unsigned i = operation->source_count; i-- > 0 && is_vector(result);) {
        struct machine_value source = operation->source[i];
        if (is_vector(source) && a->lives[source.n].dies < a->lives[result.n].born)
            a->tenants[result.n].made_from = (int32_t)source.n;
        if (is_vector(source) && operation->opcode == OP_MOVE) {
            a->tenants[result.n].copy[0] = (int32_t)source.n;
            a->tenants[source.n].copy[1] = (int32_t)result.n;
        }
    }
}

static void start(struct allocator *a)
{
    const struct code *code = a->code;
    for (unsigned reg = 0; reg < REGISTER_LIMIT; reg++)
        a->first_tenant[0][reg] = a->first_tenant[1][reg] = NOBODY;
    for (uint32_t n = 0; n < code->variables.count; n++)
        a->tenants[n] =
            (struct tenant){.copy = {NOBODY, NOBODY}, .made_from = NOBODY, .precedes = NOBODY};
    for (uint32_t i = 0; i < code->operations.count; i++)
        note_wishes(a, &code->operations.at[i]);
    for (uint32_t n = 0; n < code->variables.count; n++)
        if (code->variables.at[n].fixed)
            settle(a, n, code->variables.at[n].reg);
    for (uint32_t n = 0; n < code->variables.count; n++)
        if (code->variables.at[n].fixed)
            bring_copies(a, n);
}

static void remove_idle_moves(struct code *code)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < code->operations.count; i++) {
        const struct operation *operation = &code->operations.at[i];
        if (operation->opcode != OP_MOVE || !is_vector(operation->source[0]) ||
            register_of(code, operation->source[0]) != register_of(code, operation->result))
            code->operations.at[kept++] = *operation;
    }
    code->operations.count = kept;
}

void allocate_registers(struct code *code)
{
    struct allocator a = {code, find_lives(code),
                          .tenants =
                              ARENA_ARRAY(code->arena, struct tenant, code->variables.count)};
    start(&a);
    for (uint32_t i = code->operations.count; i-- > 0;) {
        const struct operation *operation = &code->operations.at[i];
        if (operation->opcode == OP_ACCESS) {
            place(&a, access_data(operation));
            place(&a, operation->row);
        }
    }
    for (uint32_t i = 0; i < code->operations.count; i++) {
        place(&a, code->operations.at[i].result);
        place(&a, code->operations.at[i].carry);
    }
    remove_idle_moves(code);
}
