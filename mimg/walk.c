/* Walks a whole shader: from one image instruction to the next, or to see if it fits a target. */
#include "internal.h"

/* Passes one instruction, or one word that starts none. `walk` must not be at the end. */
static enum mimg_status step(const struct mimg_target *target, const uint32_t *words, size_t count,
                             struct mimg_walk *walk, struct mimg_inst *inst)
{
    walk->at += walk->length;
    const uint32_t *first = words + walk->at;
    size_t left = count - walk->at;
    enum mimg_status status = mimg_length(target, first, left, &walk->length);
    if (status == MIMG_TRUNCATED)
        walk->length = left;
    TRY(status);
    walk->instructions++;
    if (!mimg_format_of_word(target, *first))
        return MIMG_OTHER_INSTRUCTION;
    return mimg_decode(target, first, left, inst, &walk->length);
}

static bool is_finished(const struct mimg_walk *walk, size_t count)
{
    return walk->at + walk->length >= count;
}

enum mimg_status mimg_walk_next(const struct mimg_target *target, const uint32_t *words,
                                size_t count, struct mimg_walk *walk, struct mimg_inst *inst)
{
    while (!is_finished(walk, count)) {
        enum mimg_status status = step(target, words, count, walk, inst);
        if (status != MIMG_OTHER_INSTRUCTION)
            return status;
    }
    return MIMG_END;
}

/*
 * Neighbouring generations share most encodings, so the wrong one often reads a shader without an
 * error. These words are common in some generations, and invalid or all but unused in the others.
 */
struct marker {
    struct pattern pattern;
    uint8_t generations;
};

/* clang-format off */
static const struct marker markers[] = {
    {SOPP(0x01),     GFX(6, 10)},               /* s_endpgm; later s_setkill */
    {SOPP(0x0c),     GFX(6, 10)},               /* s_waitcnt */
    {TOP(12, 0xbfa), GFX(10, 12)},              /* SOPP from 0x20: s_clause, later branches */
    {TOP(12, 0xbfb), GFX(11, 12)},              /* SOPP from 0x30: s_endpgm */
    {TOP(12, 0xbfc), GFX(12, 12)},              /* SOPP from 0x40: s_wait_loadcnt */
    {SOP1(0x00),     GFX(8, 9) | GFX(11, 12)},  /* s_mov_b32 */
    {SOP1(0x01),     GFX(8, 9) | GFX(11, 12)},  /* s_mov_b64 */
    {SOP1(0x03),     GFX(6, 7) | GFX(10, 10)},  /* s_mov_b32; elsewhere s_cmov_b64 */
    {VOP2(0x34),     GFX(9, 12)},               /* GFX9's v_add_u32 */
    {VOP2(0x35),     GFX(9, 12)},               /* GFX9's v_sub_u32 */
    {TOP(12, 0xd1f), GFX(6, 7) | GFX(9, 9)},    /* GFX9's v_lshl_add_u32, v_add3_u32 */
};
/* clang-format on */

static bool marks_another_generation(const struct mimg_target *target, uint32_t word)
{
    for (const struct marker *marker = markers; marker < markers + COUNT_OF(markers); marker++)
        if (matches(marker->pattern, word))
            return !has_generation(marker->generations, target);
    return false;
}

size_t mimg_count_misfits(const struct mimg_target *target, const uint32_t *words, size_t count)
{
    struct mimg_walk walk = {0};
    struct mimg_inst inst;
    size_t misfits = 0;
    while (!is_finished(&walk, count)) {
        enum mimg_status status = step(target, words, count, &walk, &inst);
        if (status == MIMG_OTHER_INSTRUCTION)
            misfits += marks_another_generation(target, words[walk.at]);
        else
            misfits += status != MIMG_OK && status != MIMG_TRUNCATED;
    }
    return misfits;
}
