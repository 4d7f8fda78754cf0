/* libmimg's calls, on both sides of each limit. Expected words and text are llvm-mc's. */
#include "mimg.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define TEST(name) static void name(void **state __attribute__((unused)))

static const char sample_text[] =
    "image_sample v[0:3], v[0:1], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D";
static const uint32_t sample_words[] = {0xf0800f08, 0x00400000};

static const struct mimg_target *target(const char *name)
{
    const struct mimg_target *found = mimg_find_target(name);
    assert_non_null(found);
    return found;
}

static struct mimg_inst parsed(const char *name, const char *text)
{
    struct mimg_inst inst;
    assert_int_equal(mimg_parse(target(name), text, strlen(text), &inst, NULL), MIMG_OK);
    return inst;
}

/* Checking, encoding and printing must give one verdict. */
static enum mimg_status verdict(const char *name, const struct mimg_inst *inst)
{
    uint32_t words[MIMG_MAX_WORDS];
    char text[MIMG_MAX_TEXT];
    size_t length;
    enum mimg_status status = mimg_check(target(name), inst);
    assert_int_equal(mimg_encode(target(name), inst, words, MIMG_MAX_WORDS, &length), status);
    assert_int_equal(mimg_print(target(name), inst, text, sizeof text, &length), status);
    return status;
}

#define ASSERT_CHANGED(name, text, member, value, status)                                          \
    do {                                                                                           \
        struct mimg_inst changed = parsed(name, text);                                             \
        changed.member = (value);                                                                  \
        assert_int_equal(verdict(name, &changed), status);                                         \
    } while (0)

/* The largest value that passes, and what the next one gives. */
#define ASSERT_LIMIT(name, text, member, last, step, status)                                       \
    do {                                                                                           \
        ASSERT_CHANGED(name, text, member, last, MIMG_OK);                                         \
        ASSERT_CHANGED(name, text, member, (last) + (step), status);                               \
    } while (0)

TEST(register_files_end_where_the_target_says)
{
    const char *old = "image_sample v[0:3], v[0:1], s[0:7], s[8:11] dmask:0xf";
    const enum mimg_status beyond = MIMG_REGISTER_OUT_OF_RANGE;
    ASSERT_LIMIT("gfx1030", sample_text, data.first, 252, 1, beyond);
    ASSERT_LIMIT("gfx1030", sample_text, address[0].first, 254, 1, beyond);
    ASSERT_LIMIT("gfx1030", sample_text, resource.first, 96, 4, beyond);
    ASSERT_LIMIT("gfx1030", sample_text, sampler.first, 100, 4, beyond);
    ASSERT_LIMIT("gfx600", old, sampler.first, 100, 4, beyond);
    ASSERT_LIMIT("gfx803", old, sampler.first, 96, 4, beyond);
    ASSERT_LIMIT("gfx803", old, resource.first, MIMG_TTMP + 4, 4, beyond);
    ASSERT_LIMIT("gfx900", old, resource.first, MIMG_TTMP + 8, 4, beyond);
    ASSERT_CHANGED("gfx1030", sample_text, resource.first, MIMG_NULL, beyond);

    ASSERT_LIMIT("gfx900", old, resource.first, 4, 2, MIMG_REGISTER_MISALIGNED);
    ASSERT_LIMIT("gfx90a", old, data.first, 2, 1, MIMG_REGISTER_MISALIGNED);
    ASSERT_LIMIT("gfx90a", old, address[0].first, 2, 1, MIMG_REGISTER_MISALIGNED);
    ASSERT_CHANGED("gfx908", old, data.first, 3, MIMG_OK);
}

TEST(no_value_spills_out_of_its_field)
{
    const char *store = "image_store v0, v0, s[0:7] dmask:1 dim:1D";
    const char *buffer = "buffer_load_format_x v0, v0, s[0:3], s0 idxen";
    const char *shapely = "image_get_resinfo v0, v0, s[0:7] dmask:1 dim:1D";
    ASSERT_LIMIT("gfx1030", sample_text, dmask, 0xf, 1, MIMG_BAD_DMASK);
    ASSERT_LIMIT("gfx1030", shapely, dim, MIMG_DIM_2D_MSAA_ARRAY, 1, MIMG_BAD_DIM);
    ASSERT_LIMIT("gfx900", "image_load v0, v0, s[0:7]", dim, MIMG_DIM_UNKNOWN, 1, MIMG_BAD_DIM);
    ASSERT_LIMIT("gfx1200", store, th, 7, 1, MIMG_BAD_CACHE_POLICY);
    ASSERT_LIMIT("gfx1200", shapely, th, 6, 1, MIMG_BAD_CACHE_POLICY);
    ASSERT_LIMIT("gfx1200", store, scope, MIMG_SCOPE_SYS, 1, MIMG_BAD_CACHE_POLICY);
    ASSERT_LIMIT("gfx1100", store, th, 0, 1, MIMG_NO_FLAG);
    ASSERT_LIMIT("gfx1100", store, offset, 0, 1, MIMG_NO_FLAG);
    ASSERT_LIMIT("gfx1100", buffer, offset, 4095, 1, MIMG_BAD_OFFSET);
    ASSERT_LIMIT("gfx1200", buffer, offset, (1 << 23) - 1, 1, MIMG_BAD_OFFSET);
    ASSERT_LIMIT("gfx1100", buffer, soffset, MIMG_SOFFSET + 208, 1, MIMG_BAD_OFFSET);
    ASSERT_LIMIT("gfx1200", buffer, soffset, MIMG_SOFFSET + 127, 1, MIMG_BAD_OFFSET);
    ASSERT_LIMIT("gfx1100", buffer, dmask, 0x1, 2, MIMG_BAD_DMASK);
    ASSERT_CHANGED("gfx1100", buffer, soffset, 1, MIMG_BAD_OFFSET);
    ASSERT_CHANGED("gfx1100", buffer, flags, MIMG_D16, MIMG_NO_FLAG);
    ASSERT_CHANGED("gfx1100", store, flags, UINT32_C(1) << 31, MIMG_NO_FLAG);
    ASSERT_CHANGED("gfx1100", store, flags, MIMG_DA, MIMG_NO_FLAG);
    ASSERT_CHANGED("gfx1200", buffer, flags, MIMG_SPARE_BIT, MIMG_RESERVED_BITS);
}

TEST(reserved_space_must_be_zero)
{
    struct mimg_inst inst = parsed("gfx1030", sample_text);
    assert_int_equal(mimg_check(target("gfx1030"), &inst), MIMG_OK);
    inst.reserved[COUNT_OF(inst.reserved) - 1] = 1;
    assert_int_equal(mimg_check(target("gfx1030"), &inst), MIMG_NO_FLAG);
}

TEST(sizes_must_be_exact)
{
    ASSERT_LIMIT("gfx1030", sample_text, data.count, 4, 1, MIMG_BAD_DATA_SIZE);
    ASSERT_LIMIT("gfx1030", sample_text, data.count, 4, -1, MIMG_BAD_DATA_SIZE);
    ASSERT_LIMIT("gfx1030", sample_text, address[0].count, 2, 1, MIMG_BAD_ADDRESS_SIZE);
    ASSERT_LIMIT("gfx1030", sample_text, address[0].count, 2, -1, MIMG_BAD_ADDRESS_SIZE);
    ASSERT_LIMIT("gfx1030", sample_text, resource.count, 8, -4, MIMG_BAD_DESCRIPTOR_SIZE);
    ASSERT_LIMIT("gfx1030", sample_text, sampler.count, 4, -4, MIMG_BAD_DESCRIPTOR_SIZE);
    ASSERT_CHANGED("gfx1030", sample_text, address_count, 0, MIMG_BAD_ADDRESS_LIST);
    ASSERT_CHANGED("gfx1030", sample_text, address_count, MIMG_MAX_ADDRESS + 1,
                   MIMG_BAD_ADDRESS_LIST);
    ASSERT_CHANGED("gfx1030", sample_text, opcode, NULL, MIMG_NO_OPCODE);
}

TEST(an_edit_ends_the_waiver_of_a_broken_rule)
{
    static const uint32_t gather_of_two[] = {0xf1000308, 0x00400000};
    const struct mimg_target *gfx1030 = target("gfx1030");
    uint32_t words[MIMG_MAX_WORDS];
    struct mimg_inst inst;
    size_t length;
    assert_int_equal(mimg_decode(gfx1030, gather_of_two, 2, &inst, &length), MIMG_OK);
    assert_int_equal(inst.broken_rule, MIMG_BAD_DMASK);
    assert_int_equal(mimg_encode(gfx1030, &inst, words, MIMG_MAX_WORDS, &length), MIMG_OK);
    assert_memory_equal(words, gather_of_two, sizeof gather_of_two);

    inst.dmask = 0x1;
    assert_int_equal(verdict("gfx1030", &inst), MIMG_OK);
    inst.address[0].count = 7;
    assert_int_equal(verdict("gfx1030", &inst), MIMG_BAD_ADDRESS_SIZE);
    inst.dmask = 0x3;
    inst.data.first = 254;
    assert_int_equal(verdict("gfx1030", &inst), MIMG_REGISTER_OUT_OF_RANGE);
}

TEST(a_short_buffer_is_left_untouched)
{
    struct mimg_inst inst = parsed("gfx1030", sample_text);
    uint32_t words[2] = {7, 7};
    char text[sizeof sample_text] = "";
    size_t length = 99;

    assert_int_equal(mimg_encode(target("gfx1030"), &inst, words, 1, &length), MIMG_NO_ROOM);
    assert_int_equal(mimg_print(target("gfx1030"), &inst, text, sizeof text - 1, &length),
                     MIMG_NO_ROOM);
    assert_true(words[0] == 7 && text[0] == '\0' && length == 99);

    assert_int_equal(mimg_encode(target("gfx1030"), &inst, words, 2, &length), MIMG_OK);
    assert_int_equal(length, 2);
    assert_memory_equal(words, sample_words, sizeof words);
    assert_int_equal(mimg_print(target("gfx1030"), &inst, text, sizeof text, &length), MIMG_OK);
    assert_int_equal(length, strlen(sample_text));
    assert_string_equal(text, sample_text);
}

TEST(fields_need_room_for_each)
{
    struct mimg_field fields[MIMG_MAX_FIELDS];
    size_t count = 0, again = 0;
    const struct mimg_target *gfx1030 = target("gfx1030");
    assert_int_equal(mimg_fields(gfx1030, sample_words, 2, fields, MIMG_MAX_FIELDS, &count),
                     MIMG_OK);
    assert_int_equal(mimg_fields(gfx1030, sample_words, 2, fields, count, &again), MIMG_OK);
    assert_int_equal(mimg_fields(gfx1030, sample_words, 2, fields, count - 1, &again),
                     MIMG_NO_ROOM);
    assert_int_equal(mimg_fields(gfx1030, sample_words, 1, fields, count, &again), MIMG_TRUNCATED);
}

TEST(words_cut_anywhere_are_truncated)
{
    /* Twelve scattered addresses: the longest instruction. */
    static const uint32_t words[] = {0xf2ec8296, 0x0293aeae, 0xb0bac0f6, 0xbff800c0, 0x003b5862};
    struct mimg_inst inst;
    size_t length;
    for (size_t cut = 0; cut < COUNT_OF(words); cut++) {
        assert_int_equal(mimg_decode(target("gfx1030"), words, cut, &inst, &length),
                         MIMG_TRUNCATED);
        assert_int_equal(length, cut ? MIMG_MAX_WORDS : 1);
    }
    assert_int_equal(mimg_decode(target("gfx1030"), words, COUNT_OF(words), &inst, &length),
                     MIMG_OK);
    assert_int_equal(inst.address_count, 12);
    assert_int_equal(inst.address[11].first, 59);
    assert_int_equal(mimg_warnings(target("gfx1030"), &inst), 0);
    assert_int_equal(mimg_warnings(target("gfx1010"), &inst), MIMG_WARNING_LONG_NSA);
}

TEST(text_cut_anywhere_is_not_read_past_its_end)
{
    const char *line =
        "l: image_sample /* c */ v[0:(1<<2)-1], [v0, v1], s[0:7], ttmp[8:11] dmask:0xf "
        "dim:2D";
    for (size_t cut = 1; cut <= strlen(line); cut++) {
        struct mimg_inst inst;
        struct mimg_span fault = {0, 0};
        char *copy = memcpy(test_malloc(cut), line, cut);
        enum mimg_status status = mimg_parse(target("gfx1030"), copy, cut, &inst, &fault);
        assert_int_equal(status == MIMG_OK, cut == strlen(line));
        assert_true(fault.start + fault.length <= cut);
        test_free(copy);
    }
}

static enum mimg_status parse_dmask(const char *expression)
{
    char line[256];
    struct mimg_inst inst;
    snprintf(line, sizeof line, "image_load v0, v0, s[0:7] dmask:%s", expression);
    return mimg_parse(target("gfx900"), line, strlen(line), &inst, NULL);
}

TEST(expressions_that_have_no_value_are_refused)
{
    static const char *const refused[] = {"1/0",
                                          "1%0",
                                          "(1<<63)/-1",
                                          "1<<64",
                                          "1>>64",
                                          "(1",
                                          "1+",
                                          "()",
                                          "(1/0)",
                                          "1/0+1",
                                          "08",
                                          "0x",
                                          "1.5",
                                          "x",
                                          "0x10000000000000001",
                                          "---------------------------------1"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_int_equal(parse_dmask(refused[i]), MIMG_BAD_DMASK);
    assert_int_equal(parse_dmask("1<<63>>63"), MIMG_OK);
    assert_int_equal(parse_dmask("--------------------------------1"), MIMG_OK);
    assert_int_equal(parse_dmask("1)"), MIMG_UNKNOWN_MODIFIER);
    assert_int_equal(parse_dmask("1z"), MIMG_UNKNOWN_MODIFIER);
}

TEST(opcodes_are_found_by_their_meaning)
{
    const struct mimg_target *gfx1030 = target("gfx1030"), *gfx1200 = target("gfx1200");
    const struct mimg_opcode *opcode;
    size_t count = 0;
    for (size_t i = 0; (opcode = mimg_opcode_at(i)); i++) {
        enum mimg_operation operation = mimg_opcode_operation(opcode);
        bool found = mimg_image_opcode(gfx1030, operation, mimg_opcode_variant(opcode)) == opcode;
        for (unsigned size = 0; size < 2 * 0x10; size++)
            found |= mimg_buffer_opcode(gfx1030, operation, size / 2, size % 2) == opcode;
        assert_int_equal(found, mimg_has_opcode(gfx1030, opcode));
        assert_int_equal(mimg_opcode_is_buffer(opcode), mimg_mnemonic(gfx1030, opcode)[0] == 'b');
        count += found;
    }
    assert_true(count > 150);
    assert_string_equal(mimg_mnemonic(gfx1200, mimg_image_opcode(gfx1200, MIMG_ATOMIC_SMIN, 0)),
                        "image_atomic_min_int");
    assert_string_equal(mimg_mnemonic(gfx1200, mimg_buffer_opcode(gfx1200, MIMG_LOAD, 0x3, true)),
                        "buffer_load_d16_format_xy");
    assert_null(mimg_image_opcode(gfx1030, MIMG_SAMPLE, MIMG_VARIANT_L | MIMG_VARIANT_CL));
    assert_null(mimg_image_opcode(gfx1200, MIMG_GATHER4, MIMG_VARIANT_L | MIMG_VARIANT_O));
    assert_null(mimg_image_opcode(target("gfx942"), MIMG_LOAD, 0));
    assert_null(mimg_buffer_opcode(gfx1030, MIMG_LOAD, 0x5, false));
}

/* Builds an instruction as a compiler would, with registers from its layout. */
static enum mimg_status build(const struct mimg_target *chip, const struct mimg_opcode *opcode,
                              enum mimg_dim dim, uint32_t flags, struct mimg_inst *inst)
{
    struct mimg_layout layout;
    enum mimg_operation operation = mimg_opcode_operation(opcode);
    bool samples = operation == MIMG_SAMPLE || operation == MIMG_GATHER4;
    *inst = (struct mimg_inst){.opcode = opcode, .flags = flags, .dmask = 0x1, .resource = {0, 8}};
    inst->sampler = (struct mimg_range){8, samples ? 4 : 0};
    mimg_set_dim(chip, inst, dim);
    enum mimg_status status = mimg_find_layout(chip, inst, &layout);
    inst->data = (struct mimg_range){0, layout.data_dwords};
    mimg_set_address(chip, inst, 0, layout.address_dwords);
    return status;
}

TEST(whatever_has_a_layout_encodes)
{
    const struct mimg_target *chip;
    const struct mimg_opcode *opcode;
    struct mimg_inst inst;
    size_t count = 0;
    for (size_t t = 0; (chip = mimg_target_at(t)); t++)
        for (size_t i = 0; (opcode = mimg_opcode_at(i)); i++)
            for (unsigned choice = 0; choice < 8 * MIMG_DIM_UNKNOWN; choice++) {
                uint32_t flags = choice % 8 * MIMG_A16; /* with MIMG_D16 and MIMG_TFE */
                if (mimg_opcode_operation(opcode) > MIMG_GET_RESINFO ||
                    mimg_opcode_is_buffer(opcode) ||
                    build(chip, opcode, choice / 8, flags, &inst) != MIMG_OK)
                    continue;
                assert_int_equal(mimg_check(chip, &inst), MIMG_OK);
                count++;
            }
    assert_true(count > 100000);
}

TEST(a_layout_says_what_cannot_be_had)
{
    const struct mimg_target *gfx900 = target("gfx900"), *gfx803 = target("gfx803");
    const struct mimg_opcode *gather = mimg_image_opcode(gfx900, MIMG_GATHER4, MIMG_VARIANT_O);
    struct mimg_inst inst;
    struct mimg_layout layout;
    assert_int_equal(build(gfx900, gather, MIMG_DIM_2D, MIMG_TFE | MIMG_D16, &inst), MIMG_NO_FORM);
    assert_int_equal(build(gfx803, gather, MIMG_DIM_2D, MIMG_TFE | MIMG_D16, &inst), MIMG_OK);
    assert_int_equal(build(gfx803, gather, MIMG_DIM_2D, MIMG_A16, &inst), MIMG_NO_FLAG);
    assert_int_equal(build(target("gfx90a"), gather, MIMG_DIM_2D, 0, &inst), MIMG_NO_OPCODE);

    assert_int_equal(build(gfx900, gather, MIMG_DIM_UNKNOWN, 0, &inst), MIMG_UNKNOWN_SHAPE);
    mimg_find_layout(gfx900, &inst, &layout);
    assert_int_equal(layout.address_dwords, 1);
    assert_int_equal(layout.address[0].role[0], MIMG_ROLE_OFFSET);
    assert_int_equal(layout.data[3].role[0], MIMG_ROLE_TEXEL3);
}

TEST(shape_and_address_are_spelt_as_the_target_wants)
{
    static const char *const expected[][2] = {
        {"gfx900", "image_sample_d v0, v[0:6], s[0:7], s[8:11] dmask:0x1 da"},
        {"gfx1100", "image_sample_d v0, v[0:6], s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_CUBE"},
        {"gfx1200", "image_sample_d v0, [v0, v1, v2, v[3:6]], s[0:7], s[8:11] dmask:0x1 "
                    "dim:SQ_RSRC_IMG_CUBE"},
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const struct mimg_target *chip = target(expected[i][0]);
        struct mimg_inst inst;
        char text[MIMG_MAX_TEXT];
        size_t length;
        build(chip, mimg_image_opcode(chip, MIMG_SAMPLE, MIMG_VARIANT_D), MIMG_DIM_CUBE, 0, &inst);
        assert_int_equal(mimg_print(chip, &inst, text, sizeof text, &length), MIMG_OK);
        assert_string_equal(text, expected[i][1]);
    }
}

TEST(scatter_limits)
{
    static const struct {
        const char *name;
        unsigned sample, load;
    } limits[] = {{"gfx900", 1, 1},
                  {"gfx1010", 5, 5},
                  {"gfx1030", 13, 13},
                  {"gfx1100", 5, 5},
                  {"gfx1200", 4, 5}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const struct mimg_target *chip = target(limits[i].name);
        assert_int_equal(mimg_scatter_limit(chip, mimg_image_opcode(chip, MIMG_SAMPLE, 0)),
                         limits[i].sample);
        assert_int_equal(mimg_scatter_limit(chip, mimg_image_opcode(chip, MIMG_LOAD, 0)),
                         limits[i].load);
    }
}

TEST(every_alias_names_a_target_and_the_exact_lookup_takes_none)
{
    const char *alias;
    size_t count = 0;
    for (; (alias = mimg_target_alias_at(count)); count++) {
        assert_non_null(mimg_lookup_target(alias));
        assert_null(mimg_find_target(alias));
    }
    assert_true(count > 40);
    const struct mimg_target *chip;
    for (size_t i = 0; (chip = mimg_target_at(i)); i++)
        assert_ptr_equal(mimg_lookup_target(chip->name), chip);
    assert_null(mimg_find_target("GFX1030"));
    assert_null(mimg_elf_target(0));
}

TEST(a_walk_stops_at_image_instructions_and_at_errors)
{
    /* s_nop, v_mov with a literal, a sample, no instruction, and half of a sample */
    static const uint32_t words[] = {0xbf800000, 0x7e0002ff, 0xf0800f08, 0xf0800f08,
                                     0x00400000, 0xffffffff, 0xf0800f08};
    static const struct {
        enum mimg_status status;
        size_t at, length;
    } stops[] = {{MIMG_OK, 3, 2}, {MIMG_UNKNOWN_ENCODING, 5, 1}, {MIMG_TRUNCATED, 6, 1}};
    const struct mimg_target *chip = target("gfx1030");
    struct mimg_walk walk = {0};
    struct mimg_inst inst;
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        assert_int_equal(mimg_walk_next(chip, words, COUNT_OF(words), &walk, &inst),
                         stops[i].status);
        assert_int_equal(walk.at, stops[i].at);
        assert_int_equal(walk.length, stops[i].length);
    }
    assert_int_equal(mimg_walk_next(chip, words, COUNT_OF(words), &walk, &inst), MIMG_END);
    assert_int_equal(walk.instructions, 3);
    assert_int_equal(mimg_count_misfits(chip, words, COUNT_OF(words)), 1);
    assert_int_equal(mimg_walk_next(chip, NULL, 0, &(struct mimg_walk){0}, &inst), MIMG_END);

    size_t length;
    assert_int_equal(mimg_length(target("gfx1250"), words, 1, &length), MIMG_UNKNOWN_ENCODING);
}

TEST(padding_decodes_and_is_not_encoded)
{
    static const uint32_t padded[] = {0xf0900f0a, 0x00400303, 0x00070102};
    const struct mimg_target *chip = target("gfx1030");
    uint32_t words[MIMG_MAX_WORDS];
    struct mimg_inst inst;
    size_t length;
    assert_int_equal(mimg_decode(chip, padded, COUNT_OF(padded), &inst, &length), MIMG_OK);
    assert_int_equal(verdict("gfx1030", &inst), MIMG_OK);
    assert_int_equal(mimg_warnings(chip, &inst), MIMG_WARNING_NSA_PADDING);
    assert_int_equal(mimg_encode(chip, &inst, words, MIMG_MAX_WORDS, &length), MIMG_OK);
    assert_int_equal(words[2], 0x00000102);
}

TEST(every_value_has_its_own_words_and_no_other_has_any)
{
    for (unsigned status = 0; status <= MIMG_END; status++) {
        assert_true(strlen(mimg_status_text(status)) > 0);
        for (unsigned other = status + 1; other <= MIMG_END + 1; other++)
            assert_string_not_equal(mimg_status_text(status), mimg_status_text(other));
    }
    for (unsigned role = MIMG_ROLE_OFFSET; role <= MIMG_ROLE_INTERSECTION; role++)
        assert_true(strlen(mimg_role_name(role)) > 0);
    assert_null(mimg_role_name(MIMG_ROLE_NONE));
    assert_null(mimg_role_name(MIMG_ROLE_INTERSECTION + 1));
    assert_string_equal(mimg_dim_name(MIMG_DIM_2D_MSAA_ARRAY), "2D_MSAA_ARRAY");
    assert_string_equal(mimg_dim_name(MIMG_DIM_UNKNOWN + 1), "unknown");
    assert_string_equal(mimg_warning_text(1 << 20), "unknown warning");
    assert_int_equal(mimg_warnings(target("gfx1010"), &(struct mimg_inst){0}), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(register_files_end_where_the_target_says),
        cmocka_unit_test(no_value_spills_out_of_its_field),
        cmocka_unit_test(reserved_space_must_be_zero),
        cmocka_unit_test(sizes_must_be_exact),
        cmocka_unit_test(an_edit_ends_the_waiver_of_a_broken_rule),
        cmocka_unit_test(a_short_buffer_is_left_untouched),
        cmocka_unit_test(fields_need_room_for_each),
        cmocka_unit_test(words_cut_anywhere_are_truncated),
        cmocka_unit_test(text_cut_anywhere_is_not_read_past_its_end),
        cmocka_unit_test(expressions_that_have_no_value_are_refused),
        cmocka_unit_test(opcodes_are_found_by_their_meaning),
        cmocka_unit_test(whatever_has_a_layout_encodes),
        cmocka_unit_test(a_layout_says_what_cannot_be_had),
        cmocka_unit_test(shape_and_address_are_spelt_as_the_target_wants),
        cmocka_unit_test(scatter_limits),
        cmocka_unit_test(every_alias_names_a_target_and_the_exact_lookup_takes_none),
        cmocka_unit_test(a_walk_stops_at_image_instructions_and_at_errors),
        cmocka_unit_test(padding_decodes_and_is_not_encoded),
        cmocka_unit_test(every_value_has_its_own_words_and_no_other_has_any),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
