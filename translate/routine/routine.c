#include "translate/routine/routine.h"

#include "translate/routine/gather.h"
#include "translate/routine/result.h"

static void build_one_step(struct code *code, const struct inputs *inputs, struct slots *slots)
{
    struct operation access = prepare_access(code, inputs, &code->plan->step[0], slots);
    struct waterfall loop = start_waterfall(code, inputs);
    struct reply reply = issue_access(code, loop, access);
    wait_for_replies(code, reply);
    end_waterfall(code, loop);
    output_reply(code, inputs, reply);
}

static void build_body(struct code *code, const struct inputs *inputs)
{
    if (code->plan->step_count == 0) {
        code->purpose = SPV2MIMG_FOR_RESULT;
        output_from_descriptor(code, inputs);
        return;
    }
    struct slots slots = {0};
    build_slots(code, inputs, &slots);
    if (code->plan->access->action == ACCESS_GATHER)
        build_gather(code, inputs, &slots);
    else
        build_one_step(code, inputs, &slots);
}

const struct spv2mimg_routine *routine_build(const struct plan *plan)
{
    struct code code = {
        plan,
        plan->arena,
        isa_of(plan->target),
        .purpose = SPV2MIMG_FOR_SET_UP,
        .operations = SMALL_VECTOR(plan->arena, struct operation),
        .inputs = SMALL_VECTOR(plan->arena, struct parameter),
        .outputs = SMALL_VECTOR(plan->arena, struct parameter),
    };
    struct inputs inputs = {0};
    declare_inputs(&code, &inputs);
    build_body(&code, &inputs);
    code.purpose = SPV2MIMG_FOR_RETURN;
    add_code(&code, OP_RETURN, NO_VALUE, inputs.return_address, NO_VALUE);

    allocate_registers(&code);
    avoid_hazards(&code);
    return publish_routine(&code);
}
