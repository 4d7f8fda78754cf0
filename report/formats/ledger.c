#include "report/formats/ledger.h"

#include "report/array.h"

/* How many rows wait before they are folded, at least. */
enum { UNFOLDED_ROWS = 256 };

/* What two rows have in common, in rising order. */
enum likeness { SAME_KEY, SAME_SHADER, SAME_MODULE, SAME_USE };

static void append(struct ledger *ledger, struct ledger_row *row)
{
    if (!row || !ARRAY_PUSH(ledger->rows, ledger->count, ledger->capacity, row)) {
        ledger->failed = true;
        free(row);
    }
}

void ledger_add(struct ledger *ledger, const struct ledger_row *row)
{
    size_t size = strlen(row->name) + strlen(row->place) + strlen(row->fix) + strlen(row->path) + 4;
    struct ledger_row *copy = malloc(sizeof *copy + size);
    if (copy) {
        char *strings = (char *)(copy + 1);
        *copy = *row;
        copy->name = pack_string(&strings, row->name);
        copy->place = pack_string(&strings, row->place);
        copy->fix = pack_string(&strings, row->fix);
        copy->path = pack_string(&strings, row->path);
        copy->shaders = 1;
        copy->peak = amount_size(row->runs);
    }
    append(ledger, copy);
}

static int order_up_to(const struct ledger_row *a, const struct ledger_row *b, enum likeness most)
{
    int order = strcmp(a->name, b->name);
    order = order ? order : strcmp(a->place, b->place);
    order = order || most < SAME_SHADER ? order : THREE_WAY(a->shader, b->shader);
    order = order || most < SAME_MODULE ? order : THREE_WAY(a->ordinal, b->ordinal);
    order = order || most < SAME_USE ? order : THREE_WAY(a->index, b->index);
    return order || most < SAME_USE ? order : THREE_WAY(a->instance, b->instance);
}

static int order_for_folding(const void *a, const void *b)
{
    return order_up_to(*(struct ledger_row *const *)a, *(struct ledger_row *const *)b, SAME_USE);
}

static int order_by_cost(const struct ledger_row *a, const struct ledger_row *b)
{
    int order = order_by_size(&b->cost, &a->cost);
    return order ? order : THREE_WAY(amount_size(b->runs), amount_size(a->runs));
}

/* Returns the one that stays, and frees the other. */
static struct ledger_row *join(struct ledger_row *a, struct ledger_row *b, enum likeness likeness)
{
    bool keeps_b = likeness == SAME_SHADER ? order_by_cost(a, b) > 0 : b->peak > a->peak;
    struct ledger_row *kept = keeps_b ? b : a, *other = keeps_b ? a : b;
    if (likeness != SAME_SHADER) {
        cost_add(&kept->cost, &other->cost);
        amount_add(&kept->runs, other->runs, 1);
        kept->shaders += likeness == SAME_KEY ? other->shaders : 0;
    }
    free(other);
    return kept;
}

static void fold(struct ledger *ledger, enum likeness least)
{
    struct ledger_row **rows = ledger->rows;
    array_sort(rows, ledger->count, sizeof *rows, order_for_folding);
    for (enum likeness likeness = SAME_USE; likeness-- > least;) {
        size_t kept = 0;
        for (size_t i = 0; i < ledger->count; i++) {
            if (kept > 0 && order_up_to(rows[kept - 1], rows[i], likeness) == 0)
                rows[kept - 1] = join(rows[kept - 1], rows[i], likeness);
            else
                rows[kept++] = rows[i];
        }
        ledger->count = kept;
    }
}

void ledger_end_module(struct ledger *ledger)
{
    if (ledger->count < ledger->fold_at)
        return;
    fold(ledger, SAME_SHADER);
    ledger->fold_at = ledger->count * 2 + UNFOLDED_ROWS;
}

void ledger_merge(struct ledger *into, struct ledger *from)
{
    into->failed |= from->failed;
    for (size_t i = 0; i < from->count; i++)
        append(into, from->rows[i]);
    from->count = 0;
    ledger_free(from);
}

static int order_rows(const void *left, const void *right)
{
    const struct ledger_row *a = *(struct ledger_row *const *)left;
    const struct ledger_row *b = *(struct ledger_row *const *)right;
    int order = order_by_cost(a, b);
    return order ? order : order_up_to(a, b, SAME_KEY);
}

void ledger_finish(struct ledger *ledger)
{
    fold(ledger, SAME_KEY);
    array_sort(ledger->rows, ledger->count, sizeof *ledger->rows, order_rows);
}

void ledger_free(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->count; i++)
        free(ledger->rows[i]);
    free(ledger->rows);
    *ledger = (struct ledger){0};
}
