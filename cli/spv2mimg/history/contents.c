#include "cli/spv2mimg/history/contents.h"

#include "cli/spv2mimg/history/git.h"
#include "cli/spv2mimg/inputs/shader_name.h"

/* Comes before each file of a batch, whose stated size would be that before the filters. */
#define MARK "~spv2mimg~"

/* Takes over the lines. Returns whether there was one, and git has answered. */
static bool ask(const char *store, const char *const *words, struct text *lines,
                struct text *answer)
{
    struct text ignored = {0};
    bool answered =
        lines->size > 0 && !lines->failed && git_answer(store, words, lines, answer, &ignored);
    TEXTS_FREE(lines, &ignored);
    return answered;
}

static bool fits_a_line(const char *path)
{
    return !strpbrk(path, "\"\r\n") && !strchr(" \t", path[0]);
}

void contents_drop_unchanged(struct changed_files *files, size_t first)
{
    struct text lines = {0}, answer = {0};
    for (size_t i = first; i < files->count; i++) {
        struct changed_file *file = &files->items[i];
        file->may_be_unchanged &= fits_a_line(file->path);
        if (file->may_be_unchanged)
            text_format(&lines, "%s\n", file->path);
    }
    if (first < files->count &&
        ask(files->items[first].store, WORDS("hash-object", "--stdin-paths"), &lines, &answer)) {
        char *hashes = answer.bytes;
        size_t kept = first;
        for (size_t i = first; i < files->count; i++) {
            const struct changed_file *file = &files->items[i];
            if (!file->may_be_unchanged || strcmp(cut_field(&hashes, "\n"), file->object) != 0)
                files->items[kept++] = *file;
        }
        files->count = kept;
    }
    text_free(&answer);
}

static bool is_read_ahead(const struct changed_file *file)
{
    return file->state == WAS_FILE && fits_a_line(file->path) &&
           (looks_like_source(file->path) || parse_shader_name(file->path).language);
}

/* Or else the end. */
static char *find_mark(char *at, char *end)
{
    while ((at = memchr(at, MARK[0], (size_t)(end - at))) && !starts_with(at, MARK "\n"))
        at++;
    return at ? at : end;
}

/* Each answer is the mark and the contents, with a line end after both. */
void contents_read_ahead(struct changed_files *files, size_t first)
{
    struct text lines = {0}, answer = {0};
    for (size_t i = first; i < files->count; i++)
        if (is_read_ahead(&files->items[i]))
            text_format(&lines, "%s %s\n", files->items[i].object, files->items[i].path);
    bool is_whole = first < files->count &&
                    ask(files->items[first].store,
                        WORDS("cat-file", "--filters", ("--batch=" MARK)), &lines, &answer);
    char *at = blocks_add(&files->blocks, answer.bytes), *end = at ? at + answer.size : NULL;
    for (size_t i = first; is_whole && i < files->count; i++) {
        if (!is_read_ahead(&files->items[i]) || !(is_whole = at && starts_with(at, MARK "\n")))
            continue;
        char *start = at + strlen(MARK "\n");
        at = find_mark(start, end);
        files->items[i].contents =
            (struct text){start, .size = (size_t)(at - start) - (at > start)};
    }
    /* An object is missing, or a file holds the mark. Each is then fetched by itself. */
    for (size_t i = first; (!is_whole || at != end) && i < files->count; i++)
        files->items[i].contents = (struct text){0};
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
        copied = git_to_file(file->store, words, NULL, &file->copy, cause);
    }
    os_temporary_close(&file->copy);
    text_free(&path);
    return copied;
}
