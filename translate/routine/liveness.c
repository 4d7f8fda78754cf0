#include "translate/routine/liveness.h"

static void touch(struct life *lives, struct value value, uint32_t time)
{
    for (unsigned i = 0; i < value.count; i++) {
        struct life *life = &lives[value.n + i];
        life->born = time < life->born ? time : life->born;
        life->dies = time > life->dies ? time : life->dies;
    }
}

/* The result of an image instruction can land at any time until the wait. */
static void touch_flight(const struct code *code, struct life *lives, uint32_t first, uint32_t wait)
{
    for (uint32_t i = first; i < wait; i++) {
        const struct operation *operation = &code->operations.at[i];
        if (operation->opcode != OP_ACCESS)
            continue;
        touch(lives, operation->result, 2 * wait + 1);
        touch(lives, operation->data, 2 * wait + 1);
        if (operation->keeps_address)
            touch(lives, operation->result, 2 * first + 1);
    }
}

/*
 * A lane runs the loop's body once, so its VGPRs need no more than straight code does. A scalar
 * from before the loop is read again in every round.
 */
static void touch_loop(const struct code *code, struct life *lives, uint32_t first, uint32_t last)
{
    for (uint32_t n = 0; n < code->variables.count; n++) {
        struct life *life = &lives[n];
        if (!code->variables.at[n].is_vector && life->born <= 2 * first && life->dies > 2 * first &&
            life->dies < 2 * last)
            life->dies = 2 * last;
    }
}

const struct life *find_lives(const struct code *code)
{
    const uint32_t none = UINT32_MAX;
    struct life *lives = ARENA_ARRAY(code->arena, struct life, code->variables.count);
    for (uint32_t n = 0; n < code->variables.count; n++)
        lives[n] = (struct life){none, 0};
    for (uint32_t i = 0; i < code->inputs.count; i++)
        touch(lives, code->inputs.at[i].value, 0);
    for (uint32_t i = 0; i < code->outputs.count; i++)
        touch(lives, code->outputs.at[i].value, 2 * code->operations.count);

    uint32_t flight = none, loop = none;
    for (uint32_t i = 0; i < code->operations.count; i++) {
        const struct operation *operation = &code->operations.at[i];
        for (unsigned n = 0; n < operation->source_count; n++)
            touch(lives, operation->source[n], 2 * i + 1);
        touch(lives, operation->data, 2 * i + 1);
        touch(lives, operation->result, 2 * i + 2);
        touch(lives, operation->carry, 2 * i + 2);

        if (operation->starts_loop)
            loop = i;
        if (operation->opcode == OP_REPEAT)
            touch_loop(code, lives, loop, i);
        if (operation->opcode == OP_ACCESS && flight == none)
            flight = i;
        if (opcode_is(operation->opcode, ENDS_FLIGHT)) {
            touch_flight(code, lives, flight, i);
            flight = none;
        }
    }
    return lives;
}
