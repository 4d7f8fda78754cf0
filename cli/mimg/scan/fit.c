/* Which target a piece of code is for, when nothing but the code tells. */
#include "code.h"

/* One of each family that encodes instructions in its own way. */
static const char *const families[MAX_FITTING_TARGETS] = {
    "gfx600", "gfx700", "gfx803", "gfx900", "gfx90a", "gfx1010", "gfx1030", "gfx1100", "gfx1200",
};

bool holds_image_instruction(const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < MAX_FITTING_TARGETS; i++) {
        const struct mimg_target *target = mimg_find_target(families[i]);
        struct mimg_walk walk = {0};
        struct mimg_inst inst;
        if (mimg_walk_next(target, words, count, &walk, &inst) == MIMG_OK)
            return true;
    }
    return false;
}

/* The start of a large file is enough to tell. */
enum { SAMPLED_WORDS = 1 << 16 };

struct sample {
    size_t words, misfits;
    size_t cuts; /* blocks that end within an instruction */
};

static bool is_cut(const struct mimg_target *target, const uint32_t *words, size_t count)
{
    size_t length;
    for (size_t at = 0; at < count; at += length)
        if (mimg_length(target, words + at, count - at, &length) == MIMG_TRUNCATED)
            return true;
    return false;
}

static struct sample sample_code(const struct code *code, const struct mimg_target *target)
{
    struct sample sample = {0};
    for (size_t i = 0; i < code->block_count && sample.words < SAMPLED_WORDS; i++) {
        size_t count = code->blocks[i].is_data ? 0 : code->blocks[i].size / WORD_BYTES;
        if (count > SAMPLED_WORDS)
            count = SAMPLED_WORDS;
        sample.words += count;
        const uint32_t *words = words_of(code, &code->blocks[i]);
        sample.misfits += mimg_count_misfits(target, words, count);
        sample.cuts += is_cut(target, words, count);
    }
    return sample;
}

/*
 * Damage and constant data leave a few misfits on the right target too. So another must have under
 * half as many, and few enough that the words are plausibly code at all. An instruction that
 * only the other finds cut short counts against it.
 */
static bool fits_clearly_better(struct sample other, struct sample given)
{
    enum { WORDS_PER_MISFIT = 32 };
    size_t misfits = other.misfits + (other.cuts > given.cuts ? other.cuts - given.cuts : 0);
    return 2 * misfits < given.misfits && misfits <= other.words / WORDS_PER_MISFIT;
}

struct fitting_targets find_better_targets(const struct code *code,
                                           const struct mimg_target *target)
{
    struct fitting_targets best = {.count = 0};
    struct sample given = sample_code(code, target);
    size_t fewest = given.misfits;
    for (size_t i = 0; given.misfits && i < MAX_FITTING_TARGETS; i++) {
        const struct mimg_target *family = mimg_find_target(families[i]);
        struct sample other = sample_code(code, family);
        if (other.misfits > fewest || !fits_clearly_better(other, given))
            continue;
        if (other.misfits < fewest)
            best.count = 0;
        fewest = other.misfits;
        best.targets[best.count++] = family;
    }
    return best;
}

struct fitting_targets find_equal_targets(const struct code *code, const struct mimg_target *target)
{
    struct fitting_targets equal = {.count = 0};
    if (sample_code(code, target).misfits > 0)
        return equal;
    for (size_t i = 0; i < MAX_FITTING_TARGETS; i++) {
        const struct mimg_target *family = mimg_find_target(families[i]);
        if (family->generation != target->generation && sample_code(code, family).misfits == 0)
            equal.targets[equal.count++] = family;
    }
    return equal;
}
