#include "cli/spv2mimg/coverage.h"

#include "cli/input/read_file.h"
#include "cli/spv2mimg/inputs/filters.h"
#include "cli/spv2mimg/inputs/shader_name.h"
#include "cli/spv2mimg/load/sources.h"
#include "report/array.h"

enum { MOST_NAMED = 5 };

struct finding {
    struct text path;
    enum finding_kind kind;
    const struct argument *argument;
};

/* Files read */

static void sort_read(struct coverage *c)
{
    array_sort(c->read, c->read_count, sizeof *c->read, os_order_files);
    size_t kept = 0;
    for (size_t i = 0; i < c->read_count; i++)
        if (kept == 0 || !os_same_file(c->read[kept - 1], c->read[i]))
            c->read[kept++] = c->read[i];
    c->read_count = c->sorted_count = kept;
}

void coverage_add_read(struct coverage *c, struct os_file_id id)
{
    enum { FEW = 1024 };
    if (c->read_count > 2 * c->sorted_count + FEW)
        sort_read(c);
    c->failed |= !ARRAY_PUSH(c->read, c->read_count, c->read_capacity, id);
}

void coverage_add_path(struct coverage *c, const char *path)
{
    struct os_status status;
    if ((is_standard_stream(path) ? os_status_of(OS_STDIN, &status) : os_status(path, &status)) ==
        0)
        coverage_add_read(c, status.id);
}

bool coverage_has_read(struct coverage *c, const char *path)
{
    struct os_status status;
    if (c->sorted_count < c->read_count)
        sort_read(c);
    return path && c->read_count > 0 && os_status(path, &status) == 0 &&
           bsearch(&status.id, c->read, c->read_count, sizeof *c->read, os_order_files);
}

/* Findings */

void coverage_add(struct coverage *c, enum finding_kind kind, const char *path,
                  const struct argument *argument)
{
    struct finding *last = c->count ? &c->findings[c->count - 1] : NULL;
    if (last && last->kind == kind && strcmp(text_string(&last->path), path) == 0)
        return;
    struct finding finding = {.kind = kind, .argument = argument};
    add_packed(&finding.path, path);
    if (finding.path.failed || !ARRAY_PUSH(c->findings, c->count, c->capacity, finding)) {
        text_free(&finding.path);
        c->failed = true;
    }
}

void coverage_merge(struct coverage *into, struct coverage *from)
{
    for (size_t i = 0; i < from->read_count; i++)
        coverage_add_read(into, from->read[i]);
    for (size_t i = 0; i < from->count; i++) {
        struct finding *f = &from->findings[i];
        coverage_add(into, f->kind, text_string(&f->path), f->argument);
    }
    into->failed |= from->failed;
    coverage_free(from);
}

void coverage_free(struct coverage *c)
{
    for (size_t i = 0; i < c->count; i++)
        text_free(&c->findings[i].path);
    free(c->findings);
    free(c->read);
    *c = (struct coverage){0};
}

/* Notes */

struct neighbours {
    struct coverage *coverage;
    const struct project *project;
    const struct argument *argument;
    struct text path;
    size_t folder_size;
};

static void add_neighbour(void *context, const char *name, enum os_kind kind)
{
    struct neighbours *n = context;
    n->path.size = n->folder_size;
    text_format(&n->path, "%s.spv", name);
    if (kind == OS_FOLDER || name[0] == '.' || !looks_like_source(name) ||
        coverage_has_read(n->coverage, text_string(&n->path)))
        return;
    n->path.size = n->folder_size;
    text_put(&n->path, name);
    struct found_path found = {n->argument, text_string(&n->path), 0};
    if (!is_excluded(n->project, found))
        coverage_add(n->coverage, LEFT_OUT, found.path, n->argument);
}

/* A new shader most often comes to a folder that has some. */
static void add_neighbours(struct coverage *c, const struct project *project)
{
    struct neighbours n = {c, .project = project};
    struct coverage folders = {0};
    for (size_t i = 0; i < project->count; i++) {
        const char *path = (n.argument = &project->arguments[i])->path;
        size_t size = (size_t)(file_name_of(path) - path);
        if (!n.argument->is_listed ||
            (i > 0 && n.folder_size == size && n.path.size >= size &&
             strncmp(text_string(&n.path), path, size) == 0) ||
            os_is_folder(path))
            continue;
        n.path.size = 0;
        text_bytes(&n.path, path, n.folder_size = size);
        const char *folder = size ? text_string(&n.path) : ".";
        if (coverage_has_read(&folders, folder))
            continue;
        coverage_add_path(&folders, folder);
        os_list_folder(folder, add_neighbour, &n);
    }
    c->failed |= n.path.failed || folders.failed;
    text_free(&n.path);
    coverage_free(&folders);
}

/* What a file includes is a header, even if that file is left out itself. */
static void read_headers_of_left_out(struct coverage *c, const struct project *project)
{
    struct coverage headers = {0};
    struct shader_options chosen = {0};
    struct sources sources = {0};
    struct text text = {0}, ignored = {0};
    for (size_t at = 0; at < c->count; at++) {
        struct finding *f = &c->findings[at];
        const char *path = text_string(&f->path);
        struct os_status status;
        if (f->kind != LEFT_OUT || coverage_has_read(c, path) || os_status(path, &status) != 0 ||
            status.kind != OS_REGULAR || !read_path(path, true, &text, &ignored))
            continue;
        c->failed |= !project_choose(project, f->argument, 0, &chosen);
        sources_read(&sources, project, &chosen, path, status.id, &text);
        for (size_t i = 1; i < sources.count; i++)
            coverage_add_read(&headers, sources.files[i].id);
    }
    coverage_merge(c, &headers);
    shader_options_free(&chosen);
    sources_free(&sources);
    TEXTS_FREE(&text, &ignored);
}

static int order_findings(const void *first, const void *second)
{
    const struct finding *a = first, *b = second;
    int order = strcmp(a->path.bytes, b->path.bytes);
    return order ? order : THREE_WAY(a->kind, b->kind);
}

static void write_note(struct coverage *c, enum finding_kind kind, struct text *notes)
{
    static const struct {
        const char *what, *advice;
    } wordings[FINDING_KIND_COUNT] = {
        [SWITCHED_OFF] = {"has texture calls in its text, but none in any permutation",
                          "add the -D that they need, or --exclude it"},
        [LEFT_OUT] = {"looks like a shader, but was left out",
                      "list it with its -S (Slang needs --compiler), or --exclude it"},
        [UNCHECKED_MODULE] = {"may be stale, since the source beside it does not compile here",
                              "give the source's -I and -D, or --exclude the source"},
        [UNCERTAIN_MODULE] =
            {"may be stale, since the source beside it has another cost",
             "rebuild it, give the -D that it was built with, or --exclude the source"},
    };
    size_t count = 0;
    for (size_t at = 0; at < c->count; at++) {
        struct finding *f = &c->findings[at];
        if (f->kind != kind || (at > 0 && strcmp(f[-1].path.bytes, f->path.bytes) == 0) ||
            (kind == LEFT_OUT && coverage_has_read(c, f->path.bytes)) || ++count > MOST_NAMED)
            continue;
        text_put(notes, count > 1 ? ", " : "");
        text_plain(notes, f->path.bytes);
    }
    if (count > MOST_NAMED)
        text_format(notes, " and %zu more", count - MOST_NAMED);
    if (count > 0)
        text_format(notes, "%s %s: %s\n", count > 1 ? ": each" : "", wordings[kind].what,
                    wordings[kind].advice);
}

void coverage_write_notes(struct coverage *c, const struct project *project, struct text *notes)
{
    if (options_tally(project->options))
        add_neighbours(c, project);
    read_headers_of_left_out(c, project);
    notes->failed |= c->failed;
    if (c->failed || !c->findings)
        return;
    array_sort(c->findings, c->count, sizeof *c->findings, order_findings);
    for (enum finding_kind kind = SWITCHED_OFF; kind < FINDING_KIND_COUNT; kind++)
        write_note(c, kind, notes);
}
