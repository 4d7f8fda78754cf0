/* Finds an operation's line in the text that spirv-as assembled, since spirv-as records none. */
#ifndef REPORT_ASSEMBLY_H
#define REPORT_ASSEMBLY_H

#include "report/forms.h"

/* Where one instruction is, in the text and in the module. */
struct assembly_cursor {
    const char *token, *line_start;
    uint32_t line;
    size_t word;
};

struct assembly {
    const char *text;      /* NUL-terminated */
    const uint32_t *words; /* the module, in this machine's byte order */
    size_t word_count;

    struct assembly_cursor cursor;
    struct spv2mimg_operation located;
    char source[SOURCE_LINE_CAP + 1];
};

/* `module` is what spirv-as made of the text, and is aligned for words. */
void assembly_begin(struct assembly *assembly, const char *text, const void *module, size_t size);
/* A copy of the operation with its place, valid until the next call. Quick in module order. */
const struct spv2mimg_operation *
assembly_locate(struct assembly *assembly, const struct spv2mimg_operation *op, const char *path);

#endif
