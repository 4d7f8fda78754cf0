/*
 * A SPIR-V module, through the library to an output format or a baseline. The header's generator
 * word, which nothing else reads, chooses the format, the options and the targets.
 */
#include "module_mutator.h"
#include "report/compare/baseline.h"
#include "report/formats/comparison.h"
#include "report/formats/gathered.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check(condition, #condition)
#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { TARGETS = 2, MOST_OPERATIONS = 400 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check(bool holds, const char *condition)
{
    if (holds)
        return;
    fprintf(stderr, "failed: %s\n", condition);
    abort();
}

static size_t take(uint64_t *choices, size_t count)
{
    size_t choice = (size_t)(*choices % count);
    *choices /= count;
    return choice;
}

static const struct mimg_target *take_target(uint64_t *choices)
{
    const struct mimg_target *targets[UINT8_MAX], *target;
    size_t count = 0;
    for (size_t i = 0; (target = mimg_target_at(i)); i++)
        if (target->features & MIMG_HAS_IMAGES)
            targets[count++] = target;
    CHECK(count > 0);
    return targets[take(choices, count)];
}

/* NULL stands for a baseline. */
static const struct format *take_format(uint64_t *choices)
{
    size_t count = 0;
    while (format_at(count))
        count++;
    return format_at(take(choices, count + 1));
}

static void check_instructions(const struct mimg_target *target,
                               const struct spv2mimg_operation *op)
{
    CHECK((op->status == SPV2MIMG_OK) == !op->error);
    CHECK(op->status != SPV2MIMG_NO_MEMORY && op->status != SPV2MIMG_BAD_ARGUMENT);
    if (op->error || op->merged)
        CHECK(op->instruction_count == 0);
    else
        CHECK(op->instruction_count > 0 || op->descriptor_read);
    for (size_t i = 0; i < op->instruction_count; i++) {
        const struct spv2mimg_instruction *given = op->instructions[i];
        struct mimg_inst decoded;
        uint32_t words[MIMG_MAX_WORDS];
        size_t length;
        CHECK(mimg_decode(target, given->words, given->word_count, &decoded, &length) == MIMG_OK);
        CHECK(length == given->word_count && decoded.broken_rule == MIMG_OK);
        CHECK(mimg_encode(target, given->inst, words, MIMG_MAX_WORDS, &length) == MIMG_OK);
        CHECK(memcmp(words, given->words, length * sizeof *words) == 0);
    }
}

static void check_operation(struct report *report, const struct mimg_target *target, size_t index)
{
    const struct spv2mimg_operation *op = spv2mimg_translate(report->translator, target, index);
    check_instructions(target, op);
    CHECK(report->expanded || op->instance_count == 0);
    for (size_t i = 0; i < op->instance_count; i++) {
        const struct spv2mimg_operation *instance = op->instances[i];
        check_instructions(target, instance);
        CHECK(instance->instance_count == 0);
        CHECK(!instance->merged || instance->merged_into < report->operation_count);
    }
}

static void check_cost(struct report *report)
{
    const struct spv2mimg_cost *cost = report_cost(report, 0);
    if (!cost)
        return;
    const struct spv2mimg_total *longest = cost->longest->instructions;
    CHECK((longest->open == 0) == (longest->nesting == 0));
    CHECK(longest->open > 0 || cost->shortest->instructions->known <= longest->known);
}

/* A module's names and source lines must not reach a terminal as commands. */
static void check_printable(const struct text *text)
{
    for (size_t i = 0; i < text->size; i++)
        CHECK(!iscntrl((uint8_t)text->bytes[i]) || isspace((uint8_t)text->bytes[i]));
}

/* Nor may they leave their comments. */
static void check_listing(const struct mimg_target *target, struct text *listing)
{
    for (const char *line = text_string(listing); *line; line = strchr(line, '\n') + 1) {
        struct mimg_inst inst;
        struct mimg_span fault;
        size_t length = strcspn(line, ";\n");
        CHECK(strchr(line, '\n'));
        CHECK(length == 0 || mimg_parse(target, line, length, &inst, &fault) == MIMG_OK);
    }
}

static void check_format(const struct format *format, struct report *report)
{
    struct text out = {0};
    format_begin(format, &out);
    format_write(format, &out, report, 0, true);
    format_end(format, &out, report->gathered);
    CHECK(!out.failed);
    if (format != format_find("bin"))
        check_printable(&out);
    if (format == format_find("listing"))
        check_listing(report->targets.items[0], &out);
    text_free(&out);
}

static void check_baseline(struct report *report)
{
    struct settings settings = {.targets = report->targets};
    settings.library.flags = report->expanded ? SPV2MIMG_EXPAND : 0;
    struct comparison comparison;
    struct tally made = {0}, read = {0};
    struct text out = {0}, changes = {0};
    tally_add_report(&made, report, report->path);
    tally_sort(&made);
    if (!report->failed) {
        baseline_write(&out, &settings, &made);
        CHECK(baseline_read(&out, "baseline", &settings, true, &read, report->messages));
        CHECK(compare(&comparison, &settings, (struct policy){0}, &read, &made));
        CHECK(comparison.count == 0);
        comparison_free(&comparison);
    }
    CHECK(compare(&comparison, &settings, (struct policy){0}, &(struct tally){0}, &made));
    write_comparison_text(&changes, &comparison, 0, true);
    write_comparison_json(&changes, &comparison);
    write_comparison_markdown(&changes, &comparison, 0);
    comparison_free(&comparison);
    check_printable(&changes);
    text_free(&changes);
    text_free(&out);
    tally_free(&read);
    tally_free(&made);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct spv2mimg_spec specs[] = {{0, "0"}, {1, "1"}, {2, "-7"}, {3, "0.5"}};
    static const struct spv2mimg_assumption assumptions[] = {{"p.n", "8"}, {"params.taps", "3"}};
    static const uint32_t levels[] = {SPV2MIMG_LITERAL, 0, SPV2MIMG_EXPAND, SPV2MIMG_EXPAND,
                                      SPV2MIMG_EXPAND};
    uint32_t generator = 0;
    if (size >= HEADER_WORDS * sizeof generator)
        memcpy(&generator, data + GENERATOR_WORD * sizeof generator, sizeof generator);
    /* One compiler's modules all have the same word; their sizes vary the seeds' choices. */
    uint64_t choices = (generator ^ size) * UINT64_C(0x9e3779b97f4a7c15) >> 16;

    const struct format *format = take_format(&choices);
    struct spv2mimg_options options = {sizeof options, .specs = specs, .assumptions = assumptions};
    options.flags = levels[take(&choices, LENGTH(levels))];
    options.flags |= take(&choices, 4) ? 0 : SPV2MIMG_RELAXED_PRECISION;
    options.flags |= take(&choices, 2) && !(format && format->routines) ? 0 : SPV2MIMG_ROUTINES;
    options.entry = take(&choices, 8) ? NULL : "main";
    options.spec_count = take(&choices, 2) ? 0 : 1 + take(&choices, LENGTH(specs));
    options.assumption_count = take(&choices, 2) ? 0 : LENGTH(assumptions);
    const struct mimg_target *targets[TARGETS] = {take_target(&choices), take_target(&choices)};

    struct text messages = {0};
    struct gathered gathered = {0};
    struct report report = {
        .translator = spv2mimg_create(&options),
        .targets = {targets, targets[0] == targets[1] ? 1 : TARGETS},
        .path = "input",
        .messages = &messages,
        .gathered = &gathered,
        .routines = options.flags & SPV2MIMG_ROUTINES,
        .expanded = options.flags & SPV2MIMG_EXPAND,
        .records_refusals = !format || format->records_refusals,
    };
    CHECK(report.translator);
    const struct spv2mimg_module *module = report_read(&report, data, size);
    CHECK((module->status == SPV2MIMG_OK) == !module->error);
    CHECK(module->status != SPV2MIMG_NO_MEMORY);

    for (size_t i = 0; i < module->operation_count && i < MOST_OPERATIONS; i++)
        check_operation(&report, targets[1], i);
    check_cost(&report);
    if (format)
        check_format(format, &report);
    else
        check_baseline(&report);
    report_finish(&report);
    check_printable(&messages);
    CHECK(messages.size > 0 || !(report.failed || report.refused));

    gathered_free(&gathered);
    text_free(&messages);
    spv2mimg_destroy(report.translator);
    return 0;
}
