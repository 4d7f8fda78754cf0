/*
 * Baselines: a text is refused with a message, or else it can be compared, and what is written from
 * it reads back as no change.
 */
#include "report/compare/baseline.h"
#include "report/formats/comparison.h"

#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : abort())

enum { GITHUB_COMMENT_SIZE = 65536, MOST_SHADERS = 2000 /* braces can give millions */ };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool parse(struct settings *settings, struct text *baseline, struct tally *tally)
{
    struct text messages = {0};
    bool read = baseline_read(baseline, "input", settings, true, tally, &messages);
    CHECK(read == (messages.size == 0));
    text_free(&messages);
    return read;
}

/* Only an annotation may look like a workflow command. */
static void check_lines(struct text *out, bool annotated)
{
    CHECK(strlen(text_string(out)) == out->size);
    for (const char *line = text_string(out); *line; line = strchr(line, '\n') + 1) {
        size_t size = strcspn(line, "\n");
        CHECK(line[size] == '\n');
        if (annotated &&
            (starts_with(line, "::error file=") || starts_with(line, "::warning file=") ||
             starts_with(line, "::notice file=")))
            continue;
        CHECK(!starts_with(line + strspn(line, " "), "::"));
        for (size_t i = 0; i < size; i++)
            CHECK((uint8_t)line[i] >= ' ' && (line[i] != '#' || !starts_with(line + i, "##[")));
    }
    out->size = 0;
}

/* Compares, writes each report, and returns whether the comparison fails. */
static bool fails(const struct settings *settings, struct policy policy, const struct tally *before,
                  const struct tally *after)
{
    struct comparison comparison;
    struct text out = {0};
    CHECK(compare(&comparison, settings, policy, before, after));
    write_comparison_text(&out, &comparison, 0, true);
    CHECK((out.size == 0) == (comparison.count == 0));
    check_lines(&out, true);
    write_comparison_json(&out, &comparison);
    check_lines(&out, false);
    write_comparison_markdown(&out, &comparison, SIZE_MAX);
    CHECK(out.size <= GITHUB_COMMENT_SIZE);
    check_lines(&out, false);
    bool result = comparison.fails;
    comparison_free(&comparison);
    text_free(&out);
    return result;
}

static void check_comparisons(const struct settings *settings, const struct tally *tally,
                              const struct tally *same)
{
    const struct policy any = {0}, strict = {.fail_on = FAIL_ON_WORSE};
    const struct policy lenient = {.fail_on = FAIL_ON_WORSE, .allow_new = true, .tolerance = 12.5};
    CHECK(!fails(settings, any, tally, same));
    CHECK(!fails(settings, strict, tally, &(struct tally){0}));
    CHECK(!fails(settings, lenient, &(struct tally){0}, tally));
    if (tally->count < 2)
        return;

    /* One input gives both sides: its two halves, and its first two shaders under one name. */
    size_t half = tally->count / 2;
    struct tally before = {tally->shaders, .count = half};
    struct tally after = {tally->shaders + half, .count = tally->count - half};
    CHECK(fails(settings, any, &before, &after) == fails(settings, any, &after, &before));
    struct shader changed = tally->shaders[1];
    changed.name = tally->shaders[0].name;
    before.count = 1;
    after = (struct tally){&changed, .count = 1};
    CHECK(fails(settings, any, &before, &after) == fails(settings, any, &after, &before));
    CHECK(fails(settings, strict, &before, &after) || !fails(settings, lenient, &before, &after));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct mimg_target *targets[] = {mimg_find_target("gfx900"), mimg_find_target("gfx1030")};
    struct settings settings = {.targets = {targets, 2}};
    struct text input = {0}, written = {0};
    struct tally first = {0}, second = {0};

    /* Most inputs get a sound frame, so that no corpus is needed to reach the entries. */
    bool framed = size == 0 || data[0] != 's';
    if (framed)
        text_put(&input, "spv2mimg baseline 3\nrelease 1\n"
                         "targets gfx900,gfx1030\noptions -O2\nshader \"a\"\n"
                         "gfx900 0.1 x2+3? image_sample address=2 data=4\ngfx900 0.1");
    text_bytes(&input, data, size);
    if (framed)
        text_put(&input, "\nend\n");

    if (parse(&settings, &input, &first) && first.count <= MOST_SHADERS) {
        baseline_write(&written, &settings, &first);
        /* Escaping can make a line four times as long. */
        if (size < BASELINE_MAX_LINE / 8) {
            CHECK(parse(&settings, &written, &second));
            check_comparisons(&settings, &first, &second);
        }
    }
    tally_free(&first);
    tally_free(&second);
    text_free(&input);
    text_free(&written);
    return 0;
}
