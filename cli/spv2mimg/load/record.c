#include "cli/spv2mimg/load/record.h"

#include "cli/input/read_file.h"
#include "cli/spv2mimg/containers/outline.h"
#include "report/array.h"

enum { STRING_ID = 0, STRING_TEXT = 1, SOURCE_FILE = 2, SOURCE_TEXT = 3 }; /* operands */
enum { MOST_STRING_BYTES = 250000 }; /* that one instruction gets */
enum { LONGEST_PATH = 4096, GARBLED = 0xff };

static const char *read_string(struct text *out, const struct cursor *inst, size_t first)
{
    out->size = 0;
    cursor_write_string(out, inst, first);
    return text_string(out);
}

/* Line ends do not count, since git converts them. */
static bool may_be_record_of(const char *record, const char *text)
{
    for (;; record++, text++) {
        if ((uint8_t)*record == GARBLED && *text)
            continue;
        record += strspn(record, "\r");
        text += strspn(text, "\r");
        if (!*text || (*record != *text && (uint8_t)*record != GARBLED))
            return !*text && !record[strspn(record, "\xff")];
    }
}

/* The OpString of each file that is among the sources. */
struct named_files {
    struct named_file {
        uint32_t id;
        struct source_file *file;
    } * items;
    size_t count, capacity;
};

static bool remember(struct named_files *names, const struct cursor *string,
                     struct source_file *file)
{
    return LIST_PUSH(names, (struct named_file){cursor_operand(string, STRING_ID), file});
}

static struct source_file *file_of(const struct named_files *names, const struct cursor *source)
{
    for (size_t i = 0; i < names->count; i++)
        if (names->items[i].id == cursor_operand(source, SOURCE_FILE))
            return names->items[i].file;
    return NULL;
}

/* Rewriting */

/* By its name if only one can be meant, or else by what the name leads to. */
static struct source_file *find_compiled(const struct sources *sources, const char *name)
{
    struct source_file *found = NULL;
    size_t count = 0;
    for (struct source_file *f = sources->files; f < sources->files + sources->count; f++) {
        if (may_be_record_of(name, text_string(f->alias.size ? &f->alias : &f->path))) {
            found = f;
            count++;
        }
    }
    struct os_status status;
    if (count == 0 && strlen(name) < LONGEST_PATH && os_status(name, &status) == 0)
        for (struct source_file *f = sources->files; f < sources->files + sources->count; f++)
            if (os_same_file(f->id, status.id))
                return f;
    return count == 1 ? found : NULL;
}

/* Writes an instruction's first operands and a string, continued in others if it is long. */
static void write_with_string(struct text *out, const struct cursor *inst, size_t count,
                              const char *string)
{
    static const char zeros[WORD_SIZE];
    SpvOp op = inst->op;
    size_t left = strlen(string);
    do {
        size_t size = left < MOST_STRING_BYTES ? left : MOST_STRING_BYTES;
        uint32_t first = (uint32_t)(1 + count + size / WORD_SIZE + 1) << SpvWordCountShift | op;
        text_bytes(out, &first, WORD_SIZE);
        text_bytes(out, inst->module.bytes + (inst->at + 1) * WORD_SIZE, count * WORD_SIZE);
        text_bytes(out, string, size);
        text_bytes(out, zeros, WORD_SIZE - size % WORD_SIZE);
        string += size;
        left -= size;
        op = SpvOpSourceContinued;
        count = 0;
    } while (left > 0);
}

void record_rewrite(struct text *module, const struct sources *sources)
{
    if (module->size < HEADER_SIZE ||
        little_endian_word((uint8_t *)module->bytes) != SpvMagicNumber)
        return;
    struct text out = {0}, name = {0};
    struct named_files names = {0};
    struct cursor inst = cursor_on(module);
    struct source_file *file = NULL;
    text_bytes(&out, module->bytes, HEADER_SIZE);
    while (cursor_advance(&inst) && inst.op != SpvOpFunction) {
        if (inst.op == SpvOpModuleProcessed || (inst.op == SpvOpSourceContinued && file))
            continue;
        file = inst.op == SpvOpSource && inst.length > SOURCE_TEXT ? file_of(&names, &inst) : NULL;
        if (inst.op == SpvOpString && inst.length > 1 + STRING_TEXT)
            file = find_compiled(sources, read_string(&name, &inst, STRING_TEXT));
        if (!file) {
            text_bytes(&out, module->bytes + inst.at * WORD_SIZE, inst.length * WORD_SIZE);
        } else if (inst.op == SpvOpSource) {
            write_with_string(&out, &inst, SOURCE_TEXT, text_string(&file->text));
        } else {
            write_with_string(&out, &inst, STRING_TEXT, text_string(&file->path));
            out.failed |= !remember(&names, &inst, file);
        }
    }
    text_bytes(&out, module->bytes + inst.at * WORD_SIZE, module->size - inst.at * WORD_SIZE);
    out.failed |= name.failed;
    TEXTS_FREE(module, &name);
    *module = out;
    free(names.items);
}

/* Comparing */

/* The build ran in some other folder, so only the last part of a name counts. */
static struct source_file *find_by_file_name(const struct sources *sources, struct text *name,
                                             struct source_file *after)
{
    const char *last = file_name_of(text_string(name)), *backslash = strrchr(last, '\\');
    for (struct source_file *f = after ? after + 1 : sources->files;
         f < sources->files + sources->count; f++)
        if (may_be_record_of(backslash ? backslash + 1 : last, file_name_of(text_string(&f->path))))
            return f;
    return NULL;
}

/* Moves past the instructions that continue the text. */
static const char *read_source_text(struct cursor *inst, struct text *text)
{
    static const char preface[] = "// OpModuleProcessed ", preface_end[] = "\n#line 1\n";
    read_string(text, inst, SOURCE_TEXT);
    for (struct cursor next = *inst; cursor_advance(&next) && next.op == SpvOpSourceContinued;
         *inst = next)
        cursor_write_string(text, &next, 0);
    tidy_text(text);
    const char *start = text_string(text);
    const char *end = starts_with(start, preface) ? strstr(start, preface_end) : NULL;
    return end ? end + strlen(preface_end) : start;
}

enum record_match record_compare(const struct text *module, const struct sources *sources)
{
    struct text name = {0}, text = {0};
    struct named_files names = {0};
    bool has_source = false, lacks_header = false, differs = false;
    for (struct cursor inst = cursor_on(module);
         cursor_advance(&inst) && inst.op != SpvOpFunction;) {
        if (inst.op == SpvOpString) {
            read_string(&name, &inst, STRING_TEXT);
            struct source_file *file = find_by_file_name(sources, &name, NULL);
            lacks_header |= file && !remember(&names, &inst, file);
        } else if (inst.op == SpvOpSource && cursor_operand(&inst, SOURCE_FILE)) {
            struct source_file *file = file_of(&names, &inst);
            const char *record = read_source_text(&inst, &text);
            lacks_header |= !file || !record[0];
            if (!file || !record[0])
                continue;
            has_source |= file == sources->files;
            while (file && !may_be_record_of(record, text_string(&file->text)))
                file = find_by_file_name(sources, &file->path, file);
            differs |= !file;
        }
    }
    bool failed = !TEXTS_FREE(&name, &text);
    free(names.items);
    if (differs && !failed)
        return RECORD_DIFFERENT;
    return has_source && !lacks_header && !failed ? RECORD_SAME : RECORD_INCOMPLETE;
}
