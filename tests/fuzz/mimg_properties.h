/* What must hold of any instruction, whether it came from words or from text. */
#ifndef TESTS_FUZZ_MIMG_PROPERTIES_H
#define TESTS_FUZZ_MIMG_PROPERTIES_H

#include "mimg.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void check(bool holds, const char *condition)
{
    if (holds)
        return;
    fprintf(stderr, "failed: %s\n", condition);
    abort();
}

/* An input's first byte chooses the target. */
static inline const struct mimg_target *choose_target(uint8_t choice)
{
    size_t count = 1;
    while (mimg_target_at(count))
        count++;
    return mimg_target_at(choice % count);
}

struct encoding {
    uint32_t words[MIMG_MAX_WORDS];
    size_t count;
};

static inline struct encoding encoding_of(const struct mimg_target *target,
                                          const struct mimg_inst *inst)
{
    struct encoding encoding = {{0}, 0};
    CHECK(mimg_encode(target, inst, encoding.words, MIMG_MAX_WORDS, &encoding.count) == MIMG_OK);
    return encoding;
}

static inline bool encodes_to(const struct mimg_target *target, const struct mimg_inst *inst,
                              const uint32_t *words, size_t count)
{
    struct encoding encoding = encoding_of(target, inst);
    return encoding.count == count && memcmp(encoding.words, words, count * sizeof *words) == 0;
}

/* It prints; and unless it breaks a rule, the text reads back as the same text and words. */
static inline void check_text(const struct mimg_target *target, const struct mimg_inst *inst)
{
    char text[MIMG_MAX_TEXT], text_again[MIMG_MAX_TEXT];
    struct encoding encoding = encoding_of(target, inst);
    struct mimg_inst again;
    size_t length;

    CHECK(mimg_print(target, inst, text, sizeof text, &length) == MIMG_OK);
    CHECK(length == strlen(text));
    if (inst->broken_rule)
        return;
    CHECK(mimg_parse(target, text, length, &again, NULL) == MIMG_OK);
    CHECK(encodes_to(target, &again, encoding.words, encoding.count));
    CHECK(mimg_print(target, &again, text_again, sizeof text_again, &length) == MIMG_OK);
    CHECK(strcmp(text, text_again) == 0);
}

#endif
