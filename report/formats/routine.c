#include "report/formats/routine.h"

#include "report/formats/routine_equal.h"

#include <assert.h>
#include <spv2mimg_routine.h>

struct routine_label operation_label(const struct report *report, size_t target, size_t index)
{
    return (struct routine_label){report->targets.items[target], report->ordinal, index, 0};
}

struct routine_label instance_label(struct routine_label label, const struct spv2mimg_operation *op,
                                    size_t index)
{
    const struct spv2mimg_routine *routine = op->instances[index]->routine;
    if (routine && !(op->routine && routines_equal(label.target, routine, op->routine)))
        label.instance = index + 1;
    return label;
}

static void write_label(struct text *out, struct labelled_routine labelled)
{
    text_put(out, "routine_");
    text_number(out, labelled.label.input);
    text_char(out, '_');
    text_number(out, labelled.label.operation);
    if (labelled.label.instance) {
        text_char(out, '_');
        text_number(out, labelled.label.instance);
    }
}

static void write_loop_label(struct text *out, struct labelled_routine labelled)
{
    text_put(out, ".L");
    write_label(out, labelled);
    text_put(out, "_loop");
}

static void write_registers(struct text *out, const struct spv2mimg_registers *registers)
{
    static const char *const names[] = {
        [SPV2MIMG_VGPR] = "v",    [SPV2MIMG_SGPR] = "s",  [SPV2MIMG_VCC] = "vcc",
        [SPV2MIMG_EXEC] = "exec", [SPV2MIMG_SCC] = "scc", [SPV2MIMG_NULL] = "null",
    };
    text_put(out, names[registers->file]);
    if (registers->file == SPV2MIMG_VCC || registers->file == SPV2MIMG_EXEC)
        text_put(out, registers->count == 1 ? "_lo" : "");
    if (registers->file != SPV2MIMG_VGPR && registers->file != SPV2MIMG_SGPR)
        return;
    if (registers->count == 1) {
        text_number(out, registers->first);
        return;
    }
    text_char(out, '[');
    text_number(out, registers->first);
    text_char(out, ':');
    text_number(out, registers->first + registers->count - 1);
    text_char(out, ']');
}

/* As LLVM does: an inline constant by its value, and a literal in hex. */
static void write_constant(struct text *out, uint32_t bits)
{
    static const char *const powers[] = {"0.5", "1.0", "2.0", "4.0"};
    enum { FRACTION_BITS = 23, EXPONENT_OF_HALF = 126 };
    uint32_t power = (bits >> FRACTION_BITS & 0xff) - EXPONENT_OF_HALF;
    const char *sign = bits >> 31 ? "-" : "";
    if (bits <= 64 || bits >= (uint32_t)-16) {
        text_put(out, sign);
        text_number(out, bits >> 31 ? ~bits + 1 : bits);
    } else if (power < 4 && bits << (32 - FRACTION_BITS) == 0) {
        text_put(out, sign);
        text_put(out, powers[power]);
    } else {
        text_put(out, "0x");
        text_hex(out, bits, bits >> 16 ? 8 : 4);
    }
}

static void write_argument(struct text *out, struct labelled_routine labelled,
                           const struct spv2mimg_argument *argument)
{
    switch (argument->kind) {
    case SPV2MIMG_ARGUMENT_REGISTERS:
        text_put(out, argument->negated ? "-" : "");
        text_put(out, argument->absolute ? "|" : "");
        write_registers(out, argument->registers);
        text_put(out, argument->absolute ? "|" : "");
        break;
    case SPV2MIMG_ARGUMENT_CONSTANT:
        write_constant(out, argument->value);
        break;
    case SPV2MIMG_ARGUMENT_COUNTER:
        text_put(out, argument->counter);
        text_char(out, '(');
        text_number(out, argument->value);
        text_char(out, ')');
        break;
    case SPV2MIMG_ARGUMENT_LOOP:
        write_loop_label(out, labelled);
        break;
    }
}

static void write_statement(struct text *out, struct labelled_routine labelled,
                            const struct spv2mimg_statement *statement)
{
    if (statement->inst) {
        char line[MIMG_MAX_TEXT];
        size_t length = 0;
        enum mimg_status status =
            mimg_print(labelled.label.target, statement->inst, line, sizeof line, &length);
        assert(status == MIMG_OK);
        (void)status;
        text_bytes(out, line, length);
        return;
    }
    text_put(out, statement->mnemonic);
    for (size_t i = 0; i < statement->argument_count; i++) {
        const struct spv2mimg_argument *argument = statement->arguments[i];
        text_put(out, i == 0 || argument->kind == SPV2MIMG_ARGUMENT_COUNTER ? " " : ", ");
        write_argument(out, labelled, argument);
    }
}

static size_t count_for(const struct spv2mimg_routine *routine, enum spv2mimg_purpose purpose)
{
    size_t count = 0;
    for (size_t i = 0; i < routine->statement_count; i++)
        count += routine->statements[i]->purpose == purpose;
    return count;
}

static void write_clobbers(struct text *out, const struct spv2mimg_routine *routine,
                           const char *quote)
{
    for (size_t i = 0; i < routine->clobber_count; i++) {
        text_put(out, i ? ", " : "");
        text_put(out, quote);
        write_registers(out, routine->clobbers[i]);
        text_put(out, quote);
    }
}

/* Assembly */

static bool continues(const struct spv2mimg_parameter *last, const struct spv2mimg_parameter *next)
{
    return strcmp(last->name, next->name) == 0 && last->folded == next->folded &&
           last->registers->first + last->registers->count == next->registers->first;
}

/* "v[4:5] coordinate.xy f32, s[0:7] image" */
static void comment_on_parameters(struct text *out, const char *lead,
                                  const struct spv2mimg_parameter *const *parameters, size_t count)
{
    text_put(out, lead);
    for (size_t start = 0, end; start < count; start = end) {
        const struct spv2mimg_parameter *first = parameters[start];
        struct spv2mimg_registers all = *first->registers;
        for (end = start + 1; end < count && continues(parameters[end - 1], parameters[end]); end++)
            all.count += parameters[end]->registers->count;

        text_put(out, start ? ", " : "");
        write_registers(out, &all);
        text_char(out, ' ');
        text_put(out, first->name);
        for (size_t i = start; i < end && first->component >= 0; i++) {
            text_put(out, i == start ? "." : "");
            text_char(out, "xyzw"[parameters[i]->component]);
        }
        if (first->type) {
            text_put(out, first->folded ? " folded " : " ");
            text_put(out, first->type);
        }
    }
    text_put(out, count ? "\n" : "none\n");
}

static void write_header(struct text *out, const struct spv2mimg_routine *routine)
{
    comment_on_parameters(out, ";   inputs    ", routine->inputs, routine->input_count);
    comment_on_parameters(out, ";   outputs   ", routine->outputs, routine->output_count);
    text_put(out, ";   clobbers  ");
    write_clobbers(out, routine, "");
    text_put(out, routine->clobber_count ? "\n;   size      " : "none\n;   size      ");
    text_plural(out, routine->statement_count, "instruction");
    text_put(out, " (");
    text_number(out, count_for(routine, SPV2MIMG_FOR_SET_UP));
    text_put(out, " of set-up), ");
    text_plural(out, routine->vgprs, "VGPR");
    text_put(out, ", ");
    text_plural(out, routine->sgprs, "SGPR");
    text_put(out, "\n;   lanes     wave");
    text_number(out, routine->wave_size);
    text_put(out, routine->whole_quad_mode ? ", in whole-quad mode\n"
                  : routine->exact_mode    ? ", never in whole-quad mode\n"
                                           : ", whole-quad mode not needed\n");
}

void write_routine_asm(struct text *out, struct labelled_routine labelled)
{
    const struct spv2mimg_routine *routine = labelled.routine;
    if (!routine)
        return;
    write_header(out, routine);
    text_put(out, ".globl ");
    write_label(out, labelled);
    text_char(out, '\n');
    write_label(out, labelled);
    text_put(out, ":\n");
    for (size_t i = 0; i < routine->statement_count; i++) {
        const struct spv2mimg_statement *statement = routine->statements[i];
        if (statement->starts_loop) {
            write_loop_label(out, labelled);
            text_put(out, ":\n");
        }
        text_put(out, "    ");
        if (statement->inst)
            text_style(out, STYLE_BOLD);
        write_statement(out, labelled, statement);
        if (statement->inst)
            text_style(out, STYLE_NONE);
        text_char(out, '\n');
    }
}

/* JSON. All of its strings are our own, and need no escapes. */

static void write_json_parameters(struct text *out, const char *key,
                                  const struct spv2mimg_parameter *const *parameters, size_t count)
{
    text_put(out, key);
    for (size_t i = 0; i < count; i++) {
        const struct spv2mimg_parameter *parameter = parameters[i];
        text_put(out, i ? ", {\"name\": " : "{\"name\": ");
        text_json(out, parameter->name);
        text_put(out, ", \"component\": ");
        if (parameter->component < 0)
            text_put(out, "null");
        else
            text_number(out, (uint64_t)parameter->component);
        text_put(out, ", \"type\": ");
        text_json(out, parameter->type);
        text_put(out, parameter->folded ? ", \"folded\": true" : ", \"folded\": false");
        text_put(out, ", \"registers\": \"");
        write_registers(out, parameter->registers);
        text_put(out, "\"}");
    }
}

static void write_json_code(struct text *out, struct labelled_routine labelled)
{
    for (size_t i = 0; i < labelled.routine->statement_count; i++) {
        const struct spv2mimg_statement *statement = labelled.routine->statements[i];
        text_put(out, i ? ", \"" : "\"");
        if (statement->starts_loop) {
            write_loop_label(out, labelled);
            text_put(out, ":\", \"");
        }
        write_statement(out, labelled, statement);
        text_char(out, '"');
    }
}

void write_routine_json(struct text *out, struct labelled_routine labelled)
{
    const struct spv2mimg_routine *routine = labelled.routine;
    if (!routine) {
        text_put(out, "null");
        return;
    }
    text_put(out, "{\"label\": \"");
    write_label(out, labelled);
    write_json_parameters(out, "\", \"inputs\": [", routine->inputs, routine->input_count);
    write_json_parameters(out, "], \"outputs\": [", routine->outputs, routine->output_count);
    text_put(out, "], \"clobbers\": [");
    write_clobbers(out, routine, "\"");
    text_format(out,
                "], \"instruction_count\": %zu, \"set_up_count\": %zu, \"vgprs\": %u, "
                "\"sgprs\": %u, \"wave_size\": %u, \"whole_quad_mode\": %s, \"exact_mode\": %s, "
                "\"code\": [",
                routine->statement_count, count_for(routine, SPV2MIMG_FOR_SET_UP),
                (unsigned)routine->vgprs, (unsigned)routine->sgprs, (unsigned)routine->wave_size,
                routine->whole_quad_mode ? "true" : "false",
                routine->exact_mode ? "true" : "false");
    write_json_code(out, labelled);
    text_put(out, "]}");
}
