/* The escaping writers of text.h: one walk over the characters, and a rule for each syntax. */
#include "report/text.h"

enum { NOT_UTF8 = 0x110000 };

struct character {
    const char *bytes;
    size_t size;
    uint32_t code; /* NOT_UTF8 for a stray byte */
    bool visible;  /* it may be shown as it is */
};

/* Controls, line separators and the marks that reorder a line cannot be shown as they are. */
static bool is_visible(uint32_t code)
{
    return code >= ' ' && !(code >= 0x7f && code <= 0x9f) && !(code >= 0x2028 && code <= 0x202e) &&
           !(code >= 0x2066 && code <= 0x2069);
}

static struct character decode(const char *string)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const struct character stray = {string, 1, NOT_UTF8, false};
    uint8_t lead = (uint8_t)*string;
    if (lead < 0x80)
        return (struct character){string, 1, lead, is_visible(lead)};
    if (lead < 0xc0 || lead >= 0xf8)
        return stray;

    size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    uint32_t code = lead & (0x7fu >> size);
    for (size_t i = 1; i < size; i++) {
        if ((string[i] & 0xc0) != 0x80)
            return stray;
        code = code << 6 | (string[i] & 0x3f);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    if (code < smallest[size] || code >= NOT_UTF8 || surrogate)
        return stray;
    return (struct character){string, size, code, is_visible(code)};
}

static bool is_ordinary(char c)
{
    return c > '#' ? c < 0x7f && c != '\\' : c == ' ' || c == '!';
}

/*
 * GitHub Actions obeys "::" after a line's leading blanks, Unicode's too, and "##[" anywhere. A
 * name that ends in ':' would get its second colon from us.
 */
static bool starts_workflow_command(const char *string, bool at_line_start)
{
    if (string[0] == ':')
        return at_line_start && (string[1] == ':' || string[1] == '\0');
    return starts_with(string, "##[");
}

/* Copies what is ordinary in every syntax, and leaves each other character to the rule. */
static void escape(struct text *text, const char *string, bool at_line_start,
                   void (*rule)(struct text *, struct character))
{
    for (;;) {
        at_line_start &= *string == ':' || *string == ' ' || !is_ordinary(*string);
        size_t run = 0;
        while (!at_line_start && is_ordinary(string[run]))
            run++;
        text_bytes(text, string, run);
        if (string[run] == '\0')
            return;
        struct character c = decode(string + run);
        c.visible &= !starts_workflow_command(c.bytes, at_line_start);
        rule(text, c);
        at_line_start = c.code == '\n' || (at_line_start && (c.code <= ' ' || c.code >= 0x7f));
        string = c.bytes + c.size;
    }
}

static void write_visibly(struct text *text, struct character c)
{
    if (c.visible) {
        text_bytes(text, c.bytes, c.size);
    } else if (c.code == '\n') {
        text_put(text, "\\n");
    } else {
        for (size_t i = 0; i < c.size; i++) {
            text_put(text, "\\x");
            text_hex(text, (uint8_t)c.bytes[i], 2);
        }
    }
}

static void plain_rule(struct text *text, struct character c)
{
    if (c.code == '\t')
        text_char(text, ' ');
    else
        write_visibly(text, c);
}

static void quoted_rule(struct text *text, struct character c)
{
    if (c.code == '"' || c.code == '\\')
        text_char(text, '\\');
    write_visibly(text, c);
}

static void json_rule(struct text *text, struct character c)
{
    if (c.visible || c.code == '\n') {
        quoted_rule(text, c);
    } else {
        text_put(text, "\\u");
        text_hex(text, c.code == NOT_UTF8 ? 0xfffd : c.code, 4);
    }
}

static void csv_rule(struct text *text, struct character c)
{
    if (c.code == '"')
        text_put(text, "\"\"");
    else if (c.code == '\n')
        text_char(text, '\n');
    else
        write_visibly(text, c);
}

void text_plain(struct text *text, const char *string)
{
    escape(text, string, true, plain_rule);
}

void text_quoted(struct text *text, const char *string)
{
    text_char(text, '"');
    escape(text, string, false, quoted_rule);
    text_char(text, '"');
}

void text_json(struct text *text, const char *string)
{
    if (!string) {
        text_put(text, "null");
        return;
    }
    text_char(text, '"');
    escape(text, string, false, json_rule);
    text_char(text, '"');
}

void text_csv(struct text *text, const char *string)
{
    if (!string)
        return;
    char first = string[strspn(string, " \n")];
    text_put(text, first && strchr("=+-@", first) ? "\"'" : "\"");
    escape(text, string, false, csv_rule);
    text_char(text, '"');
}

void text_github(struct text *text, const char *string, bool property)
{
    for (struct character c; *string; string += c.size) {
        c = decode(string);
        bool special = c.code == '%' || (property && (c.code == ':' || c.code == ',')) ||
                       starts_workflow_command(string, false);
        for (size_t i = 0; i < c.size; i++) {
            if (special || !c.visible)
                text_format(text, "%%%02X", (uint8_t)c.bytes[i]);
            else
                text_char(text, c.bytes[i]);
        }
    }
}

void text_markdown(struct text *text, const char *string, bool in_table)
{
    struct text plain = {0};
    text_plain(&plain, string);
    for (const char *c = text_string(&plain); *c; c++) {
        if (*c == '`' || *c == '<' || (in_table && *c == '|'))
            text_format(text, "\\x%02x", *c);
        else
            text_char(text, *c);
    }
    text->failed |= !TEXTS_FREE(&plain);
}
