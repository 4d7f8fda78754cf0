/* The tally as a container. tally_report.c fills it from a module, baseline_read.c from a file. */
#include "report/compare/tally.h"

#include "report/array.h"

/* An entry forgets the sites after these, so that memory follows the number of keys. */
enum { MOST_SITES = 256 };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Runs of digits sort as numbers: binding 2 comes before 10. */
static int order_naturally(const char *a, const char *b)
{
    for (; *a == *b && *a; a++)
        b++;
    size_t digits = 0;
    while (is_digit(a[digits]) && is_digit(b[digits]))
        digits++;
    int order = is_digit(a[digits]) - is_digit(b[digits]);
    return order ? order : THREE_WAY(*a, *b);
}

int order_slots(const struct entry *a, const struct entry *b)
{
    int order = order_targets(a->target, b->target);
    order = order ? order : THREE_WAY(a->class == WARNING, b->class == WARNING);
    return order ? order : order_naturally(a->slot, b->slot);
}

int order_keys(const struct entry *a, const struct entry *b)
{
    int order = order_slots(a, b);
    order = order ? order : THREE_WAY(a->class, b->class);
    order = order ? order : strcmp(a->variant, b->variant);
    order = order ? order : THREE_WAY(a->address_dwords, b->address_dwords);
    order = order ? order : THREE_WAY(a->data_dwords, b->data_dwords);
    order = order ? order : THREE_WAY(a->waterfall, b->waterfall);
    order = order ? order : THREE_WAY(a->nonuniform_missing, b->nonuniform_missing);
    return order ? order : THREE_WAY(amount_inner_loops(a->weight), amount_inner_loops(b->weight));
}

static int order_entries(const void *left, const void *right)
{
    const struct entry *a = *(struct entry *const *)left, *b = *(struct entry *const *)right;
    int order = order_keys(a, b);
    return order ? order : THREE_WAY(a->order, b->order);
}

static void move_sites(struct entry *into, struct entry *from)
{
    if (!from->sites || into->site_count >= MOST_SITES)
        return;
    if (into->sites)
        into->last_site->next = from->sites;
    else
        into->sites = from->sites;
    into->last_site = from->last_site;
    into->site_count += from->site_count;
    from->sites = NULL;
}

static void free_entry(struct entry *entry)
{
    for (struct instance_site *site = entry->sites, *next; site; site = next) {
        next = site->next;
        free(site);
    }
    free(entry);
}

void result_sort(struct result *result)
{
    array_sort(result->entries, result->count, sizeof *result->entries, order_entries);
    size_t kept = 0;
    for (size_t i = 0; i < result->count; i++) {
        struct entry *entry = result->entries[i], *last = kept ? result->entries[kept - 1] : NULL;
        if (!last || order_keys(last, entry) != 0) {
            result->entries[kept++] = entry;
            continue;
        }
        amount_add(&last->weight, entry->weight, 1);
        move_sites(last, entry);
        free_entry(entry);
    }
    result->count = kept;
}

/* One block holds the entry and its strings. */
static struct entry *copy_entry(const struct entry *entry)
{
    size_t size = strlen(entry->slot) + strlen(entry->variant) + strlen(entry->label) +
                  strlen(entry->assumptions) + 4;
    struct entry *copy = malloc(sizeof *entry + size);
    if (!copy)
        return NULL;
    char *strings = (char *)(copy + 1);
    *copy = *entry;
    copy->slot = pack_string(&strings, entry->slot);
    copy->variant = pack_string(&strings, entry->variant);
    copy->label = pack_string(&strings, entry->label);
    copy->assumptions = pack_string(&strings, entry->assumptions);
    copy->last_site = entry->sites;
    copy->site_count = entry->sites != NULL;
    return copy;
}

static void append_entry(struct tally *tally, struct result *result, const struct entry *entry)
{
    struct entry *copy = copy_entry(entry);
    if (!copy || !ARRAY_PUSH(result->entries, result->count, result->capacity, copy)) {
        free(copy);
        tally->failed = true;
        free(entry->sites);
    }
}

/* What is in several unknown loops is kept apart, or more could move there unnoticed. */
void tally_add_entry(struct tally *tally, struct result *result, const struct entry *entry)
{
    struct entry part = *entry;
    if (entry->weight.known > 0 && amount_inner_loops(entry->weight)) {
        struct entry outside = *entry;
        outside.weight = (struct amount){.known = entry->weight.known};
        outside.sites = NULL;
        append_entry(tally, result, &outside);
        part.weight = (struct amount){0, entry->weight.open, entry->weight.nesting};
    }
    append_entry(tally, result, &part);
}

static void free_result(struct result *result)
{
    for (size_t i = 0; i < result->count; i++)
        free_entry(result->entries[i]);
    free(result->entries);
    free(result->paths);
    early_outs_free(&result->early_outs);
    free(result->fingerprints.items);
    free(result);
}

static void free_shader(struct shader *shader)
{
    if (shader->owns_result && shader->result)
        free_result(shader->result);
    free(shader->name);
    free(shader->path);
    free(shader->permutation);
    free(shader->error);
    free(shader->rename);
}

/* Takes the shader over, also when it fails. */
static struct shader *append_shader(struct tally *tally, struct shader *shader)
{
    if (shader->name && shader->result &&
        ARRAY_PUSH(tally->shaders, tally->count, tally->capacity, *shader))
        return &tally->shaders[tally->count - 1];
    tally->failed = true;
    free_shader(shader);
    return NULL;
}

struct shader *tally_add_shader(struct tally *tally, const char *name, struct result *result)
{
    struct shader shader = {.name = strdup(name), .result = result, .owns_result = !result};
    if (!result && (shader.result = malloc(sizeof *shader.result)))
        *shader.result = (struct result){.weight = 1};
    return append_shader(tally, &shader);
}

char *tally_copy_string(struct tally *tally, const char *string)
{
    char *copy = string ? strdup(string) : NULL;
    tally->failed |= string && !copy;
    return copy;
}

void tally_copy_shader(struct tally *tally, const struct shader *shader)
{
    struct shader *copy = tally_add_shader(tally, shader->name, shader->result);
    if (!copy)
        return;
    copy->path = tally_copy_string(tally, shader->path);
    copy->permutation = tally_copy_string(tally, shader->permutation);
    copy->error = tally_copy_string(tally, shader->error);
    copy->lacks_tool = shader->lacks_tool;
    copy->ordinal = shader->ordinal;
    copy->file_hash = shader->file_hash;
}

struct paths *tally_add_paths(struct tally *tally, struct result *result, size_t target_count)
{
    if (!result->paths)
        result->paths = calloc(target_count, sizeof *result->paths);
    tally->failed |= !result->paths;
    return result->paths;
}

void tally_merge(struct tally *into, struct tally *from)
{
    into->failed |= from->failed;
    for (size_t i = 0; i < from->count; i++)
        append_shader(into, &from->shaders[i]);
    from->count = 0;
    tally_free(from);
}

static int order_shaders(const void *left, const void *right)
{
    const struct shader *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : THREE_WAY(a->ordinal, b->ordinal);
}

void tally_sort(struct tally *tally)
{
    array_sort(tally->shaders, tally->count, sizeof *tally->shaders, order_shaders);
    size_t kept = 0;
    for (size_t i = 0; i < tally->count; i++) {
        if (kept > 0 && strcmp(tally->shaders[kept - 1].name, tally->shaders[i].name) == 0)
            free_shader(&tally->shaders[i]);
        else
            tally->shaders[kept++] = tally->shaders[i];
    }
    tally->count = kept;
}

static int order_name(const void *name, const void *shader)
{
    return strcmp(name, ((const struct shader *)shader)->name);
}

const struct shader *tally_find(const struct tally *tally, const char *name)
{
    if (tally->count == 0)
        return NULL;
    return bsearch(name, tally->shaders, tally->count, sizeof *tally->shaders, order_name);
}

size_t name_stem(const char *name)
{
    size_t size = strlen(name);
    const char *last = file_name_of(name), *options = strstr(last, "[-");
    const char *bracket = options ? options : strrchr(last, '[');
    return bracket && name[size - 1] == ']' ? (size_t)(bracket - name) : size;
}

bool same_stem(const char *a, const char *b)
{
    size_t size = name_stem(a);
    return size == name_stem(b) && strncmp(a, b, size) == 0;
}

void tally_free(struct tally *tally)
{
    for (size_t i = 0; i < tally->count; i++)
        free_shader(&tally->shaders[i]);
    free(tally->shaders);
    *tally = (struct tally){0};
}

const char *entry_warning(const struct entry *entry)
{
    if (entry->class == WARNING)
        return entry->variant;
    return entry->nonuniform_missing ? NONUNIFORM_MISSING : NULL;
}

const char *class_name(enum entry_class class)
{
    static const char *const names[] = {[COUNTED] = "counted",
                                        [REFUSED] = "refused",
                                        [QUERY] = "query",
                                        [UNUSED] = "unused",
                                        [WARNING] = "warning"};
    return names[class];
}

void entry_write(struct text *out, const struct entry *entry)
{
    text_char(out, 'x');
    amount_write(out, entry->weight);
    text_char(out, ' ');
    if (entry->class != COUNTED)
        text_format(out, "%s ", class_name(entry->class));
    if (entry->nonuniform_missing)
        text_put(out, NONUNIFORM_MISSING " ");
    text_plain(out, entry->variant);
    if (entry->address_dwords)
        text_format(out, " address=%u data=%u", entry->address_dwords, entry->data_dwords);
    if (entry->waterfall)
        text_put(out, " waterfall");
}
