#include "translate/levels.h"

/* The others speak of single instances. */
enum { ADVICE_AT_EVERY_LEVEL = ADVICE_BRANCHED_IN_LOOP };

static void take_literally(struct facts *facts)
{
    struct access *access = &facts->access;
    if (facts->use == SITE_UNREAD)
        facts->use = SITE_USED;
    access->read = operand_all(&access->result);
    access->result_unread = !access->result.count;
    access->read_as_f16 = access->read_as_is = access->result.half_loss = 0;
    access->operand[ROLE_VALUE].count = facts->written_texel_count;
}

void facts_at_level(struct facts *facts, const struct request *request, uint32_t site)
{
    bool shows_instances = request->options & SPV2MIMG_EXPAND;
    facts_of_site(facts, request->analysis, site, shows_instances, request->arena);
    if (!shows_instances)
        facts->advice &= ADVICE_AT_EVERY_LEVEL;
    if (request->options & SPV2MIMG_LITERAL)
        take_literally(facts);
}

static bool is_zero(const struct operand *operand)
{
    bool zero = operand_is_constant(operand);
    for (unsigned i = 0; zero && i < operand->count; i++)
        zero = !operand->value[i];
    return zero;
}

void compare_callers(struct facts *all, const struct facts *instance, struct arena *arena)
{
    static const uint8_t folding_roles[] = {ROLE_BIAS, ROLE_LOD, ROLE_OFFSET};
    const struct access *a = &all->access, *b = &instance->access;
    if (all->path == instance->path || all->use != SITE_USED || instance->use != SITE_USED ||
        all->problem.kind || instance->problem.kind)
        return;
    for (size_t i = 0; i < sizeof folding_roles; i++)
        if (is_zero(&a->operand[folding_roles[i]]) != is_zero(&b->operand[folding_roles[i]]))
            all->callers_differ = arena_format(arena, "%s is zero for some, so it does not fold",
                                               image_role_name(folding_roles[i]));
    if (a->read != b->read && (a->action != ACCESS_GATHER || a->operand[ROLE_OFFSETS].count))
        all->callers_differ = "some read fewer components, but all of them get the same dmask";
    if (a->coherent != b->coherent)
        all->callers_differ = "only some of the images are coherent";
    if (access_has_implicit_lod(a) && a->has_derivatives != b->has_derivatives)
        all->callers_differ = "in the stages without derivatives it samples level 0 instead";
}
