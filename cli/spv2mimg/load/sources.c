#include "cli/spv2mimg/load/sources.h"

#include "cli/input/read_file.h"
#include "report/array.h"

/* Past this, the compiler is left to find the headers. */
enum { MAX_HEADERS = 10000 };

#define BLANKS " \t"

/* Text */

bool has_texture_call(const char *text)
{
    static const char *const starts[] = {
        "texture(",   "textureLod", "textureProj", "textureGrad", "textureOffset", "textureGather",
        "texelFetch", "imageLoad",  "imageStore",  "imageAtomic", ".Sample",       ".Gather"};
    for (const char *at = text; *at; at = skip_lexeme(at)) {
        if (!strchr("ti.", *at) || (*at != '.' && at > text && is_word_character(at[-1])))
            continue;
        const char *end = at + 1;
        while (is_word_character(*end))
            end++;
        if (end[strspn(end, BLANKS)] != '(')
            continue;
        for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
            size_t size = strcspn(starts[i], "(");
            if (strncmp(at, starts[i], size) == 0 && (!starts[i][size] || at + size == end))
                return true;
        }
    }
    return false;
}

/* What follows the word and its blanks, or NULL if it is not next. */
static const char *after_word(const char *at, const char *word)
{
    at = at ? at + strspn(at, BLANKS) : NULL;
    if (!at || !starts_with(at, word) || is_word_character(at[strlen(word)]))
        return NULL;
    return at + strlen(word) + strspn(at + strlen(word), BLANKS);
}

uint64_t hash_code(const struct sources *sources)
{
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < sources->count; i++) {
        char gap = '\n';
        for (const char *at = text_string(&sources->files[i].text), *end; *at; at = end) {
            end = skip_lexeme(at);
            if (isspace((unsigned char)*at) || (*at == '/' && end > at + 1))
                gap = *at == '\n' || gap == '\n' ? '\n' : ' ';
            else
                for (; at < end; at++, gap = '\0')
                    hash = hash_number(hash_number(hash, (uint8_t)gap), (uint8_t)*at);
        }
    }
    return hash;
}

static bool is_defined(const struct sources *sources, const char *define)
{
    size_t size = strcspn(define, "=");
    for (size_t i = 0; i < sources->count; i++) {
        for (const char *at = text_string(&sources->files[i].text); (at = strchr(at, '#'));) {
            const char *name = after_word(++at, "define");
            if (name && strncmp(name, define, size) == 0 && !is_word_character(name[size]))
                return true;
        }
    }
    return starts_with(define, "defined=") || starts_with(define, "GL_") ||
           starts_with(define, "__");
}

void find_switches(const struct sources *sources, struct words *defines, struct words *blocks)
{
    for (size_t i = 0; i < sources->count; i++) {
        bool in_condition = false, is_directive = false;
        for (const char *at = text_string(&sources->files[i].text), *end; *at; at = end) {
            for (end = skip_lexeme(at); is_word_character(*at) && is_word_character(*end);)
                end++;
            bool is_name = is_word_character(*at) && !isdigit((unsigned char)*at);
            const char *define =
                in_condition && is_name ? blocks_join(blocks, at, (size_t)(end - at), "=1") : NULL;
            if (define && !words_have(defines, define) && !is_defined(sources, define))
                words_add(defines, define);
            in_condition = *at != '\n' &&
                           (in_condition ||
                            (is_directive && (starts_with(at, "if") || starts_with(at, "elif"))));
            is_directive = *at == '#' || (is_directive && strchr(BLANKS, *at));
        }
    }
}

static bool parse_directive(const char *text, const char *hash, struct directive *directive)
{
    const char *end = after_word(after_word(hash + 1, "pragma"), "once");
    const char *name = after_word(hash + 1, "include");
    *directive = (struct directive){(size_t)(hash - text), .is_once = end, .header = NOT_FOUND};
    if (name && (*name == '"' || *name == '<')) {
        end = name + 1 + strcspn(name + 1, *name == '<' ? ">\n" : "\"\n");
        end = *end && *end != '\n' ? end + 1 : NULL;
        directive->name_start = (size_t)(name + 1 - text);
    }
    directive->end = end ? (size_t)(end - text) : 0;
    return end;
}

static bool find_directives(struct source_file *file)
{
    const char *text = text_string(&file->text);
    for (const char *at = text; *(at += strcspn(at, "#/\""));) {
        struct directive directive;
        if (*at != '#' || !parse_directive(text, at, &directive)) {
            at = skip_lexeme(at);
            continue;
        }
        if (!ARRAY_PUSH(file->directives, file->directive_count, file->directive_capacity,
                        directive))
            return false;
        file->is_once |= directive.is_once;
        at = text + directive.end;
    }
    return true;
}

/* Files */

struct scanner {
    struct sources *sources;
    const struct project *project;
    const struct shader_options *options;
    struct text name, path, real_path, cause;
    struct text untracked; /* the first such path that has the name */
    struct os_status status;
};

/* glslang garbles what is not ASCII, and would take a leading dash for an option. */
static bool is_plain_path(const char *path)
{
    for (const char *c = path; *c; c++)
        if (*c & 0x80)
            return false;
    return path[0] != '-';
}

static enum standing note_standing(struct scanner *s, const char *path)
{
    struct snapshot *history = s->project->history;
    enum standing standing = history ? snapshot_standing(history, path) : UNCHANGED;
    s->sources->is_changed |= standing == CHANGED || standing == NEW_FILE;
    return standing;
}

static bool is_file(struct scanner *s)
{
    return snapshot_find(past_of(s->project), text_string(&s->path), &s->real_path, &s->status) ==
               0 &&
           s->status.kind == OS_REGULAR;
}

static bool is_in_folder(struct scanner *s, const char *folder, size_t size)
{
    s->path.size = 0;
    if (!os_is_absolute(text_string(&s->name))) {
        text_bytes(&s->path, folder, size);
        text_char(&s->path, '/');
    }
    text_put(&s->path, text_string(&s->name));
    if (note_standing(s, text_string(&s->path)) != NEW_FILE || s->project->side == NEW_SIDE)
        return is_file(s);
    /* On the old side, it must not hide a header that was there. */
    if (s->untracked.size == 0)
        text_put(&s->untracked, text_string(&s->path));
    return false;
}

/* As glslang does: "x" is sought beside each file on the chain of includes, and then as <x> is. */
static bool find_header(struct scanner *s, size_t includer)
{
    s->untracked.size = 0;
    for (size_t at = includer; at != NOT_FOUND; at = s->sources->files[at].includer) {
        const char *path = text_string(&s->sources->files[at].path), *slash = strrchr(path, '/');
        if (is_in_folder(s, slash ? path : ".", slash ? (size_t)(slash - path) : 1))
            return true;
    }
    const struct words *folders = &s->options->include_folders;
    for (size_t i = 0; i < folders->count; i++)
        if (is_in_folder(s, folders->items[i], strlen(folders->items[i])))
            return true;
    const struct words *raw = &s->project->options->compiler_options;
    for (size_t i = 0; i < raw->count; i++)
        if (starts_with(raw->items[i], "-I") &&
            is_in_folder(s, raw->items[i] + strlen("-I"), strlen(raw->items[i]) - strlen("-I")))
            return true;
    s->path.size = 0;
    text_put(&s->path, text_string(&s->untracked));
    return s->path.size > 0 && is_file(s);
}

static size_t add_file(struct scanner *s, size_t includer, const char *path, struct os_file_id id,
                       struct text *text)
{
    struct sources *sources = s->sources;
    sources->failed |= !ARRAY_RESERVE(sources->files, sources->count, sources->capacity);
    if (sources->failed)
        return NOT_FOUND;
    size_t index = sources->count++;
    struct source_file *file = &sources->files[index];
    *file = (struct source_file){
        .text = *text, .id = id, .includer = includer, .is_open = true, .closes_cycle = NOT_FOUND};
    *text = (struct text){0};
    text_put(&file->path, path);
    sources->is_awkward |= tidy_text(&file->text) || is_utf16(&file->text) || !is_plain_path(path);
    sources->failed |= !find_directives(file) || file->path.failed || file->text.failed;
    sources->is_awkward |= file->is_once;
    return index;
}

/* Returns its index. */
static size_t include(struct scanner *s, size_t includer, struct directive directive)
{
    struct sources *sources = s->sources;
    const char *text = sources->files[includer].text.bytes;
    bool is_angled = text[directive.end - 1] == '>';
    sources->is_awkward |= is_angled;
    s->name.size = 0;
    for (size_t at = directive.name_start; at < directive.end - 1; at++)
        text_char(&s->name, (char)(text[at] == '\\' ? '/' : text[at]));
    if (!find_header(s, is_angled ? NOT_FOUND : includer))
        return NOT_FOUND;

    for (size_t i = 0; i < sources->count; i++) {
        struct source_file *known = &sources->files[i];
        if (!os_same_file(known->id, s->status.id))
            continue;
        if (known->is_open)
            known->closes_cycle = includer;
        sources->is_awkward |= known->is_open;
        return i;
    }
    struct text contents = {0};
    size_t index = NOT_FOUND;
    if (sources->count < MAX_HEADERS &&
        read_path(text_string(&s->real_path), true, &contents, &s->cause))
        index = add_file(s, includer, text_string(&s->path), s->status.id, &contents);
    sources->failed |= !TEXTS_FREE(&contents);
    return index;
}

/* Depth first, as a preprocessor goes. */
static void read_headers(struct scanner *s)
{
    struct sources *sources = s->sources;
    for (size_t at = 0; at != NOT_FOUND && !sources->failed;) {
        struct source_file *file = &sources->files[at];
        if (file->directives_done == file->directive_count) {
            file->is_open = false;
            at = file->includer;
            continue;
        }
        struct directive *directive = &file->directives[file->directives_done++];
        size_t known = sources->count;
        if (!directive->is_once)
            directive->header = include(s, at, *directive);
        at = directive->header == known ? known : at;
    }
}

void sources_read(struct sources *sources, const struct project *project,
                  const struct shader_options *options, const char *path, struct os_file_id id,
                  struct text *text)
{
    struct scanner s = {sources, project, .options = options};
    sources_free(sources);
    note_standing(&s, path);
    add_file(&s, NOT_FOUND, path, id, text);
    read_headers(&s);
    sources->is_awkward |= sources->is_changed && project->side == OLD_SIDE && sources->count > 0 &&
                           sources->files[0].directive_count > 0;
    sources->failed |= !TEXTS_FREE(&s.name, &s.path, &s.real_path, &s.cause, &s.untracked);
}

void sources_free(struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        TEXTS_FREE(&sources->files[i].path, &sources->files[i].text, &sources->files[i].alias);
        free(sources->files[i].directives);
    }
    free(sources->files);
    *sources = (struct sources){0};
}
