#include "spirv/source.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <string.h>

struct source_file {
    bool split;
    VECTOR(char) text;
    index_vector lines; /* where each starts */
};

const char *source_string(const struct module *module, uint32_t file)
{
    const uint32_t *string = module_def(module, file);
    const char *name = inst_op(string) == SpvOpString ? inst_string(string, 2) : NULL;
    return name && *name ? name : NULL;
}

/* The piece of text that an instruction holds or names; NULL when it does not continue a text. */
static const char *piece_of(const struct module *module, const uint32_t *inst, bool first)
{
    if (inst_op(inst) == (first ? SpvOpSource : SpvOpSourceContinued))
        return inst_string(inst, first ? 4 : 1);
    if (inst_op(inst) != SpvOpExtInst || inst_length(inst) < 6 ||
        !(first || inst[4] == NonSemanticShaderDebugInfo100DebugSourceContinued))
        return NULL;
    return source_string(module, inst[first ? 6 : 5]);
}

static void join_pieces(const struct module *module, uint32_t word, struct source_file *file)
{
    size_t module_size = (size_t)(module->end - module->words) * sizeof *module->words;
    FOR_EACH_INST(inst, module->words + word, module->functions_begin) {
        const char *piece = piece_of(module, inst, inst == module->words + word);
        if (!piece || file->text.count > module_size) /* one string may be named many times */
            break;
        uint32_t length = (uint32_t)strlen(piece);
        VECTOR_RESERVE(module->arena, file->text, length + 1);
        memcpy(file->text.at + file->text.count, piece, length);
        file->text.count += length;
    }
    VECTOR_PUSH(module->arena, file->text, '\0');
}

static bool is_line_directive(const char *line)
{
    line += strspn(line, " \t");
    return *line == '#' && !strncmp(line + 1 + strspn(line + 1, " \t"), "line", 4);
}

static void split_lines(const struct module *module, struct source_file *file)
{
    static const char preface[] = "// OpModuleProcessed ";
    bool in_preface = true;
    for (char *line = file->text.at, *next; *line; line = next) {
        char *end = line + strcspn(line, "\n");
        next = end + (*end != '\0');
        end[end > line && end[-1] == '\r' ? -1 : 0] = '\0';
        VECTOR_PUSH(module->arena, file->lines, (uint32_t)(line - file->text.at));
        /* glslang ends its preface with "#line 1". After any other, a number names no sure line. */
        if (is_line_directive(line)) {
            file->lines.count = 0;
            if (!in_preface || strcmp(line, "#line 1") != 0)
                return;
        }
        in_preface &= !strncmp(line, preface, sizeof preface - 1);
    }
}

static const struct source_file *find_file(struct sources *sources, const struct module *module,
                                           uint32_t file)
{
    static const struct source_file absent = {0};
    const struct note *note = module_note(module, file);
    if (!note->source)
        return &absent;
    if (!sources->by_note)
        sources->by_note = ARENA_ZEROED(module->arena, struct source_file, module->notes.count);
    struct source_file *source = &sources->by_note[note - module->notes.at];
    if (!source->split) {
        source->split = true;
        join_pieces(module, note->source, source);
        split_lines(module, source);
    }
    return source;
}

const char *sources_line(struct sources *sources, const struct module *module, uint32_t file,
                         uint32_t line)
{
    const struct source_file *source = find_file(sources, module, file);
    return line - 1 < source->lines.count ? source->text.at + source->lines.at[line - 1] : NULL;
}

const char **sources_text(struct sources *sources, const struct module *module, size_t index,
                          struct arena *arena, const char **name, uint32_t *count)
{
    for (uint32_t id = 1; !sources->listed && id < module->id_count; id++)
        if (source_string(module, id) && module_note(module, id)->source)
            VECTOR_PUSH(module->arena, sources->files, id);
    sources->listed = true;
    if (index >= sources->files.count)
        return NULL;
    uint32_t file = sources->files.at[index];
    *name = source_string(module, file);
    *count = find_file(sources, module, file)->lines.count;
    const char **lines = ARENA_ARRAY(arena, const char *, *count + 1);
    for (uint32_t i = 0; i < *count; i++)
        lines[i] = sources_line(sources, module, file, i + 1);
    return lines;
}
