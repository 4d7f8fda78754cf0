/*
 * Embedded and padded modules: what is read starts with the magic number and reads back from its
 * own hex words, and trimming drops only zeros, however many there are.
 */
#include "cli/spv2mimg/containers/outline.h"
#include "cli/spv2mimg/load/embedded.h"

#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : abort())

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_round_trip(const struct text *module)
{
    struct text array = {0}, again = {0}, cause = {0};
    text_put(&array, "const unsigned char module[] = {");
    for (size_t i = 0; i < module->size; i++)
        text_format(&array, "0x%02x, ", (unsigned char)module->bytes[i]);
    text_put(&array, "};");
    CHECK(read_embedded(text_string(&array), &again, &cause) == EMBEDDED_READ);
    CHECK(again.size == module->size && memcmp(again.bytes, module->bytes, again.size) == 0);
    text_free(&array);
    text_free(&again);
}

static void check_text(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1); /* no spare byte, so that the sanitizer sees an overrun */
    struct text module = {0}, cause = {0};
    CHECK(text);
    enum embedded result = read_embedded(memcpy(text, data, size), &module, &cause);
    CHECK((result == EMBEDDED_FAILED) == (cause.size > 0));
    if (result == EMBEDDED_READ) {
        CHECK(module.size >= 20);
        CHECK(memcmp(module.bytes, "\3\2#\7", 4) == 0 || memcmp(module.bytes, "\7#\2\3", 4) == 0);
        check_round_trip(&module);
    }
    free(text);
    text_free(&module);
    text_free(&cause);
}

static void check_padding(const uint8_t *data, size_t size)
{
    size_t kept = size_without_padding(data, size);
    CHECK(kept <= size && size_without_padding(data, kept) == kept);
    for (size_t i = kept; i < size; i++)
        CHECK(data[i] == 0);
    if (kept == size)
        return;
    uint8_t *longer = calloc(size + 7, 1);
    CHECK(longer && size_without_padding(memcpy(longer, data, size), size + 7) == kept);
    free(longer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_text(data, size);
    check_padding(data, size);
    return 0;
}
