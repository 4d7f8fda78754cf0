/* spirv-as and spirv-val. */
#include "cli/spv2mimg/containers/outline.h"
#include "cli/spv2mimg/load/compilers.h"

#define PACKAGE "SPIRV-Tools"

enum { MAJOR_SHIFT = 16, MINOR_SHIFT = 8 };

/* From the comments that spirv-dis starts with, as the header's word; 0 if they do not say. */
static uint32_t stated_version(const char *text)
{
    static const char opening[] = "; Version: 1.";
    for (;; text += strcspn(text, "\n")) {
        text += strspn(text, " \t\r\n");
        if (*text != ';')
            return 0;
        if (starts_with(text, opening) && isdigit((unsigned char)text[strlen(opening)]))
            return 1u << MAJOR_SHIFT | (uint32_t)(text[strlen(opening)] - '0') << MINOR_SHIFT;
    }
}

bool assemble(struct loader *loader, struct origin *origin)
{
    struct tool tool = loader_tool(loader, "spirv-as", PACKAGE, add_words,
                                   WORDS("--preserve-numeric-ids", "-o", PRODUCT, "-"));
    tool.input = loaded_file(loader);
    if (!tool_run(&tool, &loader->cause))
        return false;

    uint32_t *words = (void *)loader->compiled.bytes;
    origin->text = text_string(loaded_file(loader));
    origin->words = words;
    origin->word_count = loader->compiled.size / sizeof *words;
    /*
     * spirv-as writes its newest version, whose rules older modules break. With --target-env it
     * would refuse newer instructions, which is for --validate to do.
     */
    uint32_t version = stated_version(origin->text);
    if (version && origin->word_count > VERSION_WORD)
        words[VERSION_WORD] = version;
    return true;
}

bool validate(struct loader *loader)
{
    struct tool tool = loader_tool(loader, "spirv-val", PACKAGE, add_words, WORDS("-"));
    tool.input = loader->module;
    tool.product = NULL;
    return tool_run(&tool, &loader->cause);
}
