/* A translation is valid only until the next, so the places are fetched first and kept as text. */
#include "report/formats/merges.h"

#include "report/describe.h"

#include <stdlib.h>

static void remember(struct merges *merges, size_t index, const struct spv2mimg_operation *op)
{
    if (!merges->offsets) {
        merges->offsets = calloc(merges->report->operation_count, sizeof *merges->offsets);
        text_char(&merges->places, '\0');
    }
    merges->failed |= !merges->offsets;
    if (merges->failed || merges->offsets[index])
        return;
    merges->offsets[index] = merges->places.size;
    if (op->line)
        describe_place_in_file(&merges->places, op);
    else
        describe_word(&merges->places, op->function, op->word);
    text_char(&merges->places, '\0');
}

static bool is_known(const struct merges *merges, size_t index)
{
    return merges->offsets && merges->offsets[index];
}

const struct spv2mimg_operation *merges_translate(struct merges *merges, size_t target,
                                                  size_t index)
{
    const struct spv2mimg_operation *op = report_translate(merges->report, target, index);
    merges->wanted.size = 0;
    for (size_t i = 0; i < op->instance_count; i++) {
        const struct spv2mimg_operation *instance = op->instances[i];
        if (instance->merged && instance->merged_into == index)
            remember(merges, index, op);
        else if (instance->merged && !is_known(merges, instance->merged_into))
            text_bytes(&merges->wanted, &instance->merged_into, sizeof instance->merged_into);
    }
    for (size_t at = 0, other; at < merges->wanted.size; at += sizeof other) {
        memcpy(&other, merges->wanted.bytes + at, sizeof other);
        if (!is_known(merges, other))
            remember(merges, other, report_translate(merges->report, target, other));
    }
    return merges->wanted.size ? report_translate(merges->report, target, index) : op;
}

const char *merges_place(const struct merges *merges, const struct spv2mimg_operation *instance)
{
    if (merges->places.failed || !is_known(merges, instance->merged_into))
        return "";
    return merges->places.bytes + merges->offsets[instance->merged_into];
}

void merges_free(struct merges *merges, struct text *out)
{
    out->failed |= merges->failed || merges->places.failed || merges->wanted.failed;
    free(merges->offsets);
    TEXTS_FREE(&merges->places, &merges->wanted);
}
