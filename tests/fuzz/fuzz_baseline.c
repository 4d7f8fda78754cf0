/*
 * Baselines: a text is refused with a message, or else it can be compared, and what is written from
 * it reads back as no change.
 */
#include "report/compare/baseline.h"
#include "report/compare/compare.h"

#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : abort())

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool parse(struct settings *settings, struct text *baseline, struct tally *tally)
{
    struct text messages = {0};
    FILE *file = fmemopen(baseline->bytes, baseline->size, "rb");
    CHECK(file);
    bool read = baseline_read(file, "input", settings, true, tally, &messages);
    CHECK(read == (messages.size == 0));
    fclose(file);
    text_free(&messages);
    return read;
}

static void check_comparisons(struct targets targets, const struct tally *tally,
                              const struct tally *same)
{
    struct comparison any = {targets, .annotate = true}, worse = {targets, .worse_only = true};
    struct text out = {0};
    CHECK(!compare(&any, &out, tally, same) && out.size == 0);
    CHECK(!compare(&worse, &out, tally, &(struct tally){0}));
    /* One input gives both sides of a change: its first shader, and its second in that name. */
    if (tally->count >= 2) {
        struct shader changed = tally->shaders[1];
        changed.name = tally->shaders[0].name;
        struct tally before = {tally->shaders, .count = 1}, after = {&changed, .count = 1};
        CHECK(compare(&any, &out, &before, &after) == compare(&any, &out, &after, &before));
    }
    text_free(&out);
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
        text_put(&input, "spv2mimg baseline 1\ntargets gfx900,gfx1030\noptions\nshader \"a\"\n"
                         "gfx900 0.1 x2+3? image_sample address=2 data=4\ngfx900 0.1");
    text_bytes(&input, data, size);
    if (framed)
        text_put(&input, "\nend\n");

    if (parse(&settings, &input, &first)) {
        baseline_write(&written, &settings, &first);
        /* Escaping can make a line four times as long. */
        if (size < BASELINE_MAX_LINE / 8) {
            CHECK(parse(&settings, &written, &second));
            check_comparisons(settings.targets, &first, &second);
        }
    }
    tally_free(&first);
    tally_free(&second);
    text_free(&input);
    text_free(&written);
    return 0;
}
