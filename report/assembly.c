/* The n-th opcode of the text is the n-th instruction of the module, so both are walked in step. */
#include "report/assembly.h"

#include <ctype.h>

enum { HEADER_WORDS = 5, WORD_COUNT_SHIFT = 16 };

static void step(struct assembly_cursor *at)
{
    if (*at->token++ == '\n') {
        at->line++;
        at->line_start = at->token;
    }
}

static void skip_token(struct assembly_cursor *at)
{
    bool quoted = false;
    while (*at->token && (quoted || !strchr(" \t\r\n;", *at->token))) {
        quoted ^= *at->token == '"';
        if (at->token[0] == '\\' && at->token[1])
            step(at);
        step(at);
    }
}

static void find_opcode(struct assembly_cursor *at)
{
    while (*at->token) {
        if (*at->token == ';')
            at->token += strcspn(at->token, "\n");
        else if (strchr(" \t\r\n", *at->token))
            step(at);
        else if (starts_with(at->token, "Op") && isupper((unsigned char)at->token[2]))
            return;
        else
            skip_token(at);
    }
}

static void seek(struct assembly *assembly, size_t word)
{
    struct assembly_cursor *at = &assembly->cursor;
    if (!at->token || at->word > word) {
        *at = (struct assembly_cursor){assembly->text, assembly->text, 1, HEADER_WORDS};
        find_opcode(at);
    }
    while (*at->token && at->word < word && at->word < assembly->word_count) {
        at->word += assembly->words[at->word] >> WORD_COUNT_SHIFT;
        skip_token(at);
        find_opcode(at);
    }
}

void assembly_begin(struct assembly *assembly, const char *text, const void *module, size_t size)
{
    *assembly = (struct assembly){text, module, .word_count = size / sizeof(uint32_t)};
}

const struct spv2mimg_operation *
assembly_locate(struct assembly *assembly, const struct spv2mimg_operation *op, const char *path)
{
    seek(assembly, op->word);
    const struct assembly_cursor *at = &assembly->cursor;
    /* An instruction written as raw words (!0x...) puts the two out of step. */
    if (at->word != op->word || !starts_with(at->token, op->opcode))
        return op;

    text_abridge(at->line_start, assembly->source, sizeof assembly->source);
    assembly->source[strcspn(assembly->source, "\r\n")] = '\0';
    assembly->located = *op;
    assembly->located.file = path;
    assembly->located.line = at->line;
    assembly->located.source = assembly->source;
    return &assembly->located;
}
