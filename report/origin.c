#include "report/origin.h"

#include "report/array.h"
#include "report/text.h"

#include <ctype.h>

enum { HEADER_WORDS = 5, WORD_COUNT_SHIFT = 16 };

struct opcode_place {
    size_t word;
    const char *token;
    uint32_t line;
};

/* Indexing */

static bool index_lines(struct origin *origin)
{
    size_t count = 1;
    for (const char *c = origin->text; (c = strchr(c, '\n')); c++)
        count++;
    origin->lines = malloc(count * sizeof *origin->lines);
    if (!origin->lines)
        return false;
    origin->lines[origin->line_count++] = origin->text;
    for (const char *c = origin->text; (c = strchr(c, '\n')); c++)
        origin->lines[origin->line_count++] = c + 1;
    return true;
}

static const char *skip_token(const char *at)
{
    for (bool quoted = false; *at && (quoted || !strchr(" \t\r\n;", *at)); at++) {
        quoted ^= *at == '"';
        if (at[0] == '\\' && at[1])
            at++;
    }
    return at;
}

/* The next opcode, or the end of the text. */
static const char *find_opcode(const char *at)
{
    while (*at && !(starts_with(at, "Op") && isupper((unsigned char)at[2]))) {
        if (*at == ';')
            at += strcspn(at, "\n");
        else if (strchr(" \t\r\n", *at))
            at++;
        else
            at = skip_token(at);
    }
    return at;
}

/* The assembly's n-th opcode is the module's n-th instruction, so both are walked in step. */
static bool index_opcodes(struct origin *origin)
{
    size_t capacity = 0;
    struct opcode_place at = {HEADER_WORDS, find_opcode(origin->text), 1};
    while (*at.token && at.word < origin->word_count) {

        while (at.line < origin->line_count && origin->lines[at.line] <= at.token)
            at.line++;
        if (!ARRAY_PUSH(origin->opcodes, origin->opcode_count, capacity, at))
            return false;
        at.word += origin->words[at.word] >> WORD_COUNT_SHIFT;
        at.token = find_opcode(skip_token(at.token));
    }
    return true;
}

bool origin_index(struct origin *origin)
{
    return !origin->text || (index_lines(origin) && (!origin->words || index_opcodes(origin)));
}

void origin_free(struct origin *origin)
{
    free(origin->lines);
    free(origin->opcodes);
    origin->lines = NULL;
    origin->opcodes = NULL;
    origin->line_count = origin->opcode_count = 0;
}

/* Looking up */

static int order_by_word(const void *word, const void *place)
{
    return THREE_WAY(*(const size_t *)word, ((const struct opcode_place *)place)->word);
}

/* 0 if there is no assembly, or an instruction written as raw words (!0x...) put it out of step. */
static uint32_t assembly_line(const struct origin *origin, size_t word, const char *opcode)
{
    if (origin->opcode_count == 0)
        return 0;
    const struct opcode_place *place =
        bsearch(&word, origin->opcodes, origin->opcode_count, sizeof *place, order_by_word);
    return place && starts_with(place->token, opcode) ? place->line : 0;
}

static bool is_input(const struct origin *origin, const char *file)
{
    return file && origin->name && strcmp(file, origin->name) == 0;
}

const char *origin_file(const struct origin *origin, const char *file, const char *path)
{
    return !file || !file[0] || is_input(origin, file) ? path : file;
}

/* The string up to the first of `ends`. */
static const char *cut(const char *string, const char *ends, char brief[ORIGIN_TEXT_CAP])
{
    text_abridge(string, brief, ORIGIN_TEXT_CAP);
    brief[strcspn(brief, ends)] = '\0';
    return brief;
}

/* An operation's place has the members of a call's. */
static struct spv2mimg_call mend(const struct origin *origin, struct spv2mimg_call place,
                                 const char *opcode, const char *path,
                                 char function[ORIGIN_TEXT_CAP], char source[ORIGIN_TEXT_CAP])
{
    bool in_text = is_input(origin, place.file);
    if (!place.line) {
        place.line = assembly_line(origin, place.word, opcode);
        place.file = NULL;
        in_text = true;
    }
    place.file = place.line ? origin_file(origin, place.file, path) : NULL;
    if (in_text && place.line && place.line <= origin->line_count)
        place.source = origin->lines[place.line - 1];
    if (place.source)
        place.source = cut(place.source + strspn(place.source, " \t"), "\r\n", source);
    /* glslang calls a function "shade(vf3;f1;". */
    if (place.function)
        place.function = cut(place.function, "(", function);
    return place;
}

const struct spv2mimg_operation *origin_place(struct origin *origin,
                                              const struct spv2mimg_operation *op, const char *path)
{
    struct spv2mimg_call place = {.function = op->function,
                                  .file = op->file,
                                  .line = op->line,
                                  .source = op->source,
                                  .word = op->word};
    place = mend(origin, place, op->opcode, path, origin->function, origin->source);
    struct spv2mimg_operation *copy = &origin->operation;
    *copy = *op;
    copy->function = place.function;
    copy->file = place.file;
    copy->line = place.line;
    copy->source = place.source;
    return copy;
}

const struct spv2mimg_call *origin_call(struct origin *origin, const struct spv2mimg_call *call,
                                        const char *path)
{
    origin->call = mend(origin, *call, "OpFunctionCall", path, origin->caller, origin->call_source);
    return &origin->call;
}
