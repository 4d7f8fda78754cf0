#include "translate/routine/liveness.h"

/*
 * The inputs arrive at time 0. Each operation then takes two ticks, one to read and one to write,
 * so that its result can have the register of a source that it is the last to read.
 */
static uint32_t read_time(uint32_t operation)
{
    return 2 * operation + 1;
}

static uint32_t write_time(uint32_t operation)
{
    return 2 * operation + 2;
}

static void extend(struct life *life, uint32_t time)
{
    life->born = time < life->born ? time : life->born;
    life->dies = time > life->dies ? time : life->dies;
}

static void touch(struct life *lives, struct machine_value value, uint32_t time)
{
    for (unsigned i = 0; i < value.count; i++)
        extend(&lives[value.n + i], time);
}

/* The result of an image instruction can land at any time until the wait. */
static void touch_flight(const struct code *code, struct life *lives, uint32_t first, uint32_t wait)
{
    for (uint32_t i = first; i < wait; i++) {
        const struct operation *operation = &code->operations.at[i];
        if (operation->opcode != OP_ACCESS)
            continue;
        touch(lives, operation->result, read_time(wait));
        touch(lives, operation->data, read_time(wait));
        if (operation->keeps_address)
            touch(lives, operation->result, read_time(first));
    }
}

/*
 * A scalar from before the loop is read again in every round. A lane runs the loop's body once, so
 * most VGPRs need no more than in straight code. Those behind implicit derivatives do: they are
 * also read in the lanes that wait for their round, and in those that have had it.
 */
static void touch_loop(const struct code *code, struct life *lives, uint32_t first, uint32_t last)
{
    for (uint32_t n = 0; n < code->variables.count; n++) {
        const struct virtual_register *variable = &code->variables.at[n];
        bool enters = lives[n].born < read_time(first) && lives[n].dies >= read_time(first);
        if (variable->spans_loop || (enters && !variable->is_vector)) {
            extend(&lives[n], read_time(first));
            extend(&lives[n], read_time(last));
        }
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
        touch(lives, code->outputs.at[i].value, read_time(code->operations.count));

    uint32_t flight = none, loop = none;
    for (uint32_t i = 0; i < code->operations.count; i++) {
        const struct operation *operation = &code->operations.at[i];
        for (unsigned n = 0; n < operation->source_count; n++)
            touch(lives, operation->source[n], read_time(i));
        touch(lives, operation->data, read_time(i));
        touch(lives, operation->result, write_time(i));
        touch(lives, operation->carry, write_time(i));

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
