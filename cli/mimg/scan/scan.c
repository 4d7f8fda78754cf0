/* mimg scan: the image instructions of a whole shader or dump. */
#include "scan.h"

#include <inttypes.h>

enum kind { SAMPLES, GATHERS, LOADS, STORES, ATOMICS, QUERIES, RAY_TESTS };

const struct kind_name kind_names[KIND_COUNT] = {
    [SAMPLES] = {"sample", "samples"},
    [GATHERS] = {"gather", "gathers"},
    [LOADS] = {"load", "loads"},
    [STORES] = {"store", "stores"},
    [ATOMICS] = {"atomic", "atomics"},
    [QUERIES] = {"query", "queries"},
    [RAY_TESTS] = {"intersection", "intersections"},
};

static enum kind kind_of(const struct mimg_opcode *opcode)
{
    switch (mimg_opcode_operation(opcode)) {
    case MIMG_SAMPLE:
        return SAMPLES;
    case MIMG_GATHER4:
    case MIMG_GATHER4H:
        return GATHERS;
    case MIMG_LOAD:
    case MIMG_MSAA_LOAD:
        return LOADS;
    case MIMG_STORE:
        return STORES;
    case MIMG_GET_RESINFO:
    case MIMG_GET_LOD:
        return QUERIES;
    case MIMG_BVH:
    case MIMG_BVH64:
    case MIMG_BVH_DUAL:
    case MIMG_BVH8:
        return RAY_TESTS;
    default:
        return ATOMICS;
    }
}

const char *spell_function(struct slice function, struct function_name *name)
{
    size_t length = length_of(function) < MAX_NAME_BYTES ? length_of(function) : MAX_NAME_BYTES;
    const char *ending = length < length_of(function) ? "..." : "";
    memcpy(name->text, function.at, length);
    memcpy(name->text + length, ending, strlen(ending) + 1);
    return name->text;
}

static struct input_place place_of(const struct scan *scan, const struct block *block, size_t word)
{
    return (struct input_place){.line = line_of(scan->code, block->start + word * WORD_BYTES),
                                .has_offset = true,
                                .offset = block->address + word * WORD_BYTES};
}

/* Whether to report it too. Data, or another target's code, would give an error every few words. */
static bool count_error(struct scan *scan)
{
    enum { MOST_MESSAGES = 100, MOST_FOR_WRONG_TARGET = 5 };
    size_t most = scan->better_targets.count ? MOST_FOR_WRONG_TARGET : MOST_MESSAGES;
    if (scan->totals.errors == most)
        report(scan->job, 0, SEVERITY_NOTE, "further errors are only counted");
    return scan->totals.errors++ < most;
}

/* Takes in the unknown words that follow, as they are one stretch of data or damage. */
static void report_unknown_words(struct scan *scan, const struct block *block,
                                 struct mimg_walk *walk)
{
    const struct mimg_target *target = scan->job->target;
    const uint32_t *words = words_of(scan->code, block) + walk->at;
    size_t left = block->size / WORD_BYTES - walk->at, length;
    while (mimg_length(target, words + walk->length, left - walk->length, &length) ==
           MIMG_UNKNOWN_ENCODING)
        walk->length++;
    if (!count_error(scan))
        return;
    struct input_place place = place_of(scan, block, walk->at);
    if (walk->length == 1)
        report_at(scan->job, place, SEVERITY_ERROR,
                  "%08" PRIx32 ": no instruction of %s starts with this word", *words,
                  target->name);
    else
        report_at(scan->job, place, SEVERITY_ERROR,
                  "%08" PRIx32 ": no instruction of %s starts with this word or the next %zu",
                  *words, target->name, walk->length - 1);
}

static void report_cut(struct scan *scan, const struct block *block, size_t word)
{
    size_t left = block->size - word * WORD_BYTES, needed;
    mimg_length(scan->job->target, words_of(scan->code, block) + word, left / WORD_BYTES, &needed);
    if (count_error(scan))
        report_at(scan->job, place_of(scan, block, word), SEVERITY_ERROR,
                  "%s (%zu of at least %zu bytes)", mimg_status_text(MIMG_TRUNCATED), left,
                  needed * WORD_BYTES);
}

static void add_finding(struct scan *scan, const struct scan_format *format,
                        const struct finding *finding)
{
    format->finding(scan, finding);
    scan->function = finding->function;
    scan->totals.kinds[kind_of(finding->inst.opcode)]++;
    if (mimg_opcode_is_buffer(finding->inst.opcode))
        scan->totals.buffers++;
    else
        scan->totals.images++;
}

static void scan_block(struct scan *scan, const struct scan_format *format,
                       const struct block *block)
{
    const struct mimg_target *target = scan->job->target;
    const uint32_t *words = words_of(scan->code, block);
    size_t count = block->size / WORD_BYTES;
    struct finding finding = {.function = block->function};
    struct mimg_walk walk = {0};
    enum mimg_status status;
    bool is_cut = false;

    while ((status = mimg_walk_next(target, words, count, &walk, &finding.inst)) != MIMG_END) {
        finding.place = place_of(scan, block, walk.at);
        finding.words = words + walk.at;
        finding.count = walk.length;
        if (block->is_excerpt && mimg_opcode_number(target, *finding.words) < 0)
            continue;
        is_cut = status == MIMG_TRUNCATED;
        if (status == MIMG_OK)
            add_finding(scan, format, &finding);
        else if (status == MIMG_UNKNOWN_ENCODING)
            report_unknown_words(scan, block, &walk);
        else if (is_cut)
            report_cut(scan, block, walk.at);
        else if (count_error(scan))
            report_bad_words(scan->job, finding.place, status, &finding.inst, finding.words,
                             finding.count);
    }
    if (block->size % WORD_BYTES && !is_cut)
        report_cut(scan, block, count);
    scan->totals.instructions += walk.instructions;
}

static const char *spell_targets(const struct fitting_targets *fitting, struct text *names)
{
    for (size_t i = 0; i < fitting->count; i++) {
        if (i > 0)
            text_put(names, i + 1 < fitting->count ? ", " : " or ");
        text_put(names, fitting->targets[i]->name);
    }
    return text_string(names);
}

static void report_better_targets(const struct scan *scan)
{
    struct text names = {0};
    report(scan->job, 0, SEVERITY_ERROR,
           "the code does not fit %s, so the results are not to be trusted; it would fit %s%s",
           scan->job->target->name, spell_targets(&scan->better_targets, &names),
           scan->code->target ? "" : " (choose with -t)");
    text_free(&names);
}

/* A few words are often valid on several generations, with another meaning on each. */
static void note_equal_targets(const struct scan *scan)
{
    struct fitting_targets equal = find_equal_targets(scan->code, scan->job->target);
    struct text names = {0};
    if (equal.count)
        report(scan->job, 0, SEVERITY_NOTE,
               "the code is read as %s by default, but may be for %s (choose with -t)",
               scan->job->target->name, spell_targets(&equal, &names));
    text_free(&names);
}

static bool take_file_target(struct job *job, const struct mimg_target *target)
{
    if (!(target->features & MIMG_HAS_IMAGES))
        return refuse(job, "the ELF is for %s, which has no image instructions", target->name);
    if (job->target_was_given && (target->generation != job->target->generation ||
                                  target->features != job->target->features))
        report(job, 0, SEVERITY_WARNING, "the ELF is for %s, so it is read as that, not as %s",
               target->name, job->target->name);
    job->target = target;
    return true;
}

static void scan_code(struct job *job, const struct code *code)
{
    const struct scan_format *format = job->json ? &json_format : &listing_format;
    struct scan scan = {.job = job, .code = code};
    if (code->target && !take_file_target(job, code->target))
        return;
    scan.better_targets = find_better_targets(code, job->target);
    if (scan.better_targets.count)
        report_better_targets(&scan);
    format->start(&scan);
    for (size_t i = 0; i < code->block_count; i++)
        scan_block(&scan, format, &code->blocks[i]);
    format->end(&scan);
    if (!job->target_was_given && !code->target && scan.totals.images + scan.totals.buffers > 0)
        note_equal_targets(&scan);
}

void scan_input(struct job *job, struct text *input, size_t limit)
{
    struct code code = {.limit = limit};
    if (read_code(job, input, &code))
        scan_code(job, &code);
    free_code(&code);
}
