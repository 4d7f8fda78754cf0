/* A target byte, then machine words: whatever decodes must encode, print and parse back. */
#include "mimg_properties.h"

static void check_fields(const struct mimg_target *target, const uint32_t *words, size_t length)
{
    struct mimg_field fields[MIMG_MAX_FIELDS];
    uint32_t joined[MIMG_MAX_WORDS] = {0};
    size_t count, bit = 0;
    CHECK(mimg_fields(target, words, length, fields, MIMG_MAX_FIELDS, &count) == MIMG_OK);
    for (size_t i = 0; i < count; bit += fields[i++].width) {
        CHECK(fields[i].lsb == bit && fields[i].name[0] != '\0');
        joined[bit / 32] |= fields[i].value << bit % 32;
    }
    CHECK(bit == 32 * length && memcmp(joined, words, length * sizeof *words) == 0);
}

static void check_layout(const struct mimg_target *target, const struct mimg_inst *inst)
{
    struct mimg_layout layout;
    enum mimg_status status = mimg_find_layout(target, inst, &layout);
    if (inst->broken_rule)
        return;
    CHECK(status == MIMG_OK || status == MIMG_UNKNOWN_SHAPE);
    CHECK(layout.data_dwords == inst->data.count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint32_t words[MIMG_MAX_WORDS] = {0};
    struct mimg_inst inst;
    size_t length;
    if (size == 0)
        return 0;
    const struct mimg_target *target = choose_target(data[0]);
    size_t count = (size - 1 < sizeof words ? size - 1 : sizeof words) / sizeof *words;
    memcpy(words, data + 1, count * sizeof *words);

    enum mimg_status status = mimg_decode(target, words, count, &inst, &length);
    CHECK(length >= 1 && length <= MIMG_MAX_WORDS);
    CHECK((status == MIMG_TRUNCATED) == (length > count));
    if (length > 1 && length <= count)
        check_fields(target, words, length);
    if (status != MIMG_OK && status != MIMG_RESERVED_BITS)
        return 0;
    CHECK(encodes_to(target, &inst, words, length) == (status == MIMG_OK));
    check_text(target, &inst);
    check_layout(target, &inst);
    return 0;
}
