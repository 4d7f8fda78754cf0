#include "analysis/value_numbers.h"

#include "support/number.h"

enum { UNSEEN = 0, FIRST_TABLE_SIZE = 256 };

/* A node that waits for the numbers of its inputs. */
#define OPENED UINT32_MAX

/* The table of terms */

static uint32_t hash_term(const struct term *term)
{
    uint64_t hash = (uint64_t)term->kind << 16 | term->op;
    for (unsigned i = 0; i < 3; i++)
        hash = (hash ^ hash >> 29 ^ term->operand[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)(hash >> 32);
}

static bool same_term(const struct term *a, const struct term *b)
{
    return a->operand[0] == b->operand[0] && a->operand[1] == b->operand[1] &&
           a->operand[2] == b->operand[2] && a->op == b->op && a->kind == b->kind &&
           a->bits == b->bits && a->input_bits == b->input_bits;
}

/* The slot with that term's number, or the empty one where it belongs. */
static uint32_t *find_slot(const struct value_numbers *numbers, const struct term *term)
{
    uint32_t mask = numbers->table_size - 1, at = hash_term(term) & mask;
    for (; numbers->table[at] && !same_term(&numbers->terms.at[numbers->table[at]], term);
         at = (at + 1) & mask)
        budget_spend(numbers->graph->budget, 1);
    return &numbers->table[at];
}

static void grow_table(struct value_numbers *numbers)
{
    numbers->table_size = numbers->table_size ? numbers->table_size : FIRST_TABLE_SIZE;
    while (numbers->table_size / 4 <= numbers->terms.count)
        numbers->table_size *= 4;
    numbers->table = ARENA_ZEROED(numbers->scratch, uint32_t, numbers->table_size);
    for (uint32_t n = NO_NUMBER + 1; n < numbers->terms.count; n++)
        if (numbers->terms.at[n].kind != TERM_UNIQUE)
            *find_slot(numbers, &numbers->terms.at[n]) = n;
}

static uint32_t intern(struct value_numbers *numbers, struct term term)
{
    if (numbers->terms.count >= numbers->table_size / 2)
        grow_table(numbers);
    uint32_t *slot = find_slot(numbers, &term);
    if (!*slot) {
        *slot = numbers->terms.count;
        VECTOR_PUSH(numbers->scratch, numbers->terms, term);
    }
    return *slot;
}

/* For a node that equals only itself. Nothing looks its term up, so it stays out of the table. */
static uint32_t own_number(struct value_numbers *numbers)
{
    VECTOR_PUSH(numbers->scratch, numbers->terms, (struct term){.kind = TERM_UNIQUE});
    return numbers->terms.count - 1;
}

static uint32_t constant_number(struct value_numbers *numbers, uint64_t value)
{
    return intern(numbers, (struct term){.kind = TERM_CONSTANT,
                                         .operand = {(uint32_t)value, (uint32_t)(value >> 32)}});
}

uint32_t number_of_tuple(struct value_numbers *numbers, uint32_t a, uint32_t b, uint32_t c)
{
    return intern(numbers, (struct term){.kind = TERM_TUPLE, .operand = {a, b, c}});
}

/* Canonical forms. Each rewrite is exact, unless it says otherwise. */

static bool is_constant(const struct value_numbers *numbers, uint32_t number, uint64_t *value)
{
    const struct term *term = &numbers->terms.at[number];
    *value = (uint64_t)term->operand[1] << 32 | term->operand[0];
    return term->kind == TERM_CONSTANT;
}

static bool computes(const struct term *term, uint32_t op)
{
    return term->kind == TERM_COMPUTE && term->op == op;
}

static struct term arithmetic(uint32_t op, unsigned bits, uint32_t a, uint32_t b)
{
    return (struct term){TERM_COMPUTE, (uint8_t)bits, (uint8_t)bits, (uint16_t)op, {a, b}};
}

static uint32_t commutative(struct value_numbers *numbers, struct term term)
{
    uint32_t a = term.operand[0], b = term.operand[1];
    term.operand[0] = a < b ? a : b;
    term.operand[1] = a < b ? b : a;
    return intern(numbers, term);
}

uint32_t number_split_sum(const struct value_numbers *numbers, uint32_t number, uint64_t *constant)
{
    const struct term *term = &numbers->terms.at[number];
    if (is_constant(numbers, number, constant))
        return 0;
    if (computes(term, SpvOpIAdd) && is_constant(numbers, term->operand[1], constant))
        return term->operand[0];
    *constant = 0;
    return number;
}

/* The constant part is added last. */
uint32_t number_of_integer_sum(struct value_numbers *numbers, unsigned bits, uint32_t a, uint32_t b)
{
    uint64_t added_to_a, added_to_b;
    a = number_split_sum(numbers, a, &added_to_a);
    b = number_split_sum(numbers, b, &added_to_b);
    uint64_t added = (added_to_a + added_to_b) & number_mask(bits);
    uint32_t base = a && b ? commutative(numbers, arithmetic(SpvOpIAdd, bits, a, b)) : a | b;
    if (!base || !added)
        return base ? base : constant_number(numbers, added);
    return intern(numbers, arithmetic(SpvOpIAdd, bits, base, constant_number(numbers, added)));
}

static uint32_t negated(struct value_numbers *numbers, uint32_t negate, unsigned bits, uint32_t a)
{
    uint64_t value, sign = number_mask(bits) ^ number_mask(bits) >> 1;
    if (is_constant(numbers, a, &value))
        return constant_number(numbers,
                               negate == SpvOpFNegate ? value ^ sign : -value & number_mask(bits));
    if (computes(&numbers->terms.at[a], negate))
        return numbers->terms.at[a].operand[0];
    return intern(numbers, arithmetic(negate, bits, a, 0));
}

/* In the form `base * factor + constant`, so that 2 * (p + 1) equals 2 * p + 2. */
static uint32_t scaled(struct value_numbers *numbers, unsigned bits, uint32_t a, uint64_t factor)
{
    uint64_t added, inner_factor, mask = number_mask(bits);
    uint32_t base = number_split_sum(numbers, a, &added);
    uint32_t constant = constant_number(numbers, added * factor & mask);
    struct term inner = numbers->terms.at[base];
    if (computes(&inner, SpvOpIMul) && is_constant(numbers, inner.operand[1], &inner_factor)) {
        base = inner.operand[0];
        factor *= inner_factor;
    }
    factor &= mask;
    if (!base || !factor)
        return constant;
    if (factor == mask)
        base = negated(numbers, SpvOpSNegate, bits, base);
    else if (factor != 1)
        base = intern(numbers, arithmetic(SpvOpIMul, bits, base, constant_number(numbers, factor)));
    return number_of_integer_sum(numbers, bits, base, constant);
}

static uint32_t integer_product(struct value_numbers *numbers, struct term term)
{
    uint64_t factor;
    for (unsigned i = 0; i < 2; i++)
        if (is_constant(numbers, term.operand[i], &factor))
            return scaled(numbers, term.bits, term.operand[!i], factor);
    return commutative(numbers, term);
}

static uint32_t shifted_left(struct value_numbers *numbers, struct term term)
{
    uint64_t shift;
    if (is_constant(numbers, term.operand[1], &shift) && shift < term.bits)
        return scaled(numbers, term.bits, term.operand[0], UINT64_C(1) << shift);
    return intern(numbers, term);
}

/* Signs move out of a product. */
static uint32_t float_product(struct value_numbers *numbers, unsigned bits, uint32_t a, uint32_t b)
{
    uint32_t factors[2] = {a, b}, product = 0;
    bool negative = false;
    for (unsigned i = 0; i < 2; i++)
        if (computes(&numbers->terms.at[factors[i]], SpvOpFNegate)) {
            factors[i] = numbers->terms.at[factors[i]].operand[0];
            negative = !negative;
        }
    for (unsigned i = 0; i < 2 && !product; i++) {
        uint64_t value;
        double factor =
            is_constant(numbers, factors[i], &value) ? number_to_double(value, bits) : 0;
        if (factor == 1)
            product = factors[!i];
        else if (factor == -1)
            product = negated(numbers, SpvOpFNegate, bits, factors[!i]);
    }
    if (!product)
        product = commutative(numbers, arithmetic(SpvOpFMul, bits, factors[0], factors[1]));
    return negative ? negated(numbers, SpvOpFNegate, bits, product) : product;
}

static uint32_t float_sum(struct value_numbers *numbers, unsigned bits, uint32_t a, uint32_t b)
{
    if (a == b)
        return float_product(numbers, bits, a,
                             constant_number(numbers, number_from_double(2, bits)));
    return commutative(numbers, arithmetic(SpvOpFAdd, bits, a, b));
}

/* The hardware has no division: it multiplies by the reciprocal. */
static uint32_t float_quotient(struct value_numbers *numbers, unsigned bits, uint32_t a, uint32_t b)
{
    uint64_t value;
    uint32_t one = constant_number(numbers, number_from_double(1, bits)), reciprocal;
    if (is_constant(numbers, b, &value) && number_to_double(value, bits) != 0)
        reciprocal =
            constant_number(numbers, number_from_double(1 / number_to_double(value, bits), bits));
    else
        reciprocal = intern(numbers, arithmetic(SpvOpFDiv, bits, one, b));
    return a == one ? reciprocal : float_product(numbers, bits, a, reciprocal);
}

/* Not exact, but a driver fuses and splits as it likes, unless the operation is precise. */
static uint32_t split_fma(struct value_numbers *numbers, struct term fma)
{
    uint64_t addend;
    uint32_t product = float_product(numbers, fma.bits, fma.operand[0], fma.operand[1]);
    if (is_constant(numbers, fma.operand[2], &addend) && number_to_double(addend, fma.bits) == 0)
        return product;
    return float_sum(numbers, fma.bits, product, fma.operand[2]);
}

static uint32_t canonical(struct value_numbers *numbers, struct term term)
{
    uint32_t a = term.operand[0], b = term.operand[1];
    switch (term.op) {
    case SpvOpSNegate:
    case SpvOpFNegate:
        return negated(numbers, term.op, term.bits, a);
    case SpvOpIAdd:
        return number_of_integer_sum(numbers, term.bits, a, b);
    case SpvOpISub:
        return number_of_integer_sum(numbers, term.bits, a,
                                     negated(numbers, SpvOpSNegate, term.bits, b));
    case SpvOpIMul:
        return integer_product(numbers, term);
    case SpvOpShiftLeftLogical:
        return shifted_left(numbers, term);
    case SpvOpFAdd:
        return float_sum(numbers, term.bits, a, b);
    case SpvOpFSub:
        return float_sum(numbers, term.bits, a, negated(numbers, SpvOpFNegate, term.bits, b));
    case SpvOpFMul:
        return float_product(numbers, term.bits, a, b);
    case SpvOpFDiv:
        return float_quotient(numbers, term.bits, a, b);
    case SpvOpBitwiseAnd:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
    case GLSL_OP(FMin):
    case GLSL_OP(FMax):
    case GLSL_OP(SMin):
    case GLSL_OP(SMax):
    case GLSL_OP(UMin):
    case GLSL_OP(UMax):
        return commutative(numbers, term);
    default:
        return intern(numbers, term);
    }
}

/* Nodes */

/* The way out of the branch above a phi that leads to this input alone; NULL if there is none. */
static const struct node *side_of(const struct graph *graph, const struct node *phi,
                                  const struct node *input)
{
    const struct cfg *cfg = &graph->cfg;
    uint32_t branch = cfg->blocks.at[phi->phi.block].idom,
             edge = cfg->blocks.at[phi->phi.block].first_in;
    if (branch == NONE || cfg->blocks.at[branch].end != ENDS_IN_BRANCH ||
        cfg->blocks.at[phi->phi.block].in_count != 2)
        return NULL;
    if (cfg->edges.at[edge].predicate != input->phi_input.predicate)
        edge = cfg->edges.at[edge].next_in;
    FOR_EACH_OUT_EDGE(e, cfg, branch) {
        uint32_t to = cfg->edges.at[e].to;
        if (e == edge ||
            (cfg->blocks.at[to].in_count == 1 && cfg_dominates(cfg, to, cfg->edges.at[edge].from)))
            return graph_branch_edge(graph, e);
    }
    return NULL;
}

/* What a node's number is made from. */
struct recipe {
    enum { AS_NOTHING, AS_ITSELF, AS_CONSTANT, AS_COPY, AS_SELECT, AS_WRITTEN } how;
    uint32_t inputs[3]; /* NO_NODE past the last */
};

struct wanted_node {
    uint32_t index;
    struct recipe recipe; /* once it is opened */
};

/* A phi after an if and its else is a select, and so equals those of other copies of that if. */
static bool read_phi_as_select(const struct graph *graph, const struct node *phi,
                               struct recipe *recipe)
{
    const struct node *inputs[2];
    if (!phi_has_two_forward_inputs(graph, phi, inputs))
        return false;
    const struct node *first = side_of(graph, phi, inputs[0]),
                      *second = side_of(graph, phi, inputs[1]);
    if (!first || !second || first == second)
        return false;
    bool first_if_true = first->edge.taken_if;
    *recipe = (struct recipe){AS_SELECT,
                              {first->edge.condition, inputs[!first_if_true]->phi_input.value,
                               inputs[first_if_true]->phi_input.value}};
    return true;
}

/* False if folding changes nothing about the node. */
static bool read_folded(const struct solution *solution, uint32_t index, struct recipe *recipe)
{
    const struct node *node = graph_node(solution->graph, index);
    if (solution_is_constant(solution, index) || node->kind == NODE_UNDEFINED) {
        recipe->how = node->kind == NODE_UNDEFINED ? AS_ITSELF : AS_CONSTANT;
        return true;
    }
    uint32_t source = solution_source(solution, index);
    if (source != index) {
        *recipe = (struct recipe){AS_COPY, {source}};
        return true;
    }
    return node->kind == NODE_PHI && read_phi_as_select(solution->graph, node, recipe);
}

static void read_recipe(const struct value_numbers *numbers, uint32_t index, struct recipe *recipe)
{
    const struct node *node = graph_node(numbers->graph, index);
    *recipe = (struct recipe){AS_WRITTEN, {NO_NODE}};
    if (numbers->solution && read_folded(numbers->solution, index, recipe))
        return;
    switch (node->kind) {
    case NODE_UNDEFINED:
    case NODE_UNKNOWN:
    case NODE_GLOBAL:
        recipe->how = AS_NOTHING;
        break;
    case NODE_CONSTANT:
        recipe->how = AS_CONSTANT;
        break;
    case NODE_NONUNIFORM:
        *recipe = (struct recipe){AS_COPY, {node->nonuniform.value}};
        break;
    case NODE_COMPONENT:
        if (node->component.origin <= FROM_TEXEL)
            recipe->inputs[0] = node->component.source;
        else
            recipe->how = AS_ITSELF;
        break;
    case NODE_ACCESS_CHAIN:
    case NODE_COMPUTE:
    case NODE_OPAQUE:
    case NODE_SELECT:
        recipe->how = node->kind == NODE_SELECT ? AS_SELECT : AS_WRITTEN;
        memcpy(recipe->inputs, node->inputs, sizeof recipe->inputs);
        break;
    default:
        recipe->how = AS_ITSELF;
    }
}

static uint32_t number_operation(struct value_numbers *numbers, const struct node *node,
                                 const uint32_t operand[3])
{
    static const uint8_t term_kinds[] = {
        [NODE_COMPONENT] = TERM_COMPONENT,
        [NODE_ACCESS_CHAIN] = TERM_ACCESS_CHAIN,
        [NODE_COMPUTE] = TERM_COMPUTE,
        [NODE_OPAQUE] = TERM_OPAQUE,
    };
    uint32_t second = node->kind == NODE_COMPONENT ? node->component.index : operand[1];
    struct term term = {term_kinds[node->kind],
                        node->bits,
                        node->input_bits,
                        node->op,
                        {operand[0], second, operand[2]}};
    if (!numbers->solution || node->kind != NODE_COMPUTE || node->bits < 16)
        return intern(numbers, term);
    if (node->op == GLSL_OP(Fma) && node->simplifies && operand[2])
        return split_fma(numbers, term);
    return canonical(numbers, term);
}

static uint32_t follow_recipe(struct value_numbers *numbers, uint32_t index,
                              const struct recipe *recipe)
{
    const struct solution *solution = numbers->solution;
    const struct node *node = graph_node(numbers->graph, index);
    uint32_t operand[3] = {0};
    for (unsigned i = 0; i < 3 && recipe->inputs[i]; i++) {
        operand[i] = numbers->of_node[recipe->inputs[i]];
        /* One that is still open is part of a cycle. */
        if (operand[i] == NO_NUMBER || operand[i] == OPENED)
            return solution && recipe->how != AS_COPY ? own_number(numbers) : NO_NUMBER;
    }
    switch (recipe->how) {
    case AS_NOTHING:
        return NO_NUMBER;
    case AS_ITSELF:
        return own_number(numbers);
    case AS_CONSTANT:
        return constant_number(numbers,
                               solution ? solution_value(solution, index) : node_constant(node));
    case AS_COPY:
        return operand[0];
    case AS_SELECT:
        if (solution && operand[1] == operand[2])
            return operand[1];
        return intern(numbers, (struct term){.kind = TERM_SELECT,
                                             .operand = {operand[0], operand[1], operand[2]}});
    default:
        return number_operation(numbers, node, operand);
    }
}

static void ask_for(struct value_numbers *numbers, uint32_t node)
{
    if (numbers->of_node[node] == UNSEEN)
        VECTOR_PUSH(numbers->scratch, numbers->wanted, (struct wanted_node){.index = node});
}

uint32_t number_of_node(struct value_numbers *numbers, uint32_t node)
{
    ask_for(numbers, node);
    while (numbers->wanted.count) {
        VECTOR_RESERVE(numbers->scratch, numbers->wanted, 3U); /* so that `top` stays in place */
        struct wanted_node *top = &numbers->wanted.at[numbers->wanted.count - 1];
        uint32_t *number = &numbers->of_node[top->index];
        if (*number == UNSEEN) {
            *number = OPENED;
            read_recipe(numbers, top->index, &top->recipe);
            for (unsigned i = 0; i < 3 && top->recipe.inputs[i]; i++)
                ask_for(numbers, top->recipe.inputs[i]);
            continue;
        }
        if (*number == OPENED)
            *number = follow_recipe(numbers, top->index, &top->recipe);
        numbers->wanted.count--;
    }
    return numbers->of_node[node];
}

void value_numbers_equate(struct value_numbers *numbers, const struct graph_site *site,
                          const struct graph_site *original)
{
    numbers->of_node[site->inputs] = numbers->of_node[original->inputs];
}

struct value_numbers value_numbers_start(const struct graph *graph, const struct solution *solution,
                                         struct arena *scratch)
{
    struct value_numbers numbers = {.graph = graph,
                                    .solution = solution,
                                    .scratch = scratch,
                                    .of_node = ARENA_ZEROED(scratch, uint32_t, graph->nodes.count)};
    while (numbers.terms.count <= NO_NUMBER)
        VECTOR_PUSH(scratch, numbers.terms, (struct term){0});
    for (uint32_t s = 0; s < graph->sites.count; s++)
        numbers.of_node[graph->sites.at[s].inputs] = own_number(&numbers);
    return numbers;
}
