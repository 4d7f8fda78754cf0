#include "report/origin.h"

#include "report/text.h"

#include <ctype.h>

enum { HEADER_WORDS = 5, WORD_COUNT_SHIFT = 16 };

static void restart(struct origin *at)
{
    at->token = at->line_start = at->text;
    at->line = 1;
    at->word = HEADER_WORDS;
}

static void step(struct origin *at)
{
    if (*at->token++ == '\n') {
        at->line++;
        at->line_start = at->token;
    }
}

/* Assembly. Its n-th opcode is the module's n-th instruction, so both are walked in step. */

static void skip_token(struct origin *at)
{
    bool quoted = false;
    while (*at->token && (quoted || !strchr(" \t\r\n;", *at->token))) {
        quoted ^= *at->token == '"';
        if (at->token[0] == '\\' && at->token[1])
            step(at);
        step(at);
    }
}

static void find_opcode(struct origin *at)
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

/* Fails when an instruction written as raw words (!0x...) has put the two out of step. */
static bool seek_instruction(struct origin *at, const struct spv2mimg_operation *op)
{
    if (!at->token || at->word > op->word) {
        restart(at);
        find_opcode(at);
    }
    while (*at->token && at->word < op->word && at->word < at->word_count) {
        at->word += at->words[at->word] >> WORD_COUNT_SHIFT;
        skip_token(at);
        find_opcode(at);
    }
    return at->word == op->word && starts_with(at->token, op->opcode);
}

/* Sources */

static bool seek_line(struct origin *at, uint32_t line)
{
    if (!at->token || at->line > line)
        restart(at);
    while (*at->token && at->line < line)
        step(at);
    return at->line == line;
}

static void place_line(struct origin *origin, struct spv2mimg_operation *op, const char *path)
{
    if (origin->words && !op->line && seek_instruction(origin, op)) {
        op->file = path;
        op->line = origin->line;
        op->source = origin->line_start;
    } else if (!op->line) {
        op->file = NULL;
    } else if (!op->file || !op->file[0]) {
        op->file = path;
    } else if (origin->name && strcmp(op->file, origin->name) == 0) {
        op->file = path;
        if (origin->text && seek_line(origin, op->line))
            op->source = origin->line_start;
    }
}

/* The string up to the first of `ends`. */
static const char *cut(const char *string, const char *ends, char brief[ORIGIN_TEXT_CAP])
{
    text_abridge(string, brief, ORIGIN_TEXT_CAP);
    brief[strcspn(brief, ends)] = '\0';
    return brief;
}

const struct spv2mimg_operation *origin_place(struct origin *origin,
                                              const struct spv2mimg_operation *op, const char *path)
{
    struct spv2mimg_operation *placed = &origin->placed;
    *placed = *op;
    place_line(origin, placed, path);
    if (placed->source)
        placed->source =
            cut(placed->source + strspn(placed->source, " \t"), "\r\n", origin->source);
    /* glslang calls a function "shade(vf3;f1;". */
    if (placed->function)
        placed->function = cut(placed->function, "(", origin->function);
    return placed;
}
