/* One pass over a module's words: it checks their structure and builds the index. */
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <stdalign.h>
#include <string.h>

#include "spirv/annotations.h"
#include "spirv/module.h"

enum { HEADER_WORDS = 5, GENERATOR_GLSLANG = 8 };

struct reader {
    struct module *module;
    struct function *function; /* the one that is open */
    bool in_block;
    const uint32_t *last; /* of the open block, debug information aside */
    struct debug_place place;
    bool in_graph;   /* of SPV_ARM_graph, which is like a function but has no image operations */
    bool is_library; /* it may have no function */
};

#define MALFORMED(reader, inst, ...)                                                               \
    module_fail((reader)->module, PROBLEM_MALFORMED, inst, __VA_ARGS__)

static uint32_t swap_bytes(uint32_t word)
{
    return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
}

static bool take_words(struct module *module, const void *bytes, size_t size)
{
    uint32_t magic = 0;
    if (size == 0)
        return module_fail(module, PROBLEM_NOT_SPIRV, NULL, "not SPIR-V: the input is empty");
    if (size >= sizeof magic)
        memcpy(&magic, bytes, sizeof magic);
    bool swapped = magic == swap_bytes(SpvMagicNumber);
    if (magic != SpvMagicNumber && !swapped)
        return module_fail(module, PROBLEM_NOT_SPIRV, NULL,
                           "not SPIR-V: it does not start with the magic number");
    if (size > MODULE_MAX_SIZE)
        return module_fail(module, PROBLEM_TOO_LARGE, NULL,
                           "the module is larger than the limit of %d MiB", MODULE_MAX_SIZE >> 20);
    if (size % sizeof magic || size < HEADER_WORDS * sizeof magic)
        return module_fail(module, PROBLEM_MALFORMED, NULL, "cut short at byte %zu, inside %s",
                           size, size < HEADER_WORDS * sizeof magic ? "the header" : "a word");

    module->words = bytes;
    if (swapped || (uintptr_t)bytes % alignof(uint32_t)) {
        uint32_t *words = memcpy(arena_alloc(module->arena, size), bytes, size);
        for (size_t i = 0; swapped && i < size / sizeof magic; i++)
            words[i] = swap_bytes(words[i]);
        module->words = words;
    }
    module->end = module->words + size / sizeof magic;
    module->declarations = module->functions_begin = module->end;
    return true;
}

/* A header may claim any bound. The table needs to hold only what might be a result. */
static uint32_t count_ids(const struct module *module)
{
    if (module->bound <= module->end - module->words)
        return module->bound;
    uint32_t largest = 0;
    FOR_EACH_INST(inst, module->words + HEADER_WORDS, module->end) {
        if (inst_length(inst) == 0 || inst_length(inst) > module->end - inst)
            break;
        const struct grammar *grammar = grammar_of(inst_op(inst));
        uint32_t results = grammar->family == FAMILY_UNKNOWN ? 3 : inst_first_operand(inst);
        for (uint32_t i = 1; i < results && i < inst_length(inst); i++)
            if (inst[i] < module->bound && inst[i] > largest)
                largest = inst[i];
    }
    return largest + 1;
}

static bool read_header(struct module *module)
{
    uint32_t version = module->words[1];
    module->bound = module->words[3];
    if (version >> 16 != 1)
        return module_fail(module, PROBLEM_UNSUPPORTED, NULL,
                           "word 1: SPIR-V version %u.%u is not supported", version >> 16,
                           version >> 8 & 0xff);
    if (module->bound > MODULE_MAX_BOUND)
        return module_fail(module, PROBLEM_TOO_LARGE, NULL,
                           "word 3: the id bound %u is over the limit of %d", module->bound,
                           MODULE_MAX_BOUND);
    module->id_count = module->bound ? count_ids(module) : 1; /* with id 0 */
    module->ids = ARENA_ZEROED(module->arena, struct id, module->id_count);
    VECTOR_PUSH(module->arena, module->notes, (struct note){0});
    return true;
}

static uint32_t word_of(const struct reader *reader, const uint32_t *inst)
{
    return (uint32_t)(inst - reader->module->words);
}

static inline bool define(struct reader *reader, const uint32_t *inst, bool typed)
{
    struct module *module = reader->module;
    uint32_t result = inst[typed ? 2 : 1];
    if (result == 0 || result >= module->id_count)
        return MALFORMED(reader, inst, "result %%%u is outside the id bound of %u", result,
                         module->bound);
    struct id *id = &module->ids[result];
    if (id->word && !(id->flags & ID_GUESSED))
        return MALFORMED(reader, inst, "%%%u is already defined at word %u", result, id->word);
    id->word = word_of(reader, inst);
    id->flags = ((id->flags & ~(unsigned)(ID_GUESSED | ID_TYPED)) | (typed ? ID_TYPED : 0)) & 0xff;
    return true;
}

/* An unknown instruction's result is wanted for its type. A real definition overrules the guess. */
static void guess_result(struct reader *reader, const uint32_t *inst)
{
    struct module *module = reader->module;
    bool typed = inst_length(inst) > 2 && module_is_type(module, inst[1]);
    uint32_t result = typed ? inst[2] : inst_length(inst) > 1 && !reader->function ? inst[1] : 0;
    module->has_unknown_opcodes = true;
    if (result && result < module->id_count && !module->ids[result].word) {
        define(reader, inst, typed);
        module->ids[result].flags |= ID_GUESSED;
    }
}

static bool takes_image(const struct module *module, const uint32_t *inst)
{
    uint32_t at = inst_length(inst) > 1 && module_is_type(module, inst[1]) ? 3 : 1;
    uint32_t type = at < inst_length(inst) ? inst_op(module_type(module, inst[at])) : SpvOpNop;
    return type == SpvOpTypeImage || type == SpvOpTypeSampledImage;
}

static bool is_image_operation(const struct module *module, const uint32_t *inst)
{
    uint32_t op = inst_op(inst);
    switch (grammar_of(op)->family) {
    case FAMILY_IMAGE:
        return op != SpvOpSampledImage && op != SpvOpImage && op != SpvOpImageSparseTexelsResident;
    case FAMILY_ATOMIC: {
        /* Typed and untyped pointers both have their storage class in word 2. */
        uint32_t at = inst_first_operand(inst);
        const uint32_t *type = at < inst_length(inst) ? module_type(module, inst[at]) : no_inst;
        return inst_length(type) > 2 && type[2] == SpvStorageClassImage &&
               inst_op(type) != SpvOpTypeVector;
    }
    case FAMILY_UNKNOWN:
        return takes_image(module, inst);
    default:
        return false;
    }
}

static void read_line(struct reader *reader, const uint32_t *inst)
{
    const struct module *module = reader->module;
    bool debug_info = inst_op(inst) == SpvOpExtInst &&
                      module_link(module, inst[3], SpvOpExtInstImport) == SET_DEBUG_INFO;
    if (inst_op(inst) == SpvOpLine) {
        reader->place.file = inst[1];
        reader->place.line = inst[2];
    } else if (debug_info && inst[4] == NonSemanticShaderDebugInfo100DebugLine &&
               inst_length(inst) > 6) {
        const uint32_t *source = module_def(module, inst[5]);
        uint32_t line = module_literal(module, inst[6]);
        reader->place.file =
            inst_op(source) == SpvOpExtInst && inst_length(source) > 5 ? source[5] : 0;
        reader->place.line = line == NONE ? 0 : line;
    } else if (inst_op(inst) == SpvOpNoLine ||
               (debug_info && inst[4] == NonSemanticShaderDebugInfo100DebugNoLine)) {
        reader->place.file = reader->place.line = 0;
    } else if (debug_info && inst[4] == NonSemanticShaderDebugInfo100DebugScope) {
        reader->place.scope = word_of(reader, inst);
    } else if (debug_info && inst[4] == NonSemanticShaderDebugInfo100DebugNoScope) {
        reader->place.scope = 0;
    }
}

static void close_block(struct reader *reader, const uint32_t *terminator)
{
    struct module *module = reader->module;
    module->blocks.at[module->blocks.count - 1].terminator = word_of(reader, terminator);
    module->blocks.at[module->blocks.count - 1].place = reader->place;
    reader->in_block = false;
    reader->place.scope = 0;
    /* A line ends with its block, but glslang does not repeat one that goes on in the next. */
    if (module->words[2] >> 16 != GENERATOR_GLSLANG)
        reader->place.file = reader->place.line = 0;
}

/* An unknown instruction at the end of a block may be a new way to leave the shader. */
static bool expect_no_block(struct reader *reader, const uint32_t *inst)
{
    if (reader->in_block && grammar_of(inst_op(reader->last))->family == FAMILY_UNKNOWN)
        close_block(reader, reader->last);
    return !reader->in_block || MALFORMED(reader, inst, "the block before it has no terminator");
}

static bool open_block(struct reader *reader, const uint32_t *inst)
{
    struct module *module = reader->module;
    if (!expect_no_block(reader, inst))
        return false;
    module->ids[inst[1]].link = module->blocks.count & 0xffffff;
    VECTOR_PUSH(module->arena, module->blocks,
                (struct block){.function = module->functions.count - 1,
                               .begin = word_of(reader, inst),
                               .first_call = module->calls.count,
                               .first_site = module->sites.count});
    reader->function->block_count++;
    reader->in_block = true;
    reader->last = inst;
    return true;
}

static void end_declarations(struct module *module, const uint32_t *inst)
{
    if (inst < module->functions_begin)
        module->functions_begin = inst;
}

static void open_function(struct reader *reader, const uint32_t *inst)
{
    struct module *module = reader->module;
    struct id *id = &module->ids[inst[2]];
    end_declarations(module, inst);
    VECTOR_PUSH(module->arena, module->functions,
                (struct function){.begin = word_of(reader, inst),
                                  .first_block = module->blocks.count,
                                  .first_call = module->calls.count});
    id->link = (module->functions.count - 1) & 0xffffff;
    reader->function = &module->functions.at[id->link];
}

static bool read_in_block(struct reader *reader, const uint32_t *inst, bool is_site)
{
    struct module *module = reader->module;
    uint32_t block = module->blocks.count - 1, function = module->functions.count - 1;
    if (!reader->in_block)
        return MALFORMED(reader, inst, "it is outside any block");
    reader->last = inst;
    if (is_site)
        VECTOR_PUSH(module->arena, module->sites,
                    (struct module_site){word_of(reader, inst), block, function, reader->place});
    switch (inst_op(inst)) {
    case SpvOpFunctionCall:
        VECTOR_PUSH(module->arena, module->calls,
                    (struct call){word_of(reader, inst), block, function, NONE, reader->place});
        reader->function->call_count++;
        break;
    case SpvOpPhi:
        module->blocks.at[block].has_phis = true;
        break;
    case SpvOpLoopMerge:
        module->blocks.at[block].loop_merge = word_of(reader, inst);
        break;
    case SpvOpDemoteToHelperInvocation:
        module->has_demote = true;
        break;
    case SpvOpKill:
    case SpvOpTerminateInvocation:
        module->has_kill = true;
        close_block(reader, inst);
        break;
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
    case SpvOpReturn:
    case SpvOpReturnValue:
    case SpvOpUnreachable:
    case ExtOpAbortKHR:
    case SpvOpIgnoreIntersectionKHR:
    case SpvOpTerminateRayKHR:
    case SpvOpEmitMeshTasksEXT:
        close_block(reader, inst);
        break;
    default:
        break;
    }
    return true;
}

static bool read_in_function(struct reader *reader, const uint32_t *inst, bool is_site)
{
    switch (inst_op(inst)) {
    case SpvOpFunction:
        return MALFORMED(reader, inst, "the function before it has no end");
    case SpvOpFunctionParameter:
        return !reader->function->block_count || MALFORMED(reader, inst, "it follows a block");
    case SpvOpFunctionEnd:
        reader->function = NULL;
        reader->place = (struct debug_place){0};
        return expect_no_block(reader, inst);
    case SpvOpLabel:
        return open_block(reader, inst);
    case SpvOpNop:
        return true;
    default:
        if (!module_is_debug(reader->module, inst))
            return read_in_block(reader, inst, is_site);
        read_line(reader, inst);
        return true;
    }
}

static bool read_outside_functions(struct reader *reader, const uint32_t *inst, bool is_site)
{
    struct module *module = reader->module;
    uint32_t op = inst_op(inst);
    bool known = grammar_of(op)->family != FAMILY_UNKNOWN;
    if (reader->in_graph || op == ExtOpGraphARM) {
        reader->in_graph = op != ExtOpGraphEndARM;
        end_declarations(module, inst);
        return true;
    }
    if (inst < module->functions_begin && module_defines_type(module, inst)) {
        module->declarations = module->types.count ? module->declarations : inst;
        VECTOR_PUSH(module->arena, module->types, word_of(reader, inst));
    }
    if (op == SpvOpFunction)
        open_function(reader, inst);
    else if (op == SpvOpLabel || (is_site && known))
        return MALFORMED(reader, inst, "it is outside any function");
    else if (module->functions_begin < inst)
        return !known || op == SpvOpNop || module_is_debug(module, inst) ||
               MALFORMED(reader, inst, "it comes after the first function");
    else if (op == SpvOpEntryPoint)
        VECTOR_PUSH(module->arena, module->entry_points,
                    (struct entry_point){word_of(reader, inst), NONE});
    else if (op == SpvOpCapability &&
             (inst[1] == SpvCapabilityLinkage || inst[1] == ExtCapabilityGraphARM))
        reader->is_library = true;
    else
        read_annotation(module, inst);
    return true;
}

static bool read_instruction(struct reader *reader, const uint32_t *inst)
{
    const struct module *module = reader->module;
    const struct grammar *grammar = grammar_of(inst_op(inst));
    uint32_t length = inst_length(inst);
    if (length == 0)
        return MALFORMED(reader, inst, "its word count is 0");
    if (length > module->end - inst)
        return MALFORMED(reader, inst, "cut short: it has %u words, but only %td are left", length,
                         module->end - inst);

    /* An image operation that lacks an operand is that operation's error, not the module's. */
    bool is_site = is_image_operation(module, inst);
    if (length < (is_site ? inst_first_operand(inst) : grammar->least_words))
        return MALFORMED(reader, inst, "it has %u words, but needs at least %u", length,
                         grammar->least_words);
    if (grammar->has_result && !define(reader, inst, grammar->has_type))
        return false;
    if (grammar->family == FAMILY_UNKNOWN)
        guess_result(reader, inst);
    return reader->function ? read_in_function(reader, inst, is_site)
                            : read_outside_functions(reader, inst, is_site);
}

/*
 * Passes the instructions that need only their result noted. It has no branch on their kind, which
 * would cost more than all the rest: one without a result gives id 0 the word 0.
 */
static inline const uint32_t *skim(struct reader *reader, const uint32_t *inst, unsigned regions)
{
    const struct module *module = reader->module;
    const uint32_t *words = module->words, *end = module->end, *last = reader->last;
    struct id *ids = module->ids;
    for (uint32_t id_count = module->id_count, length; inst < end; last = inst, inst += length) {
        struct grammar grammar = *grammar_of(inst_op(inst));
        length = inst_length(inst);
        if (!(grammar.plain_in & regions) || length < grammar.least_words || length > end - inst)
            break;
        uint32_t mask = -(uint32_t)grammar.has_result, result = inst[1 + grammar.has_type] & mask;
        if (result + mask >= id_count + mask || ids[result].word)
            break;
        ids[result].word = (uint32_t)(inst - words) & mask;
        ids[result].flags |= grammar.has_type * ID_TYPED;
    }
    reader->last = last;
    return inst;
}

/* A fifth of an unoptimised module is these. */
static const uint32_t *read_annotations(struct module *module, const uint32_t *inst)
{
    for (; inst < module->end; inst += inst_length(inst)) {
        const struct grammar *grammar = grammar_of(inst_op(inst));
        if (grammar->plain_in != IN_ANNOTATIONS || inst_length(inst) < grammar->least_words ||
            inst_length(inst) > module->end - inst)
            break;
        if (inst_op(inst) != SpvOpName)
            read_annotation(module, inst);
        else if (inst[1] < module->id_count && inst_string(inst, 2))
            module->ids[inst[1]].name = (uint32_t)(inst + 2 - module->words);
    }
    return inst;
}

static bool link_function(struct reader *reader, uint32_t word, uint32_t operand,
                          uint32_t *function)
{
    const uint32_t *inst = reader->module->words + word;
    *function = module_link(reader->module, inst[operand], SpvOpFunction);
    return *function != NONE ||
           MALFORMED(reader, inst, "the module has no function %%%u: is it cut short?",
                     inst[operand]);
}

static bool finish(struct reader *reader)
{
    struct module *module = reader->module;
    if (reader->function)
        return MALFORMED(reader, module->words + reader->function->begin,
                         "cut short: the function has no end");
    if (reader->in_graph)
        return MALFORMED(reader, NULL, "cut short: a graph has no end");
    finish_annotations(module);
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        struct entry_point *entry = &module->entry_points.at[i];
        if (!link_function(reader, entry->word, 2, &entry->function))
            return false;
    }
    for (uint32_t i = 0; i < module->calls.count; i++)
        if (!link_function(reader, module->calls.at[i].word, 3, &module->calls.at[i].callee))
            return false;
    if (!reader->is_library && !module->functions.count)
        return MALFORMED(reader, NULL, "cut short at word %td: it has no entry point or function",
                         module->end - module->words);
    return true;
}

bool module_read(struct module *module, struct arena *arena, const void *bytes, size_t size)
{
    *module = (struct module){.arena = arena};
    struct reader reader = {.module = module};
    if (!take_words(module, bytes, size) || !read_header(module))
        return false;
    for (const uint32_t *inst = module->words + HEADER_WORDS;; inst += inst_length(inst)) {
        if (reader.in_block)
            inst = skim(&reader, inst, IN_BLOCKS | (module->has_other_sets ? 0 : IN_GLSL_BLOCKS));
        else if (inst < module->functions_begin)
            inst = read_annotations(module, skim(&reader, inst, IN_DECLARATIONS));
        if (inst == module->end)
            break;
        if (!read_instruction(&reader, inst))
            return false;
    }
    return finish(&reader);
}
