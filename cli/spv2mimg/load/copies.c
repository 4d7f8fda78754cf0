#include "cli/spv2mimg/load/copies.h"

#include "cli/input/read_file.h"
#include "cli/spv2mimg/load/tool.h"

#include <errno.h>
#include <stdlib.h>

/* How often a header may be open at once. One with include guards needs two. */
enum { MOST_NESTED = 8 };

#define ONCE "SPV2MIMG_ONCE_%zu"
#define OPEN "SPV2MIMG_OPEN_%zu_%d"

#define COPY_NAME "%zu.h"
#define GATE_NAME "%zu-gate.h"

/* glslang has neither #pragma once nor a limit on nesting, so a gate stands in for them. */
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

static int create(struct os_temporary *folder, struct text *path, struct text *contents)
{
    const char *name = text_string(path), *bytes = text_string(contents);
    int error = path->failed || contents->failed
                    ? ENOMEM
                    : os_temporary_add(folder, name, bytes, contents->size);
    contents->size = 0;
    return error;
}

bool copies_create(struct os_temporary *folder, struct sources *sources, struct text *cause)
{
    int error = os_temporary_folder_create(folder);
    struct text contents = {0}, gate_path = {0};
    for (size_t i = 0; i < sources->count && !error; i++) {
        struct source_file *file = &sources->files[i];
        text_format(&file->alias, "%s/" COPY_NAME, folder->path, i);
        write_copy(&contents, sources, i);
        error = create(folder, &file->alias, &contents);
        if (error || !needs_gate(file))
            continue;
        gate_path.size = 0;
        text_format(&gate_path, "%s/" GATE_NAME, folder->path, i);
        write_gate(&contents, folder->path, file, i);
        error = create(folder, &gate_path, &contents);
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

void copies_rename(const struct os_temporary *folder, const struct sources *sources,
                   struct text *log)
{
    for (const struct os_temporary *copy = folder->member; copy && copy->path && log->size > 0;
         copy = copy->member) {
        size_t index = strtoul(file_name_of(copy->path), NULL, 10);
        replace_all(log, copy->path, text_string(&sources->files[index].path));
    }
}
