#include "report/describe.h"

#include <assert.h>

/* A longer call path is shown as these, and its outermost call. */
enum { MOST_INNER_CALLS = 5 };
/* Of an unknown count. */
enum { MOST_CAUSES = 3, CAUSE_CAP = 64 };

const char *kind_name(enum spv2mimg_kind kind)
{
    static const char *const names[] = {
        [SPV2MIMG_SAMPLE] = "sample",
        [SPV2MIMG_GATHER] = "gather",
        [SPV2MIMG_LOAD] = "load",
        [SPV2MIMG_STORE] = "store",
        [SPV2MIMG_ATOMIC] = "atomic",
        [SPV2MIMG_LOD_QUERY] = "lod-query",
        [SPV2MIMG_SIZE_QUERY] = "size-query",
        [SPV2MIMG_OTHER] = "other",
    };
    return names[kind];
}

const char *use_name(enum spv2mimg_use use)
{
    static const char *const names[] = {
        [SPV2MIMG_USED] = "used",
        [SPV2MIMG_UNREAD] = "unread",
        [SPV2MIMG_UNCALLED] = "uncalled",
        [SPV2MIMG_RULED_OUT] = "ruled-out",
        [SPV2MIMG_SPECIALIZED_OUT] = "specialized-out",
    };
    return names[use];
}

bool is_warning(const struct spv2mimg_remark *remark)
{
    return remark->warning || strcmp(remark->name, "divergent-derivatives") == 0;
}

const char *dim_name(const struct spv2mimg_instruction *instruction)
{
    return instruction->buffer ? NULL : mimg_dim_name((enum mimg_dim)instruction->inst->dim);
}

void describe_module(struct text *out, const struct report *report)
{
    text_plain(out, report->path);
    if (report->permutation) {
        text_put(out, " [");
        text_plain(out, report->permutation);
        text_char(out, ']');
    }
}

static void write_place(struct text *out, const char *file, uint32_t line, const char *function,
                        size_t word)
{
    if (line) {
        text_plain(out, file);
        text_char(out, ':');
        text_number(out, line);
    } else if (function) {
        text_plain(out, function);
    } else {
        text_put(out, "word ");
        text_number(out, word);
    }
}

void describe_place(struct text *out, const struct spv2mimg_operation *op)
{
    write_place(out, op->file, op->line, op->function, op->word);
}

void describe_place_in_file(struct text *out, const struct spv2mimg_operation *op)
{
    write_place(out, op->line ? file_name_of(op->file) : NULL, op->line, op->function, op->word);
}

void describe_word(struct text *out, const char *function, size_t word)
{
    write_place(out, NULL, 0, function, word);
    if (function) {
        text_put(out, " (word ");
        text_number(out, word);
        text_char(out, ')');
    }
}

void describe_call(struct text *out, struct report *report, const struct spv2mimg_call *call,
                   bool whole_path)
{
    call = report_call(report, call);
    text_put(out, "from ");
    if (call->line)
        write_place(out, whole_path ? call->file : file_name_of(call->file), call->line, NULL, 0);
    else
        describe_word(out, call->function, call->word);
}

void describe_calls(struct text *out, struct report *report,
                    const struct spv2mimg_call *const *calls, size_t count)
{
    for (size_t left = count; left > 0; left--) {
        text_put(out, left < count ? ", " : "");
        if (count - left == MOST_INNER_CALLS && left > 2) {
            text_put(out, "..., ");
            left = 1;
        }
        describe_call(out, report, calls[left - 1], false);
    }
}

void describe_name(struct text *out, const struct spv2mimg_resource *resource)
{
    if (resource->name) {
        text_plain(out, resource->name);
    } else {
        text_char(out, '%');
        text_number(out, resource->id);
    }
}

static void describe_slot_part(struct text *out, bool known, uint32_t number)
{
    if (known)
        text_number(out, number);
    else
        text_char(out, '-');
}

void describe_slot(struct text *out, const struct spv2mimg_resource *resource)
{
    describe_slot_part(out, resource->has_set, resource->set);
    text_char(out, '.');
    describe_slot_part(out, resource->has_binding, resource->binding);
}

void describe_resource(struct text *out, const struct spv2mimg_resource *resource)
{
    describe_name(out, resource);
    if (resource->has_set) {
        text_put(out, " (set ");
        text_number(out, resource->set);
    }
    if (resource->has_binding) {
        text_put(out, resource->has_set ? ", binding " : " (binding ");
        text_number(out, resource->binding);
    }
    if (resource->has_set || resource->has_binding)
        text_char(out, ')');
}

void describe_executions(struct text *out, uint64_t executions)
{
    text_char(out, 'x');
    if (executions == SPV2MIMG_UNKNOWN)
        text_char(out, '?');
    else
        text_number(out, executions);
    if (executions == SPV2MIMG_SATURATED)
        text_put(out, " or more");
}

void describe_count(struct text *out, const struct report *report,
                    const struct spv2mimg_operation *op)
{
    describe_executions(out, op->executions);
    size_t count =
        report->expanded && op->executions == SPV2MIMG_UNKNOWN ? op->count_dependency_count : 0;
    for (size_t i = 0; i < count && i < MOST_CAUSES; i++) {
        text_put(out, i == 0 ? ", set by " : " and ");
        text_plain(out, op->count_depends_on[i]);
    }
    if (count > MOST_CAUSES)
        text_format(out, " and %zu more", count - MOST_CAUSES);
}

bool describe_assumptions(struct text *out, const struct spv2mimg_operation *op)
{
    size_t count = op->count_dependency_count;
    for (size_t i = 0; i < count; i++)
        if (strchr(op->count_depends_on[i], ' ')) /* "a texel of depth" */
            return false;
    for (size_t i = 0; i < count && i < MOST_CAUSES; i++) {
        char brief[CAUSE_CAP];
        text_put(out, i ? " --assume " : "give --assume ");
        text_plain(out, text_abridge(op->count_depends_on[i], brief, sizeof brief));
        text_put(out, "=...");
    }
    return count > 0;
}

void describe_opcode(struct text *out, const struct spv2mimg_operation *op)
{
    text_put(out, op->opcode);
    if (op->operands[0]) {
        text_char(out, ' ');
        text_put(out, op->operands);
    }
    if (op->shape) {
        text_put(out, ", ");
        text_put(out, op->shape);
    }
}

static void describe_part(struct text *out, const struct spv2mimg_part *part)
{
    if (!part || !part->role) {
        text_char(out, '-');
        return;
    }
    text_put(out, part->role);
    if (part->value || part->formula) {
        text_char(out, '=');
        text_put(out, part->value ? part->value : part->formula);
    }
}

void describe_registers(struct text *out, const struct spv2mimg_dword *const *dwords, size_t count,
                        unsigned first)
{
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            text_put(out, "  ");
        text_char(out, 'v');
        text_number(out, first + i);
        if (dwords[i]->halves) {
            text_put(out, ".lo ");
            describe_part(out, dwords[i]->low);
            text_put(out, "  v");
            text_number(out, first + i);
            text_put(out, ".hi ");
            describe_part(out, dwords[i]->high);
        } else {
            text_char(out, ' ');
            describe_part(out, dwords[i]->low);
        }
    }
}

static size_t print(char *text, const struct mimg_target *target, const struct mimg_inst *inst)
{
    size_t size = 0;
    enum mimg_status status = mimg_print(target, inst, text, MIMG_MAX_TEXT, &size);
    assert(status == MIMG_OK); /* the library has encoded it */
    (void)status;
    return size;
}

void describe_instruction(struct text *out, const struct mimg_target *target,
                          const struct spv2mimg_instruction *instruction)
{
    char *room = text_room(out, MIMG_MAX_TEXT);
    if (room)
        out->size += print(room, target, instruction->inst);
}

void describe_variant(struct text *out, const struct mimg_target *target,
                      const struct spv2mimg_instruction *instruction)
{
    char text[MIMG_MAX_TEXT];
    print(text, target, instruction->inst);
    text_bytes(out, text, strcspn(text, " "));
    const char *last_operand = strrchr(text, ',') + strlen(", ");
    text_put(out, last_operand + strcspn(last_operand, " "));
}
