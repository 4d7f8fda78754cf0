#include "cli/spv2mimg/load/record.h"

#include "cli/input/read_file.h"
#include "report/array.h"

enum {
    MAGIC = 0x07230203,
    HEADER_WORDS = 5,
    WORD_SIZE = 4,
    HEADER_SIZE = HEADER_WORDS * WORD_SIZE,
    LENGTH_SHIFT = 16,
    OP_SOURCE_CONTINUED = 2,
    OP_SOURCE = 3,
    OP_STRING = 7,
    OP_MODULE_PROCESSED = 330,
    STRING_ID = 1,
    STRING_TEXT = 2,
    SOURCE_FILE = 3,
    SOURCE_TEXT = 4,
    MOST_STRING_BYTES = 250000, /* that one instruction gets */
    LONGEST_PATH = 4096,
    GARBLED = 0xff,
};

struct instruction {
    const uint32_t *words;
    uint32_t opcode, length;
};

/* Start from {0}. Returns false at the end, at damage, and for a module in the other byte order. */
static bool next_instruction(const struct text *module, struct instruction *inst)
{
    const uint32_t *start = (const void *)module->bytes;
    size_t count = module->size / WORD_SIZE;
    if (count < HEADER_WORDS || start[0] != MAGIC)
        return false;
    inst->words = inst->words ? inst->words + inst->length : start + HEADER_WORDS;
    size_t left = count - (size_t)(inst->words - start);
    inst->length = left ? inst->words[0] >> LENGTH_SHIFT : 0;
    inst->opcode = left ? (uint16_t)inst->words[0] : 0;
    return inst->length > 0 && inst->length <= left;
}

/* The string that starts at that word, which garbling may have left without its NUL. */
static void add_string(struct text *out, struct instruction inst, size_t word)
{
    const char *start = (const char *)(inst.words + word);
    size_t room = inst.length > word ? (inst.length - word) * WORD_SIZE : 0;
    const char *end = room ? memchr(start, '\0', room) : NULL;
    text_bytes(out, start, end ? (size_t)(end - start) : room);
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

static bool remember(struct named_files *names, struct instruction string, struct source_file *file)
{
    return LIST_PUSH(names, (struct named_file){string.words[STRING_ID], file});
}

static struct source_file *file_of(const struct named_files *names, struct instruction source)
{
    for (size_t i = 0; source.length > SOURCE_FILE && i < names->count; i++)
        if (names->items[i].id == source.words[SOURCE_FILE])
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

/* Writes an instruction's first words and then a string, in further instructions if it is long. */
static void write_with_string(struct text *out, const uint32_t *words, size_t count,
                              const char *string)
{
    static const char zeros[WORD_SIZE];
    uint32_t opcode = (uint16_t)words[0];
    size_t left = strlen(string);
    do {
        size_t size = left < MOST_STRING_BYTES ? left : MOST_STRING_BYTES;
        uint32_t first = (uint32_t)(count + size / WORD_SIZE + 1) << LENGTH_SHIFT | opcode;
        text_bytes(out, &first, WORD_SIZE);
        text_bytes(out, words + 1, (count - 1) * WORD_SIZE);
        text_bytes(out, string, size);
        text_bytes(out, zeros, WORD_SIZE - size % WORD_SIZE);
        string += size;
        left -= size;
        opcode = OP_SOURCE_CONTINUED;
        count = 1;
    } while (left > 0);
}

void record_rewrite(struct text *module, const struct sources *sources)
{
    struct text out = {0}, name = {0};
    struct named_files names = {0};
    struct instruction inst = {0};
    struct source_file *file = NULL;
    text_bytes(&out, module->bytes, module->size < HEADER_SIZE ? 0 : HEADER_SIZE);
    while (next_instruction(module, &inst)) {
        if (inst.opcode == OP_MODULE_PROCESSED || (inst.opcode == OP_SOURCE_CONTINUED && file))
            continue;
        file = inst.opcode == OP_SOURCE ? file_of(&names, inst) : NULL;
        if (inst.opcode == OP_STRING && inst.length > STRING_TEXT) {
            name.size = 0;
            add_string(&name, inst, STRING_TEXT);
            file = find_compiled(sources, text_string(&name));
        }
        if (!file) {
            text_bytes(&out, inst.words, (size_t)inst.length * WORD_SIZE);
        } else if (inst.opcode == OP_SOURCE) {
            write_with_string(&out, inst.words, SOURCE_TEXT, text_string(&file->text));
        } else {
            write_with_string(&out, inst.words, STRING_TEXT, text_string(&file->path));
            out.failed |= !remember(&names, inst, file);
        }
    }
    if (inst.words) {
        const char *rest = (const char *)inst.words;
        text_bytes(&out, rest, module->size - (size_t)(rest - module->bytes));
        out.failed |= name.failed;
        text_free(module);
        *module = out;
    } else {
        text_free(&out);
    }
    text_free(&name);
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
static const char *read_source_text(const struct text *module, struct instruction *inst,
                                    struct text *text)
{
    static const char preface[] = "// OpModuleProcessed ", preface_end[] = "\n#line 1\n";
    text->size = 0;
    add_string(text, *inst, SOURCE_TEXT);
    for (struct instruction next = *inst;
         next_instruction(module, &next) && next.opcode == OP_SOURCE_CONTINUED; *inst = next)
        add_string(text, next, 1);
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
    for (struct instruction inst = {0}; next_instruction(module, &inst);) {
        if (inst.opcode == OP_STRING && inst.length > STRING_TEXT) {
            name.size = 0;
            add_string(&name, inst, STRING_TEXT);
            struct source_file *file = find_by_file_name(sources, &name, NULL);
            lacks_header |= file && !remember(&names, inst, file);
        } else if (inst.opcode == OP_SOURCE && inst.length > SOURCE_FILE) {
            struct source_file *file = file_of(&names, inst);
            const char *record = read_source_text(module, &inst, &text);
            lacks_header |= !file || !record[0];
            if (!file || !record[0])
                continue;
            has_source |= file == sources->files;
            while (file && !may_be_record_of(record, text_string(&file->text)))
                file = find_by_file_name(sources, &file->path, file);
            differs |= !file;
        }
    }
    bool failed = name.failed || text.failed;
    TEXTS_FREE(&name, &text);
    free(names.items);
    if (differs && !failed)
        return RECORD_DIFFERENT;
    return has_source && !lacks_header && !failed ? RECORD_SAME : RECORD_INCOMPLETE;
}
