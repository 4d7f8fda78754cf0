/* libspv2mimg's calls, used wrongly or by a program built against another release. */
#include "spv2mimg.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* The first release's options end here. */
#define FIRST_OPTIONS_SIZE offsetof(struct spv2mimg_options, assumptions)

/* clang-format off */
static const uint32_t one_query[] = {
    0x07230203, 0x00010000, 0, 9, 0,
    0x0005000f, 4, 1, 0x6e69616d, 0,    /* OpEntryPoint Fragment %1 "main" */
    0x00020013, 2,                      /* %2 = OpTypeVoid */
    0x00030021, 3, 2,                   /* %3 = OpTypeFunction %2 */
    0x00040015, 4, 32, 1,               /* %4 = OpTypeInt 32 1 */
    0x00090019, 5, 4, 1, 0, 0, 0, 1, 0, /* %5 = OpTypeImage %4 2D 0 0 0 1 Unknown */
    0x00030001, 5, 6,                   /* %6 = OpUndef %5 */
    0x00050036, 2, 1, 0, 3,             /* %1 = OpFunction %2 None %3 */
    0x000200f8, 7,                      /* %7 = OpLabel */
    0x0004006a, 4, 8, 6,                /* %8 = OpImageQueryLevels %4 %6 */
    0x000100fd,                         /* OpReturn */
    0x00010038,                         /* OpFunctionEnd */
};
/* clang-format on */

static bool is_accepted(const struct spv2mimg_options *options)
{
    struct spv2mimg *translator = spv2mimg_create(options);
    bool accepted = translator != NULL;
    spv2mimg_destroy(translator);
    return accepted;
}

static enum spv2mimg_status status_on(struct spv2mimg *translator, const char *target, size_t index)
{
    const struct spv2mimg_operation *operation =
        spv2mimg_translate(translator, mimg_find_target(target), index);
    assert_int_equal(operation->error != NULL, operation->status != SPV2MIMG_OK);
    return operation->status;
}

TEST(later_options_are_accepted_while_they_are_zero)
{
    struct {
        struct spv2mimg_options known;
        uint64_t later;
    } options;
    memset(&options, 0, sizeof options);
    options.known.size = sizeof options;
    assert_true(is_accepted(&options.known));
    options.later = 1;
    assert_false(is_accepted(&options.known));
}

TEST(bad_options_are_refused)
{
    size_t size = sizeof(struct spv2mimg_options);
    struct spv2mimg_spec no_value = {7, NULL};
    assert_true(is_accepted(NULL));
    assert_false(is_accepted(&(struct spv2mimg_options){.size = FIRST_OPTIONS_SIZE - 1}));
    assert_false(is_accepted(
        &(struct spv2mimg_options){.size = size, .flags = SPV2MIMG_LITERAL | SPV2MIMG_EXPAND}));
    assert_false(is_accepted(&(struct spv2mimg_options){.size = size, .flags = 1U << 31}));
    assert_false(is_accepted(&(struct spv2mimg_options){.size = size, .spec_count = 1}));
    assert_false(
        is_accepted(&(struct spv2mimg_options){.size = size, .specs = &no_value, .spec_count = 1}));
}

/* On the heap, so that a sanitizer sees any read past their end. */
TEST(earlier_options_are_not_read_past_their_size)
{
    struct spv2mimg_options invalid_at_the_end = {.size = FIRST_OPTIONS_SIZE,
                                                  .assumption_count = 1};
    assert_true(is_accepted(&invalid_at_the_end));
    void *earlier = malloc(FIRST_OPTIONS_SIZE);
    assert_non_null(earlier);
    memcpy(earlier, &invalid_at_the_end, FIRST_OPTIONS_SIZE);
    assert_true(is_accepted(earlier));
    free(earlier);
}

TEST(an_assumption_needs_a_name_and_a_value)
{
    const struct spv2mimg_assumption list[] = {{"p.n", "8"}, {NULL, "8"}, {"p.n", NULL}};
    struct spv2mimg_options options = {.size = sizeof options, .assumption_count = 1};
    assert_false(is_accepted(&options));
    for (size_t i = 0; i < sizeof list / sizeof *list; i++) {
        options.assumptions = &list[i];
        assert_int_equal(is_accepted(&options), i == 0);
    }
}

static size_t instance_count_with(uint32_t flags)
{
    /* The same query, with OpReturn replaced by a use of its result. */
    enum { KEPT = sizeof one_query / sizeof *one_query - 2 };
    static const uint32_t ending[] = {
        0x000200dc, 8, /* OpEmitStreamVertex %8 */
        0x000100fd,    /* OpReturn */
        0x00010038,    /* OpFunctionEnd */
    };
    uint32_t words[KEPT + sizeof ending / sizeof *ending];
    memcpy(words, one_query, KEPT * sizeof *words);
    memcpy(words + KEPT, ending, sizeof ending);

    struct spv2mimg_options options = {.size = sizeof options, .flags = flags};
    struct spv2mimg *translator = spv2mimg_create(&options);
    assert_int_equal(spv2mimg_read(translator, words, sizeof words)->status, SPV2MIMG_OK);
    const struct spv2mimg_operation *operation =
        spv2mimg_translate(translator, mimg_find_target("gfx1030"), 0);
    assert_int_equal(operation->use, SPV2MIMG_USED);
    size_t count = operation->instance_count;
    spv2mimg_destroy(translator);
    return count;
}

TEST(only_expansion_gives_instances)
{
    assert_int_equal(instance_count_with(0), 0);
    assert_int_equal(instance_count_with(SPV2MIMG_LITERAL), 0);
    assert_int_equal(instance_count_with(SPV2MIMG_EXPAND), 1);
}

TEST(a_cost_needs_a_target_and_is_zero_without_a_module)
{
    const struct mimg_target *target = mimg_find_target("gfx1030");
    struct spv2mimg *translator = spv2mimg_create(NULL);
    assert_int_equal(spv2mimg_find_cost(translator, target)->longest->instructions->known, 0);
    assert_null(spv2mimg_source_at(translator, 0));
    spv2mimg_read(translator, one_query, sizeof one_query);
    assert_int_equal(spv2mimg_find_cost(translator, NULL)->status, SPV2MIMG_BAD_ARGUMENT);
    assert_int_equal(spv2mimg_find_cost(translator, target)->status, SPV2MIMG_OK);
    assert_null(spv2mimg_source_at(translator, 0));
    spv2mimg_destroy(translator);
}

TEST(an_operation_needs_a_module_an_index_and_a_target)
{
    struct spv2mimg *translator = spv2mimg_create(NULL);
    assert_int_equal(status_on(translator, "gfx1030", 0), SPV2MIMG_BAD_ARGUMENT);
    assert_int_equal(spv2mimg_read(translator, one_query, sizeof one_query)->operation_count, 1);
    assert_int_equal(status_on(translator, "gfx1030", 0), SPV2MIMG_OK);
    assert_int_equal(status_on(translator, "gfx1030", 1), SPV2MIMG_BAD_ARGUMENT);
    assert_int_equal(status_on(translator, "misspelt", 0), SPV2MIMG_BAD_ARGUMENT);
    assert_int_equal(status_on(translator, "gfx942", 0), SPV2MIMG_UNSUPPORTED);

    assert_int_equal(spv2mimg_read(translator, NULL, 0)->status, SPV2MIMG_NOT_SPIRV);
    assert_int_equal(status_on(translator, "gfx1030", 0), SPV2MIMG_BAD_ARGUMENT);
    spv2mimg_destroy(translator);
}

TEST(a_module_may_lie_at_any_address)
{
    _Alignas(uint32_t) char bytes[1 + sizeof one_query];
    memcpy(bytes + 1, one_query, sizeof one_query);
    struct spv2mimg *translator = spv2mimg_create(NULL);
    assert_int_equal(spv2mimg_read(translator, bytes + 1, sizeof one_query)->status, SPV2MIMG_OK);
    assert_int_equal(status_on(translator, "gfx1030", 0), SPV2MIMG_OK);
    spv2mimg_destroy(translator);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(later_options_are_accepted_while_they_are_zero),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(earlier_options_are_not_read_past_their_size),
        cmocka_unit_test(an_assumption_needs_a_name_and_a_value),
        cmocka_unit_test(only_expansion_gives_instances),
        cmocka_unit_test(a_cost_needs_a_target_and_is_zero_without_a_module),
        cmocka_unit_test(an_operation_needs_a_module_an_index_and_a_target),
        cmocka_unit_test(a_module_may_lie_at_any_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
