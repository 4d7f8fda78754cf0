/*
 * A target byte, then machine words: whatever decodes must encode, print and parse back, and
 * a walk must pass each word once.
 */
#include "mimg_properties.h"

static void check_fields(const struct mimg_target *target, const uint32_t *words, size_t length)
{
    struct mimg_field fields[MIMG_MAX_FIELDS];
    uint32_t rebuilt[MIMG_MAX_WORDS] = {0};
    size_t count, bit = 0;
    CHECK(mimg_fields(target, words, length, fields, MIMG_MAX_FIELDS, &count) == MIMG_OK);
    for (size_t i = 0; i < count; bit += fields[i++].width) {
        CHECK(fields[i].lsb == bit && fields[i].name[0] != '\0');
        rebuilt[bit / 32] |= fields[i].value << bit % 32;
    }
    CHECK(bit == 32 * length && memcmp(rebuilt, words, length * sizeof *words) == 0);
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

static void check_walk(const struct mimg_target *target, const uint32_t *words, size_t count)
{
    struct mimg_walk walk = {0};
    struct mimg_inst inst;
    enum mimg_status status;
    size_t passed = 0, errors = 0, length;
    while ((status = mimg_walk_next(target, words, count, &walk, &inst)) != MIMG_END) {
        CHECK(walk.at >= passed && walk.length > 0 && walk.at + walk.length <= count);
        if (mimg_length(target, words + walk.at, count - walk.at, &length) == MIMG_OK)
            CHECK(length == walk.length);
        passed = walk.at + walk.length;
        errors += status != MIMG_OK && status != MIMG_TRUNCATED;
    }
    CHECK(walk.at + walk.length == count);
    CHECK(mimg_count_misfits(target, words, count) >= errors);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint32_t words[3 * MIMG_MAX_WORDS] = {0};
    struct mimg_inst inst;
    size_t length;
    if (size == 0)
        return 0;
    const struct mimg_target *target = choose_target(data[0]);
    size_t count = (size - 1 < sizeof words ? size - 1 : sizeof words) / sizeof *words;
    memcpy(words, data + 1, count * sizeof *words);
    check_walk(target, words, count);

    enum mimg_status status = mimg_decode(target, words, count, &inst, &length);
    CHECK(length >= 1 && length <= MIMG_MAX_WORDS);
    CHECK((status == MIMG_TRUNCATED) == (length > count));
    if (length > 1 && length <= count)
        check_fields(target, words, length);
    if (status != MIMG_OK && status != MIMG_RESERVED_BITS)
        return 0;
    bool is_clean = status == MIMG_OK && !(inst.flags & MIMG_NSA_PADDING);
    CHECK(encodes_to(target, &inst, words, length) == is_clean);
    check_text(target, &inst);
    check_layout(target, &inst);
    return 0;
}
