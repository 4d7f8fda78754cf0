#include "cli/spv2mimg/options.h"

enum { HELP_COLUMN = 26, LINE_WIDTH = 80 };

static const char opening[] =
    "Usage: spv2mimg [OPTION]... [INPUT]...\n"
    "Show what each image operation of a shader becomes on an AMD GPU.\n"
    "\n"
    "INPUT is a SPIR-V module, .spvasm, GLSL or HLSL source, a folder of them, or -.\n"
    "Without one, the list " DEFAULT_LIST " is read.\n";
static const char closing[] =
    "\nExit status: 0 fine, 1 a comparison or a budget failed, 2 trouble.\n";

static void write_option(struct text *out, const struct option_row *row)
{
    struct text line = {0};
    text_format(&line, "  %2s", row->letter ? row->letter : "");
    if (row->name)
        text_format(&line, "%s %s", row->letter ? "," : " ", row->name);
    if (row->value)
        text_format(&line, " %s", row->value);

    size_t room = HELP_COLUMN - 1; /* before the first word; later ones may fill the line */
    for (const char *word = row->help; *word; word += strspn(word, " ")) {
        size_t size = strcspn(word, " ");
        if (line.size + (word == row->help ? 1 : 1 + size) > room) {
            text_format(out, "%s\n", text_string(&line));
            line.size = 0;
        }
        text_spaces(&line, line.size < HELP_COLUMN ? HELP_COLUMN - line.size : 1);
        text_bytes(&line, word, size);
        word += size;
        room = LINE_WIDTH;
    }
    text_format(out, "%s\n", text_string(&line));
    out->failed |= line.failed;
    text_free(&line);
}

static void write_help(struct text *out)
{
    text_put(out, opening);
    for (const struct option_row *row = option_table; row < option_table + OPTION_COUNT; row++) {
        if (row->heading)
            text_format(out, "\n%s:\n", row->heading);
        write_option(out, row);
    }
    text_put(out, closing);
}

void write_information(const struct options *options, struct text *out)
{
    if (options->action == SHOW_HELP) {
        write_help(out);
    } else if (options->action == SHOW_VERSION) {
        text_put(out, "spv2mimg " SPV2MIMG_VERSION "\n");
    } else {
        const struct mimg_target *target;
        for (size_t i = 0; (target = mimg_target_at(i)); i++)
            if (target->features & MIMG_HAS_IMAGES)
                text_format(out, "%s\n", target->name);
    }
}
