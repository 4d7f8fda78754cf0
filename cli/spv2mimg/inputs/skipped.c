#include "cli/spv2mimg/inputs/skipped.h"

static const char *const explanations[SKIP_REASON_COUNT] = {
    [SKIPPED_NO_STAGE] = "no stage in the name, which --stage or --inputs can give",
    [SKIPPED_NO_COMPILER] = "Slang, which needs --compiler, or libretro's GLSL with #pragma stage",
    [SKIPPED_NOT_INCLUDED] = "matched by no --include",
    [SKIPPED_EXCLUDED] = "matched by --exclude",
    [SKIPPED_HIDDEN] = "hidden, so taken only when named as an input",
    [SKIPPED_OTHER_NAME] =
        "not a shader's name: give it as an input or --include, a source with --lang and --stage",
};

void skipped_add(struct skipped *skipped, enum skip_reason reason, const char *name)
{
    char *example = skipped->by_reason[reason].example;
    if (skipped->by_reason[reason].count++ == 0 || strcmp(name, example) < 0)
        text_abridge(name, example, sizeof skipped->by_reason[reason].example);
}

void skipped_write(struct text *out, const struct skipped *skipped)
{
    for (enum skip_reason reason = NOT_SKIPPED + 1; reason < SKIP_REASON_COUNT; reason++) {
        size_t count = skipped->by_reason[reason].count;
        if (count == 0)
            continue;
        text_format(out, "; skipped %s", skipped->by_reason[reason].example);
        if (count > 1)
            text_format(out, " and %zu more", count - 1);
        text_format(out, " (%s)", explanations[reason]);
    }
}
