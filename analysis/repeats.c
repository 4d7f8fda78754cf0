#include "analysis/repeats.h"

#include "analysis/image_writes.h"
#include "analysis/value_numbers.h"

/* How many earlier sites with the same operands are tried for one that dominates. */
enum { MAX_TRIES = 8 };

struct search {
    const struct program *program;
    const struct graph *graph;
    struct arena *scratch;
    struct value_numbers numbers;
    const bool *candidates; /* by site */
    struct repeat *repeats;
    index_vector latest; /* by key, the latest original plus 1 */
    uint32_t *earlier;   /* by site, the original before it with its key, likewise */
    uint32_t *leaders;   /* by block, or NULL: see find_leaders */
};

/* By site, whether its function takes the same image elsewhere. NULL if none does. */
static const bool *find_candidates(const struct program *program, struct arena *scratch)
{
    const struct graph *graph = &program->graph;
    uint32_t *latest = ARENA_ZEROED(scratch, uint32_t, program->resources.sets.count);
    bool *candidates = ARENA_ZEROED(scratch, bool, graph->sites.count), any = false;
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        const struct graph_site *site = &graph->sites.at[s];
        enum access_action action = site->signature->access.action;
        if (!site_is_sound(site) || action == ACCESS_STORE || action == ACCESS_ATOMIC)
            continue;
        uint32_t *other = &latest[program->resources.sites[s].image.set];
        if (*other &&
            site_function(graph, &graph->sites.at[*other - 1]) == site_function(graph, site))
            any = candidates[s] = candidates[*other - 1] = true;
        *other = s + 1;
    }
    return any ? candidates : NULL;
}

static bool start_search(struct search *search, const struct program *program,
                         struct arena *scratch)
{
    const struct graph *graph = &program->graph;
    *search = (struct search){.program = program,
                              .graph = graph,
                              .scratch = scratch,
                              .candidates = find_candidates(program, scratch)};
    if (!search->candidates)
        return false;
    search->earlier = ARENA_ARRAY(scratch, uint32_t, graph->sites.count);
    search->repeats = ARENA_ARRAY(graph->module->arena, struct repeat, graph->sites.count);
    for (uint32_t s = 0; s < graph->sites.count; s++)
        search->repeats[s] = (struct repeat){NONE, NONE, NONE, false};
    return true;
}

static uint32_t extend_key(struct search *search, uint32_t key, uint32_t number, uint32_t tag)
{
    return key == NO_NUMBER || number == NO_NUMBER
               ? NO_NUMBER
               : number_of_tuple(&search->numbers, key, number, tag);
}

static uint32_t *latest_with_key(struct search *search, uint32_t key)
{
    while (search->latest.count <= key)
        VECTOR_PUSH(search->scratch, search->latest, 0);
    return &search->latest.at[key];
}

static bool always_runs_before(const struct search *search, uint32_t first, uint32_t second)
{
    uint32_t block = search->graph->sites.at[first].block;
    return cfg_dominates(&search->graph->cfg, search->leaders ? search->leaders[block] : block,
                         search->graph->sites.at[second].block);
}

/* An earlier site with the key, from `first_allowed` on. Without one, this site is noted as one. */
static uint32_t find_original(struct search *search, uint32_t site, uint32_t key,
                              uint32_t first_allowed)
{
    if (key == NO_NUMBER)
        return NONE;
    uint32_t *latest = latest_with_key(search, key), other = *latest;
    for (unsigned i = 0; i < MAX_TRIES && other > first_allowed;
         i++, other = search->earlier[other - 1])
        if (always_runs_before(search, other - 1, site))
            return other - 1;
    search->earlier[site] = *latest;
    *latest = site + 1;
    return NONE;
}

static uint32_t key_as_written(struct search *search, const struct graph_site *site)
{
    const uint32_t *inst = site_inst(search->graph, site);
    uint32_t key = number_of_tuple(&search->numbers, inst_op(inst), inst[1], site->signature->mask);
    for (uint32_t i = 0; i < site->signature->operand_count; i++)
        key = extend_key(
            search, key,
            number_of_node(&search->numbers, search->graph->lists.at[site->first_operand + i]), 0);
    return key;
}

const struct repeat *find_duplicates(const struct program *program, struct arena *scratch)
{
    struct search search;
    if (!start_search(&search, program, scratch))
        return NULL;
    search.numbers = value_numbers_start(search.graph, NULL, scratch);
    for (uint32_t s = 0; s < search.graph->sites.count; s++) {
        const struct graph_site *site = &search.graph->sites.at[s];
        if (search.candidates[s] && access_has_sampler(&site->signature->access))
            search.repeats[s].original =
                find_original(&search, s, key_as_written(&search, site), 0);
    }
    return search.repeats;
}

/* All that makes two results differ, but for the operands. */
static uint32_t traits_of(const struct search *search, uint32_t index)
{
    const struct access *access = &search->graph->sites.at[index].signature->access;
    const struct nonuniform_handles *nonuniform = search->program->nonuniform;
    const bool flags[] = {access->projective,
                          access->sparse,
                          access->nontemporal,
                          access->result.is_float,
                          access->result.is_signed,
                          nonuniform && nonuniform[index].image,
                          nonuniform && nonuniform[index].sampler};
    uint32_t traits =
        (uint32_t)access->action << 16 | (uint32_t)access->result.count << 8 | access->result.bits;
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        traits = traits << 1 | flags[i];
    return traits;
}

/* Whether the instruction is the same without it. A load's offset goes into its coordinate. */
static bool has_no_effect(const struct search *search, const struct graph_site *site, unsigned role,
                          uint32_t node)
{
    bool loads = site->signature->access.action == ACCESS_LOAD;
    if (role == ROLE_OFFSET && loads)
        return true;
    return (role == ROLE_BIAS || role == ROLE_OFFSET || (role == ROLE_LOD && loads)) &&
           solution_equals(search->numbers.solution, node, 0);
}

static uint32_t operand_number(struct search *search, const struct graph_site *site, unsigned role,
                               unsigned component)
{
    const struct access *access = &site->signature->access;
    uint32_t number =
        number_of_node(&search->numbers, site_operand(search->graph, site, role, component));
    if (role != ROLE_COORDINATE || access->action != ACCESS_LOAD ||
        component >= access->operand[ROLE_OFFSET].count)
        return number;
    uint32_t offset =
        number_of_node(&search->numbers, site_operand(search->graph, site, ROLE_OFFSET, component));
    if (number == NO_NUMBER || offset == NO_NUMBER)
        return NO_NUMBER;
    if (access->operand[ROLE_COORDINATE].bits != 32 || access->operand[ROLE_OFFSET].bits != 32)
        return number_of_tuple(&search->numbers, number, offset, access->operand[ROLE_OFFSET].bits);
    return number_of_integer_sum(&search->numbers, 32, number, offset);
}

static uint32_t folded_key(struct search *search, uint32_t index)
{
    const struct graph *graph = search->graph;
    const struct graph_site *site = &graph->sites.at[index];
    const struct access *access = &site->signature->access;
    uint32_t key = extend_key(search, 0, number_of_node(&search->numbers, site_image(graph, site)),
                              traits_of(search, index));
    if (access_has_sampler(access))
        key =
            extend_key(search, key, number_of_node(&search->numbers, site_sampler(graph, site)), 0);
    for (unsigned role = 0; role < ROLE_COUNT; role++)
        for (unsigned i = 0; i < access->operand[role].count; i++)
            if (!has_no_effect(search, site, role, site_operand(graph, site, role, i)))
                key = extend_key(search, key, operand_number(search, site, role, i),
                                 role << 16 | i << 8 | access->operand[role].bits);
    return key;
}

/*
 * By block, the first one from which control cannot but come to it, once specialization constants
 * have decided their branches. A driver has made one block of them.
 */
static uint32_t *find_leaders(const struct solution *solution, struct arena *scratch)
{
    const struct cfg *cfg = &solution->graph->cfg;
    uint32_t *leaders = ARENA_ARRAY(scratch, uint32_t, cfg->blocks.count);
    uint32_t *ways_out = ARENA_ZEROED(scratch, uint32_t, cfg->blocks.count);
    for (uint32_t e = 0; e < cfg->edges.count; e++)
        ways_out[cfg->edges.at[e].from] += solution_reaches(solution, cfg->edges.at[e].predicate);
    for (uint32_t i = 0; i < cfg->blocks.count; i++) {
        uint32_t block = cfg->order[i], ways_in = 0, from = NONE;
        FOR_EACH_IN_EDGE(e, cfg, block) {
            if (solution_reaches(solution, cfg->edges.at[e].predicate)) {
                ways_in++;
                from = cfg->edges.at[e].from;
            }
        }
        bool follows = ways_in == 1 && ways_out[from] == 1 && cfg->blocks.at[from].rank < i;
        leaders[block] = follows ? leaders[from] : block;
    }
    return leaders;
}

/* Among the sites that the view uses, and `other` does not. */
static void merge_in_view(struct search *search, const struct view *view, const struct view *other)
{
    const struct graph *graph = search->graph;
    struct image_writes writes = image_writes_start(search->program, search->scratch);
    search->numbers = value_numbers_start(graph, &view->solution, search->scratch);
    search->latest.count = 0;
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        const struct graph_site *site = &graph->sites.at[s];
        uint32_t since = image_writes_pass(&writes, s);
        if (!search->candidates[s] || since == NONE || !view_uses_site(view, site) ||
            (other && view_uses_site(other, site)))
            continue;
        uint32_t original = find_original(search, s, folded_key(search, s), since);
        if (original == NONE)
            continue;
        search->repeats[s] =
            (struct repeat){original, NONE, search->repeats[original].first_repeat, false};
        search->repeats[original].first_repeat = s;
        value_numbers_equate(&search->numbers, site, &graph->sites.at[original]);
    }
}

static void mark_specialized_merges(struct search *search)
{
    const struct graph *graph = search->graph;
    search->numbers =
        value_numbers_start(graph, &search->program->generic.solution, search->scratch);
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        struct repeat *repeat = &search->repeats[s];
        if (repeat->original == NONE)
            continue;
        const struct graph_site *site = &graph->sites.at[s],
                                *original = &graph->sites.at[repeat->original];
        uint32_t key = folded_key(search, s);
        repeat->rests_on_spec = key == NO_NUMBER || key != folded_key(search, repeat->original) ||
                                !cfg_dominates(&graph->cfg, original->block, site->block);
        if (!repeat->rests_on_spec)
            value_numbers_equate(&search->numbers, site, original);
    }
}

const struct repeat *find_merges(const struct program *program, struct value_numbers *numbers,
                                 struct arena *scratch)
{
    struct search search;
    if (!start_search(&search, program, scratch))
        return NULL;
    if (program->graph.has_specs) {
        merge_in_view(&search, &program->variant, &program->chosen);
        search.leaders = find_leaders(&program->chosen.solution, scratch);
    }
    merge_in_view(&search, &program->chosen, NULL);
    *numbers = search.numbers;
    if (program->graph.has_specs)
        mark_specialized_merges(&search);
    return search.repeats;
}
