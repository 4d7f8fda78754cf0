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

static void add_finding(struct scan *scan, const struct finding *finding)
{
    scan->format->finding(scan, finding);
    scan->function = finding->function;
    scan->totals.kinds[kind_of(finding->inst.opcode)]++;
    if (mimg_opcode_is_buffer(finding->inst.opcode))
        scan->totals.buffers++;
    else
        scan->totals.images++;
}

static void scan_block(struct scan *scan, const struct block *block)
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
            add_finding(scan, &finding);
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

static bool is_alike(const struct mimg_target *a, const struct mimg_target *b)
{
    return a && a->generation == b->generation && a->features == b->features;
}

static void note_data(struct scan *scan, const struct block *block, size_t earlier)
{
    enum { MOST_NOTES = 100 };
    if (earlier < MOST_NOTES && block->size == 0)
        report_at(scan->job, place_of(scan, block, 0), SEVERITY_NOTE,
                  "if this is data, its literal starts an image instruction, which is not listed");
    else if (earlier < MOST_NOTES)
        report_at(scan->job, place_of(scan, block, 0), SEVERITY_NOTE,
                  "%zu bytes after an s_endpgm do not read as code, and are skipped as data",
                  block->size);
    else if (earlier == MOST_NOTES)
        report(scan->job, 0, SEVERITY_NOTE, "further data is skipped without a note");
}

static void add_totals(struct totals *sum, const struct totals *part)
{
    sum->instructions += part->instructions;
    sum->images += part->images;
    sum->buffers += part->buffers;
    sum->errors += part->errors;
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        sum->kinds[kind] += part->kinds[kind];
}

static void scan_part(struct scan *scan, struct code *code)
{
    struct job *job = scan->job;
    if (!finish_code(job, code))
        return;
    set_data_apart(code, job->target);
    if (code->out_of_memory) {
        refuse(job, "out of memory");
        return;
    }
    scan->code = code;
    scan->totals = (struct totals){0};
    scan->function = (struct slice){0};
    scan->better_targets = find_better_targets(code, job->target);
    if (scan->better_targets.count)
        report_better_targets(scan);
    scan->format->start_part(scan);
    for (size_t i = 0, notes = 0; i < code->block_count; i++) {
        if (code->blocks[i].is_data)
            note_data(scan, &code->blocks[i], notes++);
        else
            scan_block(scan, &code->blocks[i]);
    }
    if (scan->format->end_part)
        scan->format->end_part(scan);
    if (!job->target_was_given && !code->target && scan->totals.images + scan->totals.buffers > 0)
        note_equal_targets(scan);
    add_totals(&scan->earlier, &scan->totals);
    scan->target = scan->parts++ == 0 || scan->target == job->target ? job->target : NULL;
}

/* ELFs */

static void scan_elf(struct scan *scan, struct slice elf, struct code *code)
{
    struct job *job = scan->job;
    const struct mimg_target *given = job->target, *own = elf_target(elf);
    if (own && !(own->features & MIMG_HAS_IMAGES)) {
        report(job, 0, job->in_container ? SEVERITY_NOTE : SEVERITY_ERROR,
               "the ELF is for %s, which has no image instructions", own->name);
    } else if (read_elf(job, elf, code)) {
        if (own && job->target_was_given && !is_alike(own, given))
            report(job, 0, SEVERITY_WARNING, "the ELF is for %s, so it is read as that, not as %s",
                   own->name, given->name);
        job->target = own ? own : given;
        scan_part(scan, code);
        job->target = given;
    }
}

static struct slice next_elf(struct slice elf, struct slice file)
{
    return find_elf((struct slice){elf.end, file.end});
}

/* The target itself, or else the first that is alike, as its family is. NULL if there is none. */
static const struct mimg_target *pick_target(struct job *job, struct slice file)
{
    const struct mimg_target *picked = NULL;
    for (struct slice elf = find_elf(file); length_of(elf); elf = next_elf(elf, file)) {
        const struct mimg_target *own = elf_target(elf);
        if (is_alike(own, job->target) && (!picked || own == job->target))
            picked = own;
    }
    if (!picked)
        refuse(job, "no ELF in it is for %s; without -t, each is read for its own processor",
               job->target->name);
    return picked;
}

static void scan_each_elf(struct scan *scan, struct slice file, struct code *code)
{
    struct job *job = scan->job;
    bool is_container = length_of(find_elf(file)) < length_of(file);
    const struct mimg_target *picked = NULL;
    if (is_container && job->target_was_given && !(picked = pick_target(job, file)))
        return;
    job->in_container = is_container;
    for (struct slice elf = find_elf(file); length_of(elf) && !code_failed(code);
         elf = next_elf(elf, file)) {
        code->limit -= code->bytes.size < code->limit ? code->bytes.size
                                                      : code->limit; /* it holds for all together */
        free_code(code);
        job->elf_offset = (size_t)(elf.at - file.at);
        if (!picked || elf_target(elf) == picked)
            scan_elf(scan, elf, code);
    }
    job->in_container = false;
    if (scan->parts == 0 && !job->failed)
        refuse(job, "no ELF in it is for a processor with image instructions");
}

void scan_input(struct job *job, struct text *input, size_t limit)
{
    struct scan scan = {.job = job, .format = job->json ? &json_format : &listing_format};
    struct code code = {.limit = limit};
    bool has_elf = false;
    if (read_input(job, input, &code, &has_elf)) {
        if (has_elf)
            scan_each_elf(&scan, (struct slice){input->bytes, input->bytes + input->size}, &code);
        else
            scan_part(&scan, &code);
    }
    if (scan.parts > 0 && scan.format->end)
        scan.format->end(&scan);
    free_code(&code);
}
