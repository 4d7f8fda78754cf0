/*
 * LLVM's text to instruction.
 *
 *   line     = (label ":")* mnemonic data address resource [sampler | soffset] modifier*
 *   modifier = flag | "no" flag | key ":" value
 *
 * As in LLVM, a comma between two of these is optional.
 */
#include "registers.h"

struct parser {
    struct scanner in;
    const struct mimg_target *target;
    const struct format *format;
    struct mimg_inst *inst;
    const char *item; /* the start of the operand or modifier being read */
    uint32_t given;   /* a bit for each enum field that a modifier has named */
    struct word data, address, dmask, dim, th; /* to blame once the whole line is read */
    struct word th_value;
};

_Static_assert(FIELD_ADDRESS <= 32, "a set of modifiers fits in a word");

static bool was_given(const struct parser *p, enum field field)
{
    return p->given >> field & 1;
}

/* False at the end of the line. */
static bool next_item(struct parser *p)
{
    skip_blanks(&p->in);
    if (peek(&p->in) == ',') {
        p->in.at++;
        skip_blanks(&p->in);
    }
    p->item = p->in.at;
    return p->in.at < p->in.end;
}

static struct word item_so_far(const struct parser *p)
{
    return (struct word){p->item, (size_t)(p->in.at - p->item)};
}

/* Mnemonic */

/* LLVM reads a mnemonic in any case, and with the suffix that asks for the plain encoding. */
static enum mimg_status find_unusual_mnemonic(struct parser *p, struct word word)
{
    static const char suffix[] = "_e32";
    char lower[MNEMONIC_SIZE + sizeof suffix];
    size_t length = word.length;
    if (length > sizeof lower || length < strlen(suffix))
        return MIMG_UNKNOWN_MNEMONIC;
    for (size_t i = 0; i < length; i++)
        lower[i] = to_lower(word.text[i]);
    if (memcmp(lower + length - strlen(suffix), suffix, strlen(suffix)) == 0)
        length -= strlen(suffix);
    return mimg_named_opcode(p->target, lower, length, &p->inst->opcode);
}

/* Passes any labels before it. */
static enum mimg_status parse_mnemonic(struct parser *p)
{
    struct word word;
    do {
        skip_blanks(&p->in);
        p->item = p->in.at;
        if (p->in.at == p->in.end || peek(&p->in) == '#')
            return MIMG_EMPTY;
        word = take_word(&p->in);
    } while (word.length > 0 && take(&p->in, ':'));
    enum mimg_status status =
        mimg_named_opcode(p->target, word.text, word.length, &p->inst->opcode);
    return status == MIMG_UNKNOWN_MNEMONIC ? find_unusual_mnemonic(p, word) : status;
}

/* Operands */

static struct mimg_range range_of(struct registers range)
{
    unsigned base = range.file == FILE_TTMP ? MIMG_TTMP : 0;
    return (struct mimg_range){(uint16_t)(base + range.first), (uint16_t)range.count};
}

/* For any operand but the address, a list with gaps is simply malformed. */
static enum mimg_status parse_operand(struct parser *p, struct registers *range)
{
    enum mimg_status status = parse_registers(&p->in, range);
    return status == MIMG_BAD_ADDRESS_LIST ? MIMG_BAD_OPERAND : status;
}

static enum mimg_status parse_data(struct parser *p)
{
    struct registers range;
    if (!next_item(p))
        return MIMG_MISSING_OPERAND;
    if (peek(&p->in) == 'o') {
        p->inst->flags |= MIMG_NO_RETURN;
        bool valid =
            equals(take_word(&p->in), "off") && may_return_nothing(p->target, p->inst->opcode);
        return valid ? MIMG_OK : MIMG_BAD_OPERAND;
    }
    TRY(parse_operand(p, &range));
    if (range.file == FILE_AGPR && has_field(p->format, FIELD_ACC))
        p->inst->flags |= MIMG_ACC;
    else if (range.file != FILE_VGPR)
        return MIMG_BAD_OPERAND;
    p->inst->data = range_of(range);
    p->data = item_so_far(p);
    return mimg_fit_vgprs(p->target, p->inst->data);
}

static enum mimg_status parse_address(struct parser *p)
{
    struct mimg_inst *inst = p->inst;
    if (!next_item(p))
        return MIMG_MISSING_OPERAND;
    bool list = p->format->slots > 1 && take(&p->in, '[');
    do {
        struct registers range;
        TRY(parse_registers(&p->in, &range));
        if (range.file != FILE_VGPR)
            return MIMG_BAD_OPERAND;
        if (inst->address_count == MIMG_MAX_ADDRESS)
            return MIMG_BAD_ADDRESS_LIST;
        inst->address[inst->address_count++] = range_of(range);
    } while (list && take(&p->in, ','));
    if (list && !take(&p->in, ']'))
        return MIMG_BAD_OPERAND;
    p->address = item_so_far(p);
    return mimg_fit_vgprs(p->target, inst->address[0]);
}

static enum mimg_status parse_descriptor(struct parser *p, struct mimg_range *descriptor,
                                         unsigned dwords)
{
    struct registers range;
    if (!next_item(p))
        return MIMG_MISSING_OPERAND;
    TRY(parse_operand(p, &range));
    if (!is_scalar_range(range))
        return MIMG_BAD_OPERAND;
    *descriptor = range_of(range);
    return mimg_fit_descriptor(p->target, *descriptor, dwords);
}

/* s4 | ttmp4 | a name such as m0. Gives its code, or -1. */
static int take_scalar_register(struct parser *p)
{
    struct registers range;
    struct scanner rest = p->in;
    if (parse_range(&rest, &range) == MIMG_OK) {
        p->in = rest;
        if (range.count != 1 || !is_scalar_range(range))
            return -1;
        return mimg_register_code(p->target, range.file == FILE_TTMP, range.first);
    }
    skip_blanks(&p->in);
    if (is_digit(peek(&p->in)))
        return -1;
    struct word name = take_word(&p->in);
    return mimg_name_code(p->target, name.text, name.length);
}

/* register | "[" register "]" | an integer | a float such as -0.5. Gives its code, or -1. */
static int take_scalar(struct parser *p)
{
    uint64_t number;
    if (take_number(&p->in, &number))
        return mimg_integer_code(number);
    if (take(&p->in, '-') || is_digit(peek(&p->in))) {
        take_word(&p->in);
        return mimg_name_code(p->target, p->item, item_so_far(p).length);
    }
    bool listed = take(&p->in, '[');
    int code = take_scalar_register(p);
    return !listed || take(&p->in, ']') ? code : -1;
}

static enum mimg_status parse_soffset(struct parser *p)
{
    if (!next_item(p))
        return MIMG_MISSING_OPERAND;
    int code = take_scalar(p);
    if (code < 0 || (unsigned)code > field_max(p->format, FIELD_SOFFSET))
        return MIMG_BAD_OFFSET;
    p->inst->soffset = soffset_of_code(p->target, (unsigned)code);
    return MIMG_OK;
}

/* Modifiers */

static struct word take_value(struct parser *p)
{
    skip_blanks(&p->in);
    return take_word(&p->in);
}

/* The index of the word among the names, or count. */
static unsigned index_of(struct word word, const struct name *names, unsigned count)
{
    unsigned index = 0;
    while (index < count && !is_name(word, &names[index]))
        index++;
    return index;
}

static enum mimg_status parse_dim(struct parser *p)
{
    struct word value = take_value(p);
    drop_prefix(&value, "SQ_RSRC_IMG_");
    p->dim = item_so_far(p);
    uint8_t dim = 0;
    while (dim < MIMG_DIM_UNKNOWN && !is_name_in_any_case(value, &mimg_dim_names[dim]))
        dim++;
    p->inst->dim = dim;
    return dim < MIMG_DIM_UNKNOWN ? MIMG_OK : MIMG_BAD_DIM;
}

static enum mimg_status parse_scope(struct parser *p)
{
    uint64_t scope;
    if (!take_number(&p->in, &scope))
        scope = index_of(take_value(p), mimg_scope_names, SCOPE_COUNT);
    p->inst->scope = (uint8_t)scope;
    return scope < SCOPE_COUNT ? MIMG_OK : MIMG_BAD_CACHE_POLICY;
}

/* A name of th depends on the scope, which may come later; so this runs last. */
static enum mimg_status resolve_th(struct mimg_inst *inst, struct word value)
{
    enum access access = access_of(inst->opcode);
    if (equals(value, "TH_DEFAULT"))
        return MIMG_OK;
    for (unsigned other = 0; other < ACCESS_COUNT; other++)
        if (is_name(value, mimg_th_name(other, 0, 0)))
            return MIMG_OK;
    inst->th = MIMG_TH_ATOMIC_RETURN;
    if (access == ACCESS_ATOMIC && equals(value, "TH_ATOMIC_RT_RETURN"))
        return MIMG_OK;
    for (inst->th = 1; inst->th < TH_COUNT; inst->th++) {
        /* LLVM reads the cascades at any scope, though it prints them only at the wide ones. */
        unsigned also = access == ACCESS_ATOMIC ? MIMG_SCOPE_DEV : inst->scope;
        if (is_name(value, mimg_th_name(access, inst->th, inst->scope)) ||
            is_name(value, mimg_th_name(access, inst->th, also)))
            return MIMG_OK;
    }
    return MIMG_BAD_CACHE_POLICY;
}

static enum mimg_status parse_value(struct parser *p, enum field field)
{
    uint64_t number = 0;
    switch (field) {
    case FIELD_DIM:
        return parse_dim(p);
    case FIELD_SCOPE:
        return parse_scope(p);
    case FIELD_TH:
        p->th_value = take_value(p);
        p->th = item_so_far(p);
        return MIMG_OK;
    case FIELD_DMASK:
        if (!take_number(&p->in, &number) || number > field_max(p->format, field))
            return MIMG_BAD_DMASK;
        p->inst->dmask = (uint8_t)number;
        p->dmask = item_so_far(p);
        return MIMG_OK;
    default:
        if (!take_number(&p->in, &number) || number > field_max(p->format, field))
            return MIMG_BAD_OFFSET;
        p->inst->offset = (uint32_t)number;
        return MIMG_OK;
    }
}

/* FIELD_COUNT for a word that is none of the candidates. */
static enum field field_named(struct word word, const uint8_t *candidates, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_name(word, &mimg_field_names[candidates[i]]))
            return candidates[i];
    return FIELD_COUNT;
}

static enum mimg_status note_once(struct parser *p, enum field field)
{
    if (was_given(p, field))
        return MIMG_REPEATED_MODIFIER;
    p->given |= UINT32_C(1) << field;
    return MIMG_OK;
}

static enum mimg_status note_modifier(struct parser *p, enum field field, bool opcode_has_it)
{
    if (field == FIELD_COUNT)
        return MIMG_UNKNOWN_MODIFIER;
    return has_field(p->format, field) && opcode_has_it ? note_once(p, field) : MIMG_NO_FLAG;
}

static enum mimg_status parse_flag(struct parser *p, struct word word)
{
    static const uint8_t flags[] = {FIELD_UNORM, FIELD_GLC, FIELD_SLC,   FIELD_DLC,  FIELD_A16,
                                    FIELD_D16,   FIELD_TFE, FIELD_DA,    FIELD_R128, FIELD_LWE,
                                    FIELD_SCC,   FIELD_NV,  FIELD_IDXEN, FIELD_OFFEN};
    bool set = !drop_prefix(&word, "no");
    enum field field = field_named(word, flags, COUNT_OF(flags));
    uint32_t flag = field < FLAG_FIELD_COUNT ? UINT32_C(1) << field : 0;
    bool opcode_has_it = !(flag & ~mimg_opcode_flags(p->inst->opcode));
    if (field == FIELD_D16 && !set && opcode_has_it && !has_field(p->format, FIELD_IDXEN))
        return note_once(p, field); /* LLVM takes nod16 even before GFX8 */
    TRY(note_modifier(p, field, opcode_has_it));
    if (field == FIELD_OFFEN || (field == FIELD_IDXEN && !set))
        return MIMG_OTHER_INSTRUCTION;
    p->inst->flags |= set ? flag : 0;
    return MIMG_OK;
}

static enum mimg_status parse_modifiers(struct parser *p)
{
    static const uint8_t keys[] = {FIELD_DMASK, FIELD_DIM, FIELD_TH, FIELD_SCOPE, FIELD_OFFSET};
    while (next_item(p)) {
        struct word word = take_word(&p->in);
        if (take(&p->in, ':')) {
            enum field field = field_named(word, keys, COUNT_OF(keys));
            TRY(note_modifier(p, field, !(p->inst->opcode->traits & TRAIT_BVH)));
            TRY(parse_value(p, field));
        } else {
            TRY(parse_flag(p, word));
        }
    }
    if (has_field(p->format, FIELD_IDXEN) && !was_given(p, FIELD_IDXEN))
        return MIMG_OTHER_INSTRUCTION;
    return p->th.text ? resolve_th(p->inst, p->th_value) : MIMG_OK;
}

/* The line */

/* Older LLVM wrote 16 registers for an address of 9 or more, which LLVM 22 refuses. */
static void trim_padding(const struct mimg_target *target, struct mimg_inst *inst)
{
    struct mimg_layout layout;
    if (inst->address_count != 1 || inst->address[0].count != 16)
        return;
    unsigned size = highest_bit(mimg_address_sizes(inst->opcode, true));
    if (mimg_assign_roles(target, inst, &layout))
        size = layout.address_dwords;
    if (size > 8)
        inst->address[0].count = (uint16_t)size;
}

static bool is_modifier(struct scanner in)
{
    struct word word = take_word(&in);
    drop_prefix(&word, "no");
    return word.length > 0 && index_of(word, mimg_field_names, FIELD_COUNT) < FIELD_COUNT;
}

static enum mimg_status parse_sampler(struct parser *p)
{
    enum mimg_status status =
        parse_descriptor(p, &p->inst->sampler, sampler_dwords(p->inst->opcode));
    if (status == MIMG_MISSING_OPERAND ||
        (status == MIMG_BAD_OPERAND && is_modifier((struct scanner){p->item, p->in.end})))
        return MIMG_MISSING_SAMPLER;
    return status;
}

/* Whether what was taken for the first modifier is a range of scalar registers. */
static bool is_stray_sampler(const struct parser *p)
{
    struct registers range;
    struct scanner item = {p->item, p->in.end};
    return p->given == 0 && parse_registers(&item, &range) == MIMG_OK && is_scalar_range(range) &&
           range.count > 1 && !(p->inst->opcode->traits & TRAIT_SAMPLER);
}

static enum mimg_status parse_line(struct parser *p)
{
    struct mimg_inst *inst = p->inst;
    TRY(parse_mnemonic(p));
    p->format = format_of(p->target, inst->opcode);
    TRY(parse_data(p));
    TRY(parse_address(p));
    TRY(parse_descriptor(p, &inst->resource, resource_dwords(inst->opcode)));
    if (inst->opcode->traits & TRAIT_SAMPLER)
        TRY(parse_sampler(p));
    if (inst->opcode->traits & TRAIT_BUFFER) {
        repeat_buffer_size(inst);
        TRY(parse_soffset(p));
    }
    enum mimg_status status = parse_modifiers(p);
    if (status != MIMG_OK)
        return is_stray_sampler(p) ? MIMG_UNEXPECTED_SAMPLER : status;
    trim_padding(p->target, inst);
    return mimg_check(p->target, inst);
}

static struct word culprit(struct parser *p, enum mimg_status status)
{
    struct word earlier = {0};
    while (p->in.at < p->in.end && (*p->in.at == '\0' || !strchr(" \t\r\n,;", *p->in.at)))
        p->in.at++;
    if (p->in.at > p->item)
        return item_so_far(p);
    if (status == MIMG_BAD_DATA_SIZE)
        earlier = p->data;
    else if (status == MIMG_BAD_ADDRESS_SIZE || status == MIMG_BAD_ADDRESS_LIST)
        earlier = p->address;
    else if (status == MIMG_BAD_DMASK)
        earlier = p->dmask;
    else if (status == MIMG_BAD_DIM)
        earlier = p->dim;
    else if (status == MIMG_BAD_CACHE_POLICY)
        earlier = p->th;
    return earlier.text ? earlier : item_so_far(p);
}

enum mimg_status mimg_parse(const struct mimg_target *target, const char *text, size_t length,
                            struct mimg_inst *inst, struct mimg_span *fault)
{
    struct parser parser = {.in = {text, text + length}, .target = target, .inst = inst};
    *inst = (struct mimg_inst){.dim = MIMG_DIM_UNKNOWN};
    enum mimg_status status = parse_line(&parser);
    if (status != MIMG_OK && fault) {
        struct word word = culprit(&parser, status);
        *fault = (struct mimg_span){(size_t)(word.text - text), word.length};
    }
    return status;
}
