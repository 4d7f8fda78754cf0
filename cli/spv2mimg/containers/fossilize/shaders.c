/* From the index to shaders: a module, an entry point and a set of specialization values each. */
#include "cli/spv2mimg/containers/fossilize/index.h"
#include "cli/spv2mimg/containers/outline.h"
#include "cli/spv2mimg/message.h"
#include "report/array.h"
#include "support/number.h"

#include <inttypes.h>
#include <stdio.h>

struct module {
    uint64_t hash, offset; /* of its entry */
    const char *problem;   /* NULL if none is known */
    uint32_t stage;
    struct spec_type *types;
    size_t type_count;
};

/* A pipeline's use of a shader. */
struct use {
    struct member *shader;
    uint64_t pipeline;
};

static struct settings_header header_at(const struct archive *archive, size_t settings)
{
    struct settings_header header;
    memcpy(&header, archive->settings.bytes + settings, sizeof header);
    return header;
}

/* As --spec takes it. A float has the fewest digits that give the same bits. */
static void spell_value(value_text text, const struct spec_type *type, uint64_t bits)
{
    enum { FEW_DIGITS = 6, ALL_DIGITS = 17 };
    uint64_t value = bits & number_mask(type->bits), again;
    if (type->bits == 1) {
        snprintf(text, sizeof(value_text), bits ? "true" : "false");
    } else if (type->is_signed) {
        snprintf(text, sizeof(value_text), "%" PRId64, number_signed(value, type->bits));
    } else if (!type->is_float) {
        snprintf(text, sizeof(value_text), "%" PRIu64, value);
    } else {
        for (int digits = FEW_DIGITS; digits <= ALL_DIGITS; digits++) {
            snprintf(text, sizeof(value_text), "%.*g", digits, number_to_double(value, type->bits));
            if (number_parse(text, type->bits, true, &again) && again == value)
                break;
        }
    }
}

static int by_id(const void *left, const void *right)
{
    const struct spv2mimg_spec *a = left, *b = right;
    return a->id != b->id ? THREE_WAY(a->id, b->id) : THREE_WAY(a->value, b->value);
}

/* A value for a constant that the module lacks has no effect, so it makes no other shader. */
static bool take_values(struct member *shader, const struct module *module, const char *values,
                        size_t count)
{
    if (count == 0 || module->type_count == 0)
        return true;
    shader->specs = calloc(count, sizeof *shader->specs);
    shader->values = calloc(count, sizeof *shader->values);
    if (!shader->specs || !shader->values)
        return false;
    for (size_t i = 0; i < count; i++) {
        struct spec_value value;
        memcpy(&value, values + i * sizeof value, sizeof value);
        const struct spec_type *type =
            bsearch(&(struct spec_type){.id = (uint32_t)value.id}, module->types,
                    module->type_count, sizeof *type, compare_spec_types);
        if (type) {
            spell_value(shader->values[i], type, value.bits);
            shader->specs[shader->spec_count++] =
                (struct spv2mimg_spec){type->id, shader->values[i]};
        }
    }
    array_sort(shader->specs, shader->spec_count, sizeof *shader->specs, by_id);
    return true;
}

static struct member *add_shader(const struct module *module, uint32_t stage, struct members *found)
{
    struct member *shader = members_add(found, MEMBER_ARCHIVED, module->offset);
    if (!shader)
        return NULL;
    shader->stage = stage;
    text_format(&shader->name, "%s %016" PRIx64, stage_name(stage), module->hash);
    if (module->problem)
        text_put(&shader->message, module->problem);
    return shader;
}

static struct member *add_used_shader(const struct archive *archive, const struct module *module,
                                      size_t settings, struct members *found)
{
    struct settings_header header = header_at(archive, settings);
    const char *values = archive->settings.bytes + settings + sizeof header;
    struct member *shader = add_shader(module, header.stage, found);
    if (!shader)
        return NULL;
    found->failed |= !take_values(shader, module, values, header.value_count);
    text_put(&shader->entry, values + header.value_count * sizeof(struct spec_value));
    text_format(&shader->name, " -e %s", text_string(&shader->entry));
    for (size_t i = 0; i < shader->spec_count; i++)
        text_format(&shader->name, " --spec %u=%s", shader->specs[i].id, shader->specs[i].value);
    found->failed |= shader->name.failed;
    return shader;
}

static int by_shader(const void *left, const void *right)
{
    const struct use *a = left, *b = right;
    int order = strcmp(text_string(&a->shader->name), text_string(&b->shader->name));
    return order ? order : THREE_WAY(a->pipeline, b->pipeline);
}

/* Of shaders with one name, the first gets all the pipelines, and the others are dropped. */
static void count_pipelines(struct use *uses, size_t count, struct members *found)
{
    array_sort(uses, count, sizeof *uses, by_shader);
    for (size_t first = 0, i = 0; i < count; i++) {
        if (!same_name(uses[first].shader, uses[i].shader))
            first = i;
        uses[first].shader->pipelines += i == first || uses[i].pipeline != uses[i - 1].pipeline;
    }
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        if (found->items[i]->pipelines)
            found->items[kept++] = found->items[i];
        else
            member_free(found->items[i]);
    }
    found->count = kept;
    members_sort(found);
}

static void add_used_shaders(const struct archive *archive, const struct module *module,
                             const struct mention *stages, size_t count, struct members *found)
{
    struct use *uses = calloc(count, sizeof *uses);
    found->failed |= !uses;
    for (size_t i = 0; i < count && !found->failed; i++) {
        bool repeats = i > 0 && stages[i].settings == stages[i - 1].settings;
        uses[i].shader = repeats ? uses[i - 1].shader
                                 : add_used_shader(archive, module, stages[i].settings, found);
        uses[i].pipeline = stages[i].pipeline;
    }
    if (!found->failed)
        count_pipelines(uses, count, found);
    free(uses);
}

/* Takes the first sound one of its entries. */
static void inspect(struct archive *archive, struct module *module, const struct mention *entries,
                    size_t count, struct members *found)
{
    for (size_t i = 0; i < count; i++) {
        archive->cause.size = 0;
        if (archive_load(archive->file, entries[i].offset, &archive->bytes, &archive->cause)) {
            struct module_bytes bytes = {(uint8_t *)archive->bytes.bytes, archive->bytes.size};
            *module = (struct module){module->hash, entries[i].offset, .stage = first_stage(bytes)};
            found->failed |= !find_spec_types(bytes, &module->types, &module->type_count);
            return;
        }
    }
    module->problem = cause_of(&archive->cause);
}

/* A module's entries come first, in the order of the file. */
static int by_module(const void *left, const void *right)
{
    const struct mention *a = left, *b = right;
    if (a->module != b->module)
        return THREE_WAY(a->module, b->module);
    return a->settings != b->settings ? THREE_WAY(a->settings, b->settings)
                                      : THREE_WAY(a->offset, b->offset);
}

bool archive_list(struct archive *archive, struct members *found)
{
    if (archive->listed == archive->count)
        return false;
    if (archive->listed == 0)
        array_sort(archive->mentions, archive->count, sizeof *archive->mentions, by_module);
    archive->file->least_read = 0;

    const struct mention *first = &archive->mentions[archive->listed];
    size_t entries = 0, count = 0, left = archive->count - archive->listed;
    bool has_values = false;
    for (; count < left && first[count].module == first->module; count++) {
        if (first[count].settings == IS_ENTRY)
            entries++;
        else
            has_values |= header_at(archive, first[count].settings).value_count > 0;
    }
    archive->listed += count;

    struct module module = {first->module, .offset = first->offset};
    if (entries == 0)
        module.problem = module.hash ? "the module is not in this archive"
                                     : "a pipeline names the module only by a driver's identifier";
    else if (has_values || entries > 1 || entries == count) /* else leave it to other threads */
        inspect(archive, &module, first, entries, found);
    if (entries == count)
        add_shader(&module, module.stage, found);
    else
        add_used_shaders(archive, &module, first + entries, count - entries, found);
    free(module.types);
    return true;
}
