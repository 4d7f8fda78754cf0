#include "cli/spv2mimg/containers/fossilize/entry.h"

#include "cli/spv2mimg/containers/archive.h"
#include "cli/spv2mimg/containers/outline.h"
#include "cli/spv2mimg/message.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

enum { TAG_DIGITS = 24, HASH_DIGITS = 16 };
enum { STORED_RAW = 1, STORED_DEFLATED = 2 };
/* zlib's fast loop runs only while this much room is left. */
enum { SPARE_ROOM = 258 };
/* Parsed, it can take 40 times its size. */
enum { MAX_JSON_SIZE = 8 << 20 };

static uint64_t hex_number(const uint8_t *digits)
{
    char copy[HASH_DIGITS + 1] = "";
    return strtoull(memcpy(copy, digits, HASH_DIGITS), NULL, 16);
}

bool entry_read(struct window *file, uint64_t offset, struct entry *entry)
{
    const uint8_t *header = window_at(file, offset, ENTRY_HEADER_SIZE);
    for (size_t i = 0; i < TAG_DIGITS + HASH_DIGITS; i++)
        if (!header || !isxdigit(header[i]))
            return false;
    const uint8_t *words = header + TAG_DIGITS + HASH_DIGITS;
    *entry = (struct entry){
        .offset = offset,
        .end = offset + ENTRY_HEADER_SIZE + little_endian_word(words),
        .tag = hex_number(header + TAG_DIGITS - HASH_DIGITS),
        .hash = hex_number(header + TAG_DIGITS),
        .stored_size = little_endian_word(words),
        .format = little_endian_word(words + 4),
        .checksum = little_endian_word(words + 8),
        .size = little_endian_word(words + 12),
    };
    return true;
}

uint64_t entry_find_after(struct window *file, uint64_t offset)
{
    static const char tag_start[TAG_DIGITS] = "00000000000000000000000";
    struct entry entry;
    do
        offset = window_find(file, offset + 1, file->size, tag_start);
    while (offset < file->size &&
           !(entry_read(file, offset, &entry) &&
             (entry.format == STORED_RAW || entry.format == STORED_DEFLATED)));
    return offset;
}

static bool refuse_size(struct text *cause, uint32_t size)
{
    return fail(cause, "it would unpack to %u bytes, past the limit of %zu MiB", size,
                SPV2MIMG_MAX_MODULE_SIZE >> 20);
}

/* Returns Z_OK only for bytes of the stated size. */
static int unpack(const struct entry *entry, const uint8_t *stored, uint8_t *room)
{
    if (entry->format == STORED_RAW) {
        if (entry->stored_size != entry->size)
            return Z_DATA_ERROR;
        memcpy(room, stored, entry->size);
        return Z_OK;
    }
    z_stream stream = {.next_in = stored,
                       .avail_in = entry->stored_size,
                       .next_out = room,
                       .avail_out = entry->size + SPARE_ROOM};
    int status = inflateInit(&stream);
    if (status != Z_OK)
        return status;
    inflateValidate(&stream, entry->checksum == 0); /* one checksum is enough */
    status = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (status == Z_STREAM_END)
        return stream.total_out == entry->size ? Z_OK : Z_DATA_ERROR;
    return status;
}

bool entry_unpack(struct window *file, const struct entry *entry, struct text *bytes,
                  struct text *cause)
{
    if (entry->size > SPV2MIMG_MAX_MODULE_SIZE || entry->stored_size > SPV2MIMG_MAX_MODULE_SIZE)
        return refuse_size(cause,
                           entry->size > entry->stored_size ? entry->size : entry->stored_size);
    if (entry->format != STORED_RAW && entry->format != STORED_DEFLATED)
        return fail(cause, "it is packed in the unknown format %u", entry->format);
    bytes->size = 0;
    char *room = text_room(bytes, (size_t)entry->size + SPARE_ROOM);
    const uint8_t *stored = window_at(file, entry->offset + ENTRY_HEADER_SIZE, entry->stored_size);
    if (!room || !stored)
        return fail(cause, "%s", room ? window_failure(file) : NO_MEMORY);
    if (entry->checksum && entry->checksum != crc32(0, stored, entry->stored_size))
        return fail(cause, "it is damaged: its checksum is wrong");

    int status = unpack(entry, stored, (uint8_t *)room);
    if (status != Z_OK)
        return fail(cause, status == Z_MEM_ERROR ? NO_MEMORY
                                                 : "it is damaged: it does not unpack to its size");
    room[bytes->size = entry->size] = '\0';
    return true;
}

/* JSON */

cJSON *json_parse(const char *text, struct text *cause)
{
    size_t size = strlen(text);
    errno = 0;
    cJSON *value = size > MAX_JSON_SIZE ? NULL : cJSON_ParseWithLength(text, size);
    if (size > MAX_JSON_SIZE)
        text_format(cause, "its JSON is larger than the limit of %d MiB", MAX_JSON_SIZE >> 20);
    else if (!value)
        text_put(cause, errno == ENOMEM ? NO_MEMORY : "it is damaged: its JSON cannot be read");
    return value;
}

const cJSON *json_subject(const cJSON *root, const char *kind)
{
    const cJSON *by_hash = cJSON_GetObjectItemCaseSensitive(root, kind);
    return by_hash && cJSON_IsObject(by_hash->child) ? by_hash->child : NULL;
}

const char *json_string(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

bool json_number(const cJSON *object, const char *key, uint32_t *number)
{
    double value = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
    bool fits = value >= 0 && value <= UINT32_MAX;
    *number = fits ? (uint32_t)value : 0;
    return fits;
}

bool json_base64(const cJSON *object, const char *key, struct text *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *text = json_string(object, key), *digit;
    bytes->size = 0;
    for (uint32_t bits = 0, count = 0; text && *text && (digit = strchr(digits, *text)); text++) {
        bits = bits << 6 | (uint32_t)(digit - digits);
        if ((count += 6) >= 8)
            text_char(bytes, (char)(bits >> (count -= 8)));
    }
    return text && (!*text || *text == '=');
}

/* Modules */

/* Each word has seven bits in a byte, low bits first, and the top bit is set if more follow. */
static bool decode_varints(const uint8_t *at, const uint8_t *end, size_t size, struct text *module)
{
    uint8_t *out = (uint8_t *)text_room(module, size);
    for (; out && module->size < size; module->size += WORD_SIZE) {
        uint32_t word = 0, shift = 0;
        do {
            if (at == end || shift >= 32)
                return false;
            word |= (*at & 0x7fU) << shift;
            shift += 7;
        } while (*at++ & 0x80);
        for (unsigned i = 0; i < WORD_SIZE; i++)
            *out++ = (uint8_t)(word >> 8 * i);
    }
    return at == end;
}

static bool decode_module(const cJSON *about, const struct text *entry, struct text *module,
                          struct text *cause)
{
    const uint8_t *varints = (const uint8_t *)entry->bytes + strlen(entry->bytes) + 1;
    size_t before = (size_t)(varints - (const uint8_t *)entry->bytes);
    uint32_t size, offset, length;
    bool sound = json_number(about, "codeSize", &size) && size % WORD_SIZE == 0;
    if (size > SPV2MIMG_MAX_MODULE_SIZE)
        return refuse_size(cause, size);
    module->size = 0;
    if (json_number(about, "varintOffset", &offset) && json_number(about, "varintSize", &length))
        sound = sound && (uint64_t)before + offset + length <= entry->size &&
                size / WORD_SIZE <= length &&
                decode_varints(varints + offset, varints + offset + length, size, module);
    else
        sound = sound && json_base64(about, "code", module) && module->size == size;
    if (module->failed)
        return fail(cause, NO_MEMORY);
    return sound || fail(cause, "it is damaged: it does not hold the code that it describes");
}

bool archive_load(struct window *file, uint64_t offset, struct text *module, struct text *cause)
{
    struct entry entry;
    struct text bytes = {0}, why = {0};
    cJSON *root = NULL;
    bool loaded = (entry_read(file, offset, &entry) || fail(&why, "%s", window_failure(file))) &&
                  entry_unpack(file, &entry, &bytes, &why) &&
                  (root = json_parse(bytes.bytes, &why)) &&
                  decode_module(json_subject(root, "shaderModules"), &bytes, module, &why);
    if (!loaded)
        text_format(cause, "the module's entry at byte %llu: %s", (unsigned long long)offset,
                    cause_of(&why));
    cJSON_Delete(root);
    TEXTS_FREE(&bytes, &why);
    return loaded;
}
