#include "cli/spv2mimg/containers/outline.h"

#include "report/array.h"

enum { BOUND_WORD = 3, SCHEMA_WORD = 4, MAX_BOUND = 1 << 22 };

/* Words and instructions */

/* 0 past the end. */
static uint32_t word_at(struct module_bytes module, size_t index)
{
    if (index >= module.size / WORD_SIZE)
        return 0;
    const uint8_t *at = module.bytes + index * WORD_SIZE;
    bool is_big_endian = module.bytes[0] == SpvMagicNumber >> 24;
    return little_endian_word(is_big_endian ? (uint8_t[]){at[3], at[2], at[1], at[0]} : at);
}

bool cursor_advance(struct cursor *inst)
{
    inst->at = inst->at ? inst->at + inst->length : HEADER_WORDS;
    uint32_t first = word_at(inst->module, inst->at);
    inst->op = first & SpvOpCodeMask;
    inst->length = first >> SpvWordCountShift;
    return inst->length > 0 && inst->at + inst->length <= inst->module.size / WORD_SIZE;
}

static bool advance_to(struct cursor *inst, SpvOp op)
{
    while (cursor_advance(inst) && inst->op != SpvOpFunction)
        if (inst->op == op)
            return true;
    return false;
}

uint32_t cursor_operand(const struct cursor *inst, size_t index)
{
    return index + 1 < inst->length ? word_at(inst->module, inst->at + 1 + index) : 0;
}

/* Of the string that starts at an operand. */
static char character(const struct cursor *inst, size_t first, size_t index)
{
    return (char)(cursor_operand(inst, first + index / WORD_SIZE) >> index % WORD_SIZE * 8);
}

void cursor_write_string(struct text *out, const struct cursor *inst, size_t first)
{
    char c;
    for (size_t i = 0; (c = character(inst, first, i)); i++)
        text_char(out, c);
}

/* Extent */

bool has_magic(struct module_bytes module)
{
    return word_at(module, 0) == SpvMagicNumber;
}

bool has_header(struct module_bytes module)
{
    bool has_version = (word_at(module, VERSION_WORD) & 0xfffff0ff) == 0x00010000;
    bool has_capability =
        word_at(module, HEADER_WORDS) == (2U << SpvWordCountShift | SpvOpCapability);
    return has_magic(module) && (has_capability || (has_version && !word_at(module, SCHEMA_WORD)));
}

static bool may_follow_function(const struct cursor *inst)
{
    return (inst->op == SpvOpFunction && inst->length == 5) || inst->op == SpvOpLine ||
           inst->op == SpvOpNoLine || inst->op == SpvOpExtInst;
}

bool find_module_end(struct module_bytes module, size_t *size)
{
    struct cursor inst = {.module = module};
    size_t end = 0; /* of a function, until the next begins */
    while (cursor_advance(&inst) && (!end || may_follow_function(&inst))) {
        if (inst.op == SpvOpFunction)
            end = 0;
        if (inst.op == SpvOpFunctionEnd)
            end = inst.at + inst.length;
    }
    *size = (end ? end : inst.at) * WORD_SIZE;
    return end;
}

size_t size_without_padding(const void *module, size_t size)
{
    struct cursor inst = {.module = {module, size}};
    size_t zeros = size, end = HEADER_SIZE;
    while (zeros > 0 && inst.module.bytes[zeros - 1] == 0)
        zeros--;
    if (size < HEADER_SIZE || (size % WORD_SIZE == 0 && size - zeros < WORD_SIZE))
        return size;
    /* The last instruction may end in zeros of its own. What is damaged stays as it is. */
    while (end < zeros && cursor_advance(&inst))
        end = (inst.at + inst.length) * WORD_SIZE;
    return end < zeros ? size : end;
}

/* Entry points */

/* clang-format off */
static const struct stage {
    SpvExecutionModel model;
    uint32_t bit;
    const char *name;
} stages[] = {
    {SpvExecutionModelVertex,                 0x0001, "vert"},
    {SpvExecutionModelTessellationControl,    0x0002, "tesc"},
    {SpvExecutionModelTessellationEvaluation, 0x0004, "tese"},
    {SpvExecutionModelGeometry,               0x0008, "geom"},
    {SpvExecutionModelFragment,               0x0010, "frag"},
    {SpvExecutionModelGLCompute,              0x0020, "comp"},
    {SpvExecutionModelTaskNV,                 0x0040, "task"},
    {SpvExecutionModelTaskEXT,                0x0040, "task"},
    {SpvExecutionModelMeshNV,                 0x0080, "mesh"},
    {SpvExecutionModelMeshEXT,                0x0080, "mesh"},
    {SpvExecutionModelRayGenerationKHR,       0x0100, "rgen"},
    {SpvExecutionModelAnyHitKHR,              0x0200, "rahit"},
    {SpvExecutionModelClosestHitKHR,          0x0400, "rchit"},
    {SpvExecutionModelMissKHR,                0x0800, "rmiss"},
    {SpvExecutionModelIntersectionKHR,        0x1000, "rint"},
    {SpvExecutionModelCallableKHR,            0x2000, "rcall"},
    {0},
};
/* clang-format on */

enum { ENTRY_NAME = 2 };

const char *stage_name(uint32_t stage)
{
    for (const struct stage *row = stages; row->name; row++)
        if (row->bit == stage)
            return row->name;
    return "module";
}

static uint32_t stage_of(const struct cursor *entry)
{
    const struct stage *row = stages;
    while (row->name && row->model != cursor_operand(entry, 0))
        row++;
    return row->bit;
}

uint32_t first_stage(struct module_bytes module)
{
    struct cursor entry = {.module = module};
    return advance_to(&entry, SpvOpEntryPoint) ? stage_of(&entry) : 0;
}

/* Without its folder, which differs from one checkout to the next. */
static void write_last_part(struct text *out, const struct cursor *inst, size_t first)
{
    text_char(out, ' ');
    size_t start = out->size;
    char c;
    for (size_t i = 0; (c = character(inst, first, i)); i++) {
        text_char(out, c);
        if (c == '/' || c == '\\')
            out->size = start;
    }
}

void write_identity(struct text *out, struct module_bytes module)
{
    struct cursor entry = {.module = module}, source = entry, string = entry;
    text_put(out, stage_name(first_stage(module)));
    if (advance_to(&entry, SpvOpEntryPoint))
        write_last_part(out, &entry, ENTRY_NAME);
    uint32_t file = advance_to(&source, SpvOpSource) ? cursor_operand(&source, 2) : 0;
    while (file && advance_to(&string, SpvOpString))
        if (cursor_operand(&string, 0) == file)
            write_last_part(out, &string, 1);
}

static bool is_named(const struct cursor *entry, const char *name)
{
    size_t same = 0;
    while (name[same] && name[same] == character(entry, ENTRY_NAME, same))
        same++;
    return same > 0 && name[same] == character(entry, ENTRY_NAME, same);
}

void single_out_entry(struct text *module, const char *name, uint32_t stage)
{
    const struct cursor start = cursor_on(module);
    bool exists = false;
    for (struct cursor entry = start; advance_to(&entry, SpvOpEntryPoint);)
        exists |= is_named(&entry, name) && stage_of(&entry) == stage;
    for (struct cursor entry = start; exists && advance_to(&entry, SpvOpEntryPoint);)
        if (is_named(&entry, name) && stage_of(&entry) != stage)
            module->bytes[(entry.at + 1 + ENTRY_NAME) * WORD_SIZE] = '?';
}

/* Specialization constants */

struct id_facts {
    struct spec_type type; /* of a scalar type; of a constant, only the id */
    bool has_spec_id;
};

struct id_table {
    struct id_facts *items;
    size_t bound;
};

/* An id past the bound gets the row of 0, which no id has. */
static struct id_facts *facts_of(struct id_table ids, const struct cursor *inst, size_t index)
{
    return &ids.items[cursor_operand(inst, index) < ids.bound ? cursor_operand(inst, index) : 0];
}

static void note_facts(struct id_table ids, const struct cursor *inst)
{
    struct id_facts *facts = facts_of(ids, inst, 0);
    if (inst->op == SpvOpDecorate && cursor_operand(inst, 1) == SpvDecorationSpecId)
        *facts = (struct id_facts){{.id = cursor_operand(inst, 2)}, true};
    if (inst->op == SpvOpTypeBool)
        facts->type.bits = 1;
    if (inst->op == SpvOpTypeInt)
        facts->type = (struct spec_type){.bits = cursor_operand(inst, 1),
                                         .is_signed = cursor_operand(inst, 2)};
    if (inst->op == SpvOpTypeFloat)
        facts->type = (struct spec_type){.bits = cursor_operand(inst, 1), .is_float = true};
    if (inst->op == SpvOpGroupDecorate && facts->has_spec_id)
        for (size_t i = 1; i + 1 < inst->length; i++)
            *facts_of(ids, inst, i) = *facts;
}

int compare_spec_types(const void *left, const void *right)
{
    const struct spec_type *a = left, *b = right;
    return THREE_WAY(a->id, b->id);
}

bool find_spec_types(struct module_bytes module, struct spec_type **types, size_t *count)
{
    uint32_t bound = word_at(module, BOUND_WORD);
    struct id_table ids = {.bound = bound < MAX_BOUND ? bound : MAX_BOUND};
    ids.items = calloc(ids.bound + 1, sizeof *ids.items);
    bool has_memory = ids.items;
    size_t capacity = *count = 0;
    *types = NULL;
    for (struct cursor inst = {.module = module};
         has_memory && cursor_advance(&inst) && inst.op != SpvOpFunction;) {
        note_facts(ids, &inst);
        if (inst.op < SpvOpSpecConstantTrue || inst.op > SpvOpSpecConstant ||
            !facts_of(ids, &inst, 1)->has_spec_id)
            continue;
        struct spec_type type = facts_of(ids, &inst, 0)->type;
        type.id = facts_of(ids, &inst, 1)->type.id;
        has_memory = ARRAY_PUSH(*types, *count, capacity, type);
    }
    free(ids.items);
    array_sort(*types, *count, sizeof **types, compare_spec_types);
    return has_memory;
}
