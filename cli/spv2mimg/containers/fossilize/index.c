/* The first pass over an archive, from start to end. It unpacks pipelines, and no module. */
#include "cli/spv2mimg/containers/fossilize/index.h"

#include "cli/spv2mimg/containers/fossilize/entry.h"
#include "cli/spv2mimg/message.h"
#include "report/array.h"

#include <inttypes.h>

enum { ARCHIVE_HEADER_SIZE = 16, OLDEST_VERSION = 5, NEWEST_VERSION = 6 };

static bool add_mention(struct archive *archive, struct mention mention)
{
    return ARRAY_PUSH(archive->mentions, archive->count, archive->capacity, mention) ||
           fail(&archive->cause, NO_MEMORY);
}

/* Pipelines */

static bool add_values(struct archive *archive, const cJSON *map)
{
    const struct text *data = &archive->data;
    for (const cJSON *item = map ? map->child : NULL; item; item = item->next) {
        uint32_t id, offset, size;
        if (!json_number(item, "constantID", &id) || !json_number(item, "offset", &offset) ||
            !json_number(item, "size", &size) || (uint64_t)offset + size > data->size)
            return false;
        struct spec_value value = {id, 0};
        for (unsigned i = 0; i < size && i < sizeof value.bits; i++)
            value.bits |= (uint64_t)(uint8_t)data->bytes[offset + i] << 8 * i;
        if (size > 0)
            text_bytes(&archive->settings, &value, sizeof value);
    }
    return true;
}

/* Takes back the settings from `start` on if they were seen lately. Returns where they are. */
static size_t share_settings(struct archive *archive, size_t start)
{
    struct text *all = &archive->settings;
    uint64_t hash = HASH_START;
    for (size_t i = start; i < all->size; i++)
        hash = hash_number(hash, (uint8_t)all->bytes[i]);
    size_t *recent = &archive->recent[(hash >> 32) % RECENT_SETTINGS];
    if (*recent && memcmp(all->bytes + *recent, all->bytes + start, all->size - start) == 0)
        all->size = start;
    else
        *recent = start;
    return *recent;
}

static bool add_stage(struct archive *archive, uint64_t pipeline, const cJSON *stage)
{
    const cJSON *info = cJSON_GetObjectItemCaseSensitive(stage, "specializationInfo");
    const cJSON *map = cJSON_GetObjectItemCaseSensitive(info, "mapEntries");
    const char *module = json_string(stage, "module"), *name = json_string(stage, "name");
    struct text *settings = &archive->settings;
    struct settings_header header = {0};
    size_t start = settings->size;
    if (!name || !json_number(stage, "stage", &header.stage))
        return fail(&archive->cause, "it is damaged: a stage lacks its kind or its entry point");
    text_bytes(settings, &header, sizeof header);
    if (map && map->child &&
        !(json_base64(info, "data", &archive->data) && add_values(archive, map)))
        return fail(&archive->cause,
                    archive->data.failed
                        ? NO_MEMORY
                        : "it is damaged: a specialization value is not in its data");
    size_t values = settings->size - start - sizeof header;
    text_bytes(settings, name, strlen(name) + 1);
    if (settings->failed)
        return fail(&archive->cause, NO_MEMORY);
    header.value_count = (uint32_t)(values / sizeof(struct spec_value));
    memcpy(settings->bytes + start, &header, sizeof header);
    return add_mention(archive, (struct mention){module ? strtoull(module, NULL, 16) : 0,
                                                 {pipeline},
                                                 share_settings(archive, start)});
}

static bool add_pipeline(struct archive *archive, const struct entry *entry)
{
    static const char *const kinds[] = {[TAG_GRAPHICS] = "graphicsPipelines",
                                        [TAG_COMPUTE] = "computePipelines",
                                        [TAG_RAY_TRACING] = "raytracingPipelines"};
    static const char key[] = "\"stages\":";
    if (!entry_unpack(archive->file, entry, &archive->bytes, &archive->cause))
        return false;
    /* Nine tenths of a graphics pipeline are other state, and parsing it takes longer than all
     * the rest. No string can hold the key, since its quotes would be escaped. */
    const char *shortcut = strstr(archive->bytes.bytes, key);
    cJSON *root =
        json_parse(shortcut ? shortcut + strlen(key) : archive->bytes.bytes, &archive->cause);
    const cJSON *subject = json_subject(root, kinds[entry->tag]);
    const cJSON *stages = shortcut ? root : cJSON_GetObjectItemCaseSensitive(subject, "stages");
    uint64_t pipeline = hash_number(entry->hash, entry->tag);

    bool added = subject || cJSON_IsArray(stages) ||
                 (root && fail(&archive->cause, "it is damaged: it holds no pipeline"));
    if (added && entry->tag == TAG_COMPUTE)
        added = add_stage(archive, pipeline, cJSON_GetObjectItemCaseSensitive(subject, "stage"));
    for (const cJSON *stage = stages ? stages->child : NULL; added && stage; stage = stage->next)
        added = add_stage(archive, pipeline, stage);
    cJSON_Delete(root);
    return added;
}

/* Entries */

static void add_entry(struct archive *archive, const struct entry *entry, struct members *found)
{
    size_t count = archive->count;
    archive->cause.size = 0;
    if (entry->tag == TAG_MODULE)
        found->failed |=
            !add_mention(archive, (struct mention){entry->hash, {entry->offset}, IS_ENTRY});
    if ((entry->tag != TAG_GRAPHICS && entry->tag != TAG_COMPUTE &&
         entry->tag != TAG_RAY_TRACING) ||
        add_pipeline(archive, entry))
        return;
    archive->count = count;
    struct member *member = members_add(found, MEMBER_ARCHIVED, entry->offset);
    if (member) {
        text_format(&member->name, "byte %" PRIu64, entry->offset);
        text_format(&member->message, "the entry of pipeline %016" PRIx64 ": %s", entry->hash,
                    cause_of(&archive->cause));
    }
}

/* An entry that runs past the end was being written when the game ended, unless others follow. */
static uint64_t pass_damage(struct window *file, uint64_t at, bool is_cut, struct members *found)
{
    uint64_t next = entry_find_after(file, at);
    bool is_last = is_cut && next == file->size;
    struct member *member = members_add(found, is_last ? MEMBER_NOTE : MEMBER_ARCHIVED, at);
    if (member && is_last) {
        text_format(&member->message,
                    "the last entry, at byte %" PRIu64 ", is cut short and left out", at);
    } else if (member) {
        text_format(&member->name, "byte %" PRIu64, at);
        text_format(&member->message, "the archive is damaged: %" PRIu64 " bytes are no entry",
                    next - at);
    }
    return next;
}

void archive_index(struct archive *archive, uint64_t *at, uint64_t end, struct members *found)
{
    struct window *file = archive->file;
    if (*at == 0)
        *at = ARCHIVE_HEADER_SIZE;
    while (*at < end && !file->error) {
        struct entry entry;
        bool has_header = entry_read(file, *at, &entry);
        if (has_header && entry.end <= file->size) {
            add_entry(archive, &entry, found);
            *at = entry.end;
        } else if (!file->error) {
            *at = pass_damage(file, *at, has_header || file->size - *at < ENTRY_HEADER_SIZE, found);
        }
    }
}

struct archive *archive_open(struct window *file, struct members *found)
{
    const uint8_t *header = window_at(file, 0, ARCHIVE_HEADER_SIZE);
    unsigned version = header ? header[ARCHIVE_HEADER_SIZE - 1] : 0;
    if (version < OLDEST_VERSION || version > NEWEST_VERSION) {
        struct member *member = members_add(found, MEMBER_MODULE, 0);
        if (member && header)
            text_format(&member->message,
                        "a Fossilize archive of version %u; only %d and %d are read", version,
                        OLDEST_VERSION, NEWEST_VERSION);
        else if (member)
            text_put(&member->message, "a Fossilize archive that is cut short in its header");
        return NULL;
    }
    struct archive *archive = calloc(1, sizeof *archive);
    found->failed |= !archive;
    if (archive) {
        archive->file = file;
        text_char(&archive->settings, 0); /* so that none is at IS_ENTRY */
    }
    return archive;
}

void archive_close(struct archive *archive)
{
    if (!archive)
        return;
    free(archive->mentions);
    TEXTS_FREE(&archive->settings, &archive->bytes, &archive->data, &archive->cause);
    free(archive);
}
