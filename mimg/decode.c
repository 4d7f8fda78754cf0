/* Words to instruction, and words to bit fields. */
#include "internal.h"

#include <string.h>

/* One instruction's words, with zeros after them so that every field can be read. */
struct code {
    const struct format *format;
    uint32_t words[MIMG_MAX_WORDS];
    size_t length;
};

static uint32_t bits_at(const struct code *code, unsigned lsb, unsigned width)
{
    return code->words[lsb / 32] >> lsb % 32 & ((UINT32_C(1) << width) - 1);
}

static uint32_t get(const struct code *code, enum field field)
{
    return bits_at(code, code->format->fields[field].lsb, code->format->fields[field].width);
}

/* The first word tells the format and the length. */
static enum mimg_status take_words(const struct mimg_target *target, const uint32_t *words,
                                   size_t count, struct code *code)
{
    *code = (struct code){.length = 1};
    if (count == 0)
        return MIMG_TRUNCATED;
    code->format = mimg_format_of_word(target, words[0]);
    if (!code->format)
        return MIMG_OTHER_INSTRUCTION;
    code->length = length_in_format(code->format, words[0]);
    if (code->length > count)
        return MIMG_TRUNCATED;
    memcpy(code->words, words, code->length * sizeof *words);
    return MIMG_OK;
}

static uint32_t opcode_number(const struct format *format, uint32_t first_word)
{
    uint32_t high = first_word_field(format, FIELD_OP_HIGH, first_word);
    return high << format->fields[FIELD_OP].width | first_word_field(format, FIELD_OP, first_word);
}

int mimg_opcode_number(const struct mimg_target *target, uint32_t first_word)
{
    const struct format *format = mimg_format_of_word(target, first_word);
    return format ? (int)opcode_number(format, first_word) : -1;
}

/* Up to GFX10, a buffer load may write to LDS instead of registers. */
static bool loads_to_lds(const struct mimg_target *target, const struct code *code)
{
    enum { LDS_BIT = 16 };
    return target->generation <= MIMG_GFX10 && bits_at(code, LDS_BIT, 1);
}

static enum mimg_status read_opcode(const struct mimg_target *target, const struct code *code,
                                    struct mimg_inst *inst)
{
    bool buffer = has_field(code->format, FIELD_IDXEN);
    uint8_t number = (uint8_t)opcode_number(code->format, code->words[0]);
    inst->opcode = mimg_numbered_opcode(target, buffer, number);
    if (buffer && (!inst->opcode || !get(code, FIELD_IDXEN) || get(code, FIELD_OFFEN) ||
                   loads_to_lds(target, code)))
        return MIMG_OTHER_INSTRUCTION;
    if (!inst->opcode || format_of(target, inst->opcode) != code->format)
        return MIMG_NO_OPCODE;
    return MIMG_OK;
}

/* Reads only what the opcode has. Any other bit shows when the words are packed again. */
static void read_modifiers(const struct mimg_target *target, const struct code *code,
                           struct mimg_inst *inst)
{
    for (unsigned field = 0; field < FLAG_FIELD_COUNT; field++)
        inst->flags |= get(code, field) << field;
    inst->flags &= mimg_opcode_flags(inst->opcode) & ~mimg_unencoded_flags(target, inst->opcode);
    if (get(code, FIELD_SPARE) ||
        (has_field(code->format, FIELD_FORMAT) && !get(code, FIELD_FORMAT)))
        inst->flags |= MIMG_SPARE_BIT;
    inst->dim = MIMG_DIM_UNKNOWN;
    if (inst->opcode->traits & TRAIT_BVH)
        return;
    inst->th = (uint8_t)get(code, FIELD_TH);
    inst->scope = (uint8_t)get(code, FIELD_SCOPE);
    if (inst->opcode->traits & TRAIT_BUFFER) {
        repeat_buffer_size(inst);
        inst->offset = get(code, FIELD_OFFSET);
        inst->soffset = soffset_of_code(target, get(code, FIELD_SOFFSET));
        return;
    }
    inst->dmask = (uint8_t)get(code, FIELD_DMASK);
    if (has_field(code->format, FIELD_DIM))
        inst->dim = (uint8_t)get(code, FIELD_DIM);
}

static struct mimg_range read_descriptor(const struct mimg_target *target, const struct code *code,
                                         enum field field, unsigned dwords)
{
    enum { NO_SUCH_REGISTER = MIMG_TTMP - 4 };
    if (dwords == 0)
        return (struct mimg_range){0, 0};
    unsigned first = get(code, field) << code->format->scalar_shift;
    struct scalar scalar = mimg_scalar(target, first);
    if (scalar.kind == SCALAR_TTMP)
        first = MIMG_TTMP + (unsigned)scalar.number;
    else if (first == NULL_CODE && target->generation >= MIMG_GFX11)
        first = MIMG_NULL;
    else if (first >= MIMG_TTMP)
        first = NO_SUCH_REGISTER;
    return (struct mimg_range){(uint16_t)first, (uint16_t)dwords};
}

static bool is_scattered(const struct mimg_target *target, const struct code *code)
{
    return get(code, FIELD_NSA) || target->generation >= MIMG_GFX12;
}

/* The address slots that lie within the words. */
static unsigned slots_present(const struct code *code)
{
    return has_field(code->format, FIELD_NSA) ? 1 + 4 * get(code, FIELD_NSA) : code->format->slots;
}

struct dwords {
    unsigned data, address;
};

static void read_vgprs(const struct mimg_target *target, const struct code *code,
                       struct mimg_inst *inst, struct dwords dwords)
{
    uint8_t sizes[MIMG_MAX_ADDRESS] = {(uint8_t)dwords.address};
    inst->data = (struct mimg_range){(uint16_t)get(code, FIELD_DATA), (uint16_t)dwords.data};
    inst->address_count = 1;
    if (is_scattered(target, code))
        inst->address_count = (uint8_t)mimg_split_address(target, inst, dwords.address, sizes);
    memset(inst->address, 0, sizeof inst->address);
    for (unsigned i = 0; i < inst->address_count; i++)
        inst->address[i] = (struct mimg_range){(uint16_t)get(code, FIELD_ADDRESS + i), sizes[i]};
}

/*
 * The words hold the first register of the data and of the address, but not how many there are.
 * The modifiers imply that, unless the shape is unknown or they ask for something impossible. These
 * sizes then stand in. They are the ones that llvm-mc shows, so that the two texts stay the same.
 */
static struct dwords fallback_sizes(const struct mimg_target *target, const struct code *code,
                                    const struct mimg_opcode *opcode)
{
    bool scattered = is_scattered(target, code);
    uint32_t sizes = mimg_address_sizes(opcode, !scattered);
    uint32_t within_slots = sizes & ((UINT32_C(2) << slots_present(code)) - 1);
    unsigned data = lowest_bit(mimg_data_sizes(target, opcode) & ~UINT32_C(1));
    if (opcode->operation == MIMG_MSAA_LOAD && gathers(target, opcode))
        data = 4;
    return (struct dwords){data, scattered ? highest_bit(within_slots) : lowest_bit(sizes)};
}

/*
 * Whether the opcode comes in the sizes that the modifiers ask for, and `inst`'s registers allow
 * them. A range of the fallback's size is not checked, as falling back would not change it.
 */
static bool sizes_are_possible(const struct mimg_target *target, const struct code *code,
                               const struct mimg_inst *inst, struct dwords needed,
                               struct dwords fallback)
{
    uint32_t address_sizes = mimg_address_sizes(inst->opcode, !is_scattered(target, code));
    if (!has_size(mimg_data_sizes(target, inst->opcode), needed.data) ||
        !has_size(address_sizes, needed.address))
        return false;
    if (needed.data != fallback.data && mimg_fit_vgprs(target, inst->data) != MIMG_OK)
        return false;
    return needed.address == fallback.address ||
           mimg_fit_vgprs(target, inst->address[inst->address_count - 1]) == MIMG_OK;
}

static bool list_fits_words(const struct code *code, const struct mimg_inst *inst)
{
    return !get(code, FIELD_NSA) ||
           (inst->address_count > 1 && inst->address_count <= slots_present(code));
}

static void read_sized_vgprs(const struct mimg_target *target, const struct code *code,
                             struct mimg_inst *inst)
{
    struct mimg_layout layout;
    bool shape_known = mimg_assign_roles(target, inst, &layout);
    struct dwords needed = {layout.data_dwords, layout.address_dwords};
    if (inst->opcode->traits & (TRAIT_BUFFER | TRAIT_BVH)) {
        read_vgprs(target, code, inst, needed);
        return;
    }
    struct dwords fallback = fallback_sizes(target, code, inst->opcode);
    if (!shape_known)
        needed.address = fallback.address;
    read_vgprs(target, code, inst, needed);
    if (!list_fits_words(code, inst) || !sizes_are_possible(target, code, inst, needed, fallback))
        read_vgprs(target, code, inst, fallback);
}

static enum mimg_status read_registers(const struct mimg_target *target, const struct code *code,
                                       struct mimg_inst *inst)
{
    inst->resource = read_descriptor(target, code, FIELD_RESOURCE, resource_dwords(inst->opcode));
    inst->sampler = read_descriptor(target, code, FIELD_SAMPLER, sampler_dwords(inst->opcode));
    read_sized_vgprs(target, code, inst);
    if (!list_fits_words(code, inst))
        return MIMG_BAD_ADDRESS_SIZE;
    inst->broken_rule = mimg_check(target, inst);
    return inst->broken_rule ? mimg_admit(target, inst) : MIMG_OK;
}

static void clear(struct code *code, enum field field)
{
    unsigned lsb = code->format->fields[field].lsb;
    code->words[lsb / 32] &= ~(field_max(code->format, field) << lsb % 32);
}

/* LLVM takes a whole word of padding only if some address of the opcode is that long. */
static bool could_fill_last_word(const struct code *code, const struct mimg_opcode *opcode)
{
    return mimg_address_sizes(opcode, false) >> (slots_present(code) - 3) & 0xf;
}

/* The chip does not read the slots after the last address, and compilers leave anything there. */
static void drop_padding(struct code *code, struct mimg_inst *inst)
{
    struct code padded = *code;
    for (unsigned slot = inst->address_count; slot < code->format->slots; slot++)
        clear(code, FIELD_ADDRESS + slot);
    if (get(code, FIELD_NSA) > nsa_words(inst) && could_fill_last_word(code, inst->opcode)) {
        clear(code, FIELD_NSA);
        code->words[0] |= nsa_words(inst) << code->format->fields[FIELD_NSA].lsb;
    }
    if (memcmp(padded.words, code->words, sizeof code->words) != 0)
        inst->flags |= MIMG_NSA_PADDING;
}

enum mimg_status mimg_decode(const struct mimg_target *target, const uint32_t *words, size_t count,
                             struct mimg_inst *inst, size_t *len)
{
    struct code code;
    uint32_t packed[MIMG_MAX_WORDS] = {0};
    enum mimg_status status = take_words(target, words, count, &code);
    *inst = (struct mimg_inst){0};
    *len = code.length;
    TRY(status);
    TRY(read_opcode(target, &code, inst));
    read_modifiers(target, &code, inst);
    TRY(read_registers(target, &code, inst));
    if (get(&code, FIELD_NSA))
        drop_padding(&code, inst);
    mimg_pack(target, inst, packed);
    return memcmp(packed, code.words, sizeof packed) == 0 ? MIMG_OK : MIMG_RESERVED_BITS;
}

/* FIELD_COUNT if none starts there. */
static unsigned field_starting_at(const struct format *format, unsigned bit)
{
    unsigned field = 0;
    while (field < FIELD_COUNT && !(has_field(format, field) && format->fields[field].lsb == bit))
        field++;
    return field;
}

static struct mimg_field describe_field(const struct code *code, unsigned lsb)
{
    unsigned field = field_starting_at(code->format, lsb), width = 1;
    if (field < FIELD_COUNT)
        width = code->format->fields[field].width;
    else
        while ((lsb + width) % 32 && field_starting_at(code->format, lsb + width) == FIELD_COUNT)
            width++;
    return (struct mimg_field){
        .name = field < FIELD_COUNT ? mimg_field_names[field].text : "reserved",
        .value = bits_at(code, lsb, width),
        .lsb = (uint8_t)lsb,
        .width = (uint8_t)width,
    };
}

enum mimg_status mimg_fields(const struct mimg_target *target, const uint32_t *words, size_t count,
                             struct mimg_field *fields, size_t cap, size_t *len)
{
    struct code code;
    size_t found = 0;
    TRY(take_words(target, words, count, &code));
    for (unsigned lsb = 0; lsb < 32 * code.length; lsb += fields[found++].width) {
        if (found == cap)
            return MIMG_NO_ROOM;
        fields[found] = describe_field(&code, lsb);
    }
    *len = found;
    return MIMG_OK;
}
