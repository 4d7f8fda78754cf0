/* Integer expressions such as `4*2+3`, which macros leave in assembly. They wrap at 64 bits. */
#include "scan.h"

enum { MAX_PENDING = 32 };

/* LLVM follows the GNU assembler, where the bitwise operators bind tighter than + and -. */
enum binding { BINDS_NOTHING, BINDS_SUM, BINDS_BITS, BINDS_PRODUCT, BINDS_PREFIX };

/* An operator that waits for its right operand, or an open parenthesis. */
struct pending {
    uint64_t left;
    enum binding binding;
    char symbol;
};

struct evaluator {
    struct pending pending[MAX_PENDING];
    unsigned count, open_parentheses;
    uint64_t value;
};

static bool push(struct evaluator *e, uint64_t left, enum binding binding, char symbol)
{
    if (e->count == MAX_PENDING)
        return false;
    e->pending[e->count++] = (struct pending){left, binding, symbol};
    return true;
}

static bool divide(int64_t left, char symbol, uint64_t *value)
{
    int64_t right = (int64_t)*value;
    if (right == 0 || (left == INT64_MIN && right == -1))
        return false;
    *value = (uint64_t)(symbol == '/' ? left / right : left % right);
    return true;
}

static bool apply(struct pending operation, uint64_t *value)
{
    uint64_t left = operation.left, right = *value;
    switch (operation.symbol) {
    case '+':
        *value = left + right;
        return true;
    case '-':
        *value = left - right;
        return true;
    case '*':
        *value = left * right;
        return true;
    case '|':
        *value = left | right;
        return true;
    case '&':
        *value = left & right;
        return true;
    case '^':
        *value = left ^ right;
        return true;
    case '~':
        *value = ~right;
        return true;
    case '!':
        *value = !right;
        return true;
    case '<':
    case '>':
        *value = operation.symbol == '<' ? left << right % 64 : left >> right % 64;
        return right < 64;
    default:
        return divide((int64_t)left, operation.symbol, value);
    }
}

/* Applies what waits and binds at least so tightly. */
static bool reduce(struct evaluator *e, enum binding binding)
{
    while (e->count > 0 && e->pending[e->count - 1].binding >= binding)
        if (!apply(e->pending[--e->count], &e->value))
            return false;
    return true;
}

static bool opens_term(char c)
{
    return c == '(' || c == '+' || c == '-' || c == '~' || c == '!';
}

/* ( "(" | "+" | "-" | "~" | "!" )* literal ")"* */
static bool take_term(struct scanner *in, struct evaluator *e)
{
    char c;
    while (skip_blanks(in), c = peek(in), opens_term(c)) {
        in->at++;
        e->open_parentheses += c == '(';
        if (!push(e, 0, c == '(' ? BINDS_NOTHING : BINDS_PREFIX, c))
            return false;
    }
    if (!take_literal(in, &e->value))
        return false;
    for (; e->open_parentheses > 0 && take(in, ')'); e->open_parentheses--, e->count--)
        if (!reduce(e, BINDS_SUM))
            return false;
    return true;
}

/* Takes nothing if no operator is next. */
static enum binding take_operator(struct scanner *in, char *symbol)
{
    struct scanner rest = *in;
    enum binding binding = BINDS_PRODUCT;
    skip_blanks(&rest);
    *symbol = peek(&rest);
    if (take_text(&rest, "+") || take_text(&rest, "-"))
        binding = BINDS_SUM;
    else if (take_text(&rest, "|") || take_text(&rest, "&") || take_text(&rest, "^"))
        binding = BINDS_BITS;
    else if (!take_text(&rest, "*") && !take_text(&rest, "/") && !take_text(&rest, "%") &&
             !take_text(&rest, "<<") && !take_text(&rest, ">>"))
        return BINDS_NOTHING;
    *in = rest;
    return binding;
}

bool mimg_take_expression(struct scanner *in, uint64_t *value)
{
    struct evaluator e = {.count = 0};
    for (;;) {
        char symbol;
        if (!take_term(in, &e))
            return false;
        enum binding binding = take_operator(in, &symbol);
        if (binding == BINDS_NOTHING)
            break;
        if (!reduce(&e, binding) || !push(&e, e.value, binding, symbol))
            return false;
    }
    if (e.open_parentheses > 0 || !reduce(&e, BINDS_SUM))
        return false;
    *value = e.value;
    return true;
}
