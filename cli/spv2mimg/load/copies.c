#include "cli/spv2mimg/load/copies.h"

#include "cli/input/read_file.h"
#include "cli/spv2mimg/load/tool.h"

#include <errno.h>
#include <stdlib.h>

/* How often a header may be open at once. One with include guards needs two. */
enum { MOST_NESTED = 8 };

#define ONCE "SPV2MIMG_ONCE_%zu"
#define OPEN "SPV2MIMG_OPEN_%zu_%d"

/* glslang has neither #pragma once nor a limit on nesting, so a gate stands in for them. */
struct copy {
    struct os_temporary file, gate;
};

#define COPY_NAME "%zu.h"
#define GATE_NAME "%zu-gate.h"

static bool needs_gate(const struct source_file *file)
{
    return file->is_once || file->closes_cycle != NOT_FOUND;
}

static void write_copy(struct text *out, const struct sources *sources, size_t index)
{
    struct source_file *file = &sources->files[index];
    const char *text = text_string(&file->text);
    size_t done = 0;
    if (is_utf16(&file->text)) {
        text_put(out, "#error \"" IN_UTF16 "\"\n");
        return;
    }
    for (size_t i = 0; i < file->directive_count; i++) {
        struct directive d = file->directives[i];
        text_bytes(out, text + done, d.start - done);
        done = d.end;
        if (d.is_once) {
            text_format(out, "#define " ONCE " ", index);
        } else if (d.header == NOT_FOUND) {
            text_format(out, "#error \"cannot find the header %.*s\"",
                        (int)(d.end - 1 - d.name_start), text + d.name_start);
        } else {
            text_format(out,
                        needs_gate(&sources->files[d.header]) ? "#include \"" GATE_NAME "\""
                                                              : "#include \"" COPY_NAME "\"",
                        d.header);
        }
    }
    text_bytes(out, text + done, file->text.size - done);
}

static void write_gate(struct text *out, const char *folder, const struct source_file *file,
                       size_t index)
{
    text_format(out, "#if defined(" ONCE ")\n", index);
    for (int level = 0; level < MOST_NESTED; level++) {
        text_format(out, "#elif !defined(" OPEN ")\n", index, level);
        text_format(out, "#define " OPEN "\n#include \"" COPY_NAME "\"\n", index, level, index);
        text_format(out, "#undef " OPEN "\n", index, level);
    }
    text_format(out, "#else\n#error \"%s/" COPY_NAME " and %s/" COPY_NAME, folder, index, folder,
                file->closes_cycle == NOT_FOUND ? index : file->closes_cycle);
    text_put(out, " include each other without end\"\n#endif\n");
}

static int create(struct os_temporary *file, struct text *path, struct text *contents)
{
    int error = path->failed || contents->failed
                    ? ENOMEM
                    : os_temporary_write(file, text_string(path), contents->bytes, contents->size);
    contents->size = 0;
    return error;
}

bool copies_create(struct copies *copies, struct sources *sources, struct text *cause)
{
    copies->items = calloc(sources->count, sizeof *copies->items);
    copies->count = copies->items ? sources->count : 0;
    int error = copies->items ? os_temporary_folder_create(&copies->folder, NULL) : ENOMEM;
    const char *folder = copies->folder.path;
    struct text contents = {0}, gate_path = {0};
    for (size_t i = 0; i < copies->count && !error; i++) {
        struct source_file *file = &sources->files[i];
        text_format(&file->alias, "%s/" COPY_NAME, folder, i);
        write_copy(&contents, sources, i);
        error = create(&copies->items[i].file, &file->alias, &contents);
        if (error || !needs_gate(file))
            continue;
        gate_path.size = 0;
        text_format(&gate_path, "%s/" GATE_NAME, folder, i);
        write_gate(&contents, folder, file, i);
        error = create(&copies->items[i].gate, &gate_path, &contents);
    }
    TEXTS_FREE(&contents, &gate_path);
    return check_temporary(error, cause);
}

void replace_all(struct text *text, const char *from, const char *to)
{
    struct text out = {0};
    const char *rest = text_string(text);
    for (const char *found; (found = strstr(rest, from)); rest = found + strlen(from)) {
        text_bytes(&out, rest, (size_t)(found - rest));
        text_put(&out, to);
    }
    text_put(&out, rest);
    out.failed |= text->failed;
    text_free(text);
    *text = out;
}

void copies_rename(const struct copies *copies, const struct sources *sources, struct text *log)
{
    for (size_t i = 0; i < copies->count && log->size > 0; i++) {
        const struct copy *copy = &copies->items[i];
        const char *path = text_string(&sources->files[i].path);
        if (copy->file.path)
            replace_all(log, copy->file.path, path);
        if (copy->gate.path)
            replace_all(log, copy->gate.path, path);
    }
}

void copies_remove(struct copies *copies)
{
    for (size_t i = copies->count; i-- > 0;) {
        os_temporary_remove(&copies->items[i].gate);
        os_temporary_remove(&copies->items[i].file);
    }
    os_temporary_remove(&copies->folder);
    free(copies->items);
}
