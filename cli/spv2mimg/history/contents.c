#include "cli/spv2mimg/history/contents.h"

#include "cli/input/read_file.h"
#include "cli/spv2mimg/history/git.h"
#include "cli/spv2mimg/inputs/shader_name.h"
#include "cli/spv2mimg/load/tool.h"

#include <stdlib.h>

/* Gives git a line for each wanted entry. Returns whether there was one, and git has answered. */
static bool ask(const struct changed_files *files, size_t first, const char *const *words,
                const char *(*line_for)(const struct changed_file *), struct text *answer)
{
    struct text lines = {0}, ignored = {0};
    for (size_t i = first; i < files->count; i++)
        if (line_for(&files->items[i]))
            text_format(&lines, "%s\n", line_for(&files->items[i]));
    bool answered = lines.size > 0 && !lines.failed &&
                    git_answer(files->items[first].repository, words, &lines, answer, &ignored);
    TEXTS_FREE(&lines, &ignored);
    return answered;
}

static const char *path_to_hash(const struct changed_file *file)
{
    return file->may_be_unchanged && !strpbrk(file->path, "\"\r\n") ? file->path : NULL;
}

void contents_drop_unchanged(struct changed_files *files, size_t first)
{
    struct text answer = {0};
    if (ask(files, first, WORDS("hash-object", "--stdin-paths"), path_to_hash, &answer)) {
        const char *hash = text_string(&answer);
        size_t kept = first;
        for (size_t i = first; i < files->count; i++) {
            const struct changed_file *file = &files->items[i];
            bool is_hashed = path_to_hash(file);
            if (!is_hashed || !starts_with(hash, file->object))
                files->items[kept++] = *file;
            hash += is_hashed ? strcspn(hash, "\n") : 0;
            hash += is_hashed && *hash;
        }
        files->count = kept;
    }
    text_free(&answer);
}

static const char *object_to_read(const struct changed_file *file)
{
    bool is_shader = looks_like_source(file->path) || parse_shader_name(file->path).language;
    return file->state == WAS_FILE && is_shader ? file->object : NULL;
}

/* A batch has not been through the filters, which Git LFS and encrypted files need. */
static bool needs_no_filter(const struct text *contents)
{
    return is_text(contents) ? !starts_with(contents->bytes, LFS_POINTER)
                             : starts_with(contents->bytes, "\x03\x02\x23\x07");
}

/* Each answer is "OBJECT blob SIZE", the contents, and a line end after both. */
void contents_read_ahead(struct changed_files *files, size_t first)
{
    struct text answer = {0};
    if (!ask(files, first, WORDS("cat-file", "--batch"), object_to_read, &answer) ||
        !text_string(&answer)[0]) {
        text_free(&answer);
        return;
    }
    char *start = blocks_add(&files->blocks, answer.bytes);
    for (size_t i = first, at = 0; start && i < files->count && at < answer.size; i++) {
        struct changed_file *file = &files->items[i];
        if (!object_to_read(file))
            continue;
        const char *kind = start + at + strcspn(start + at, " ");
        uint32_t size;
        const char *bytes =
            starts_with(kind, " blob ") ? read_decimal(kind + strlen(" blob "), '\n', &size) : NULL;
        if (!bytes || size > answer.size - (size_t)(bytes - start))
            break;
        struct text contents = {start + (bytes - start), .size = size};
        if (needs_no_filter(&contents))
            file->contents = contents;
        at = (size_t)(bytes - start) + size + 1;
    }
}

bool contents_copy(struct changed_file *file, struct text *cause)
{
    struct text path = {0};
    bool copied;
    if (file->contents.bytes) {
        int error = os_temporary_create(&file->copy, "");
        error = error ? error : os_write(file->copy.fd, file->contents.bytes, file->contents.size);
        copied = check_temporary(error, cause);
    } else {
        text_format(&path, "--path=%s", file->path);
        const char *const *words =
            file->state == WAS_LINK
                ? WORDS("cat-file", "blob", file->object)
                : WORDS("cat-file", "--filters", text_string(&path), file->object);
        copied = git_to_file(file->repository, words, NULL, &file->copy, cause);
    }
    os_temporary_close(&file->copy);
    text_free(&path);
    return copied;
}
