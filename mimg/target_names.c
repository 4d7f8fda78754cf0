/* Targets by the names that people know, and suggestions for names that are nearly right. */
#include "internal.h"

#include <string.h>

struct alias {
    const char *name, *target;
};

/* clang-format off */
static const struct alias aliases[] = {
    /* An architecture stands for its first discrete chip. */
    {"gcn1", "gfx600"}, {"gcn2", "gfx700"}, {"gcn3", "gfx802"}, {"gcn4", "gfx803"},
    {"gcn5", "gfx900"},
    {"cdna", "gfx908"}, {"cdna1", "gfx908"}, {"cdna2", "gfx90a"}, {"cdna3", "gfx942"},
    {"cdna4", "gfx950"},
    {"rdna", "gfx1010"}, {"rdna1", "gfx1010"}, {"rdna2", "gfx1030"}, {"rdna3", "gfx1100"},
    {"rdna3.5", "gfx1150"}, {"rdna4", "gfx1200"},
    /* Chips, as Mesa and Linux name them. */
    {"polaris", "gfx803"}, {"polaris12", "gfx803"}, {"vegam", "gfx803"},
    {"vega", "gfx900"}, {"vega10", "gfx900"}, {"vega12", "gfx904"}, {"vega20", "gfx906"},
    {"vega56", "gfx900"}, {"vega64", "gfx900"},
    {"raven", "gfx902"}, {"picasso", "gfx902"}, {"raven2", "gfx909"},
    {"renoir", "gfx90c"}, {"cezanne", "gfx90c"},
    {"arcturus", "gfx908"}, {"mi100", "gfx908"}, {"aldebaran", "gfx90a"}, {"mi200", "gfx90a"},
    {"mi300", "gfx942"},
    {"navi10", "gfx1010"}, {"navi12", "gfx1011"}, {"navi14", "gfx1012"},
    {"cyan-skillfish", "gfx1013"},
    {"navi21", "gfx1030"}, {"sienna-cichlid", "gfx1030"},
    {"navi22", "gfx1031"}, {"navy-flounder", "gfx1031"},
    {"navi23", "gfx1032"}, {"dimgrey-cavefish", "gfx1032"},
    {"navi24", "gfx1034"}, {"beige-goby", "gfx1034"},
    {"vangogh", "gfx1033"}, {"rembrandt", "gfx1035"}, {"raphael", "gfx1036"},
    {"navi31", "gfx1100"}, {"navi32", "gfx1101"}, {"navi33", "gfx1102"}, {"phoenix", "gfx1103"},
    {"strix-point", "gfx1150"}, {"strix-halo", "gfx1151"}, {"krackan-point", "gfx1152"},
    {"navi44", "gfx1200"}, {"navi48", "gfx1201"},
};
/* clang-format on */

const char *mimg_target_alias_at(size_t index)
{
    return index < COUNT_OF(aliases) ? aliases[index].name : NULL;
}

/* LLVM's names, then the aliases; NULL past the last. */
static const char *known_name_at(size_t index)
{
    if (index < mimg_target_count)
        return mimg_target_at(index)->name;
    return mimg_target_alias_at(index - mimg_target_count);
}

enum { KEY_SIZE = 24 };

/* A name in lower case, without separators. One that is too long for any target is cut. */
struct key {
    char text[KEY_SIZE];
    size_t length;
};

/* tolower would depend on the locale. */
static char lower_case(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* A target id ends in features such as ":xnack-", on which no image instruction depends. */
static bool is_feature_list(const char *text)
{
    while (strncmp(text, ":xnack", strlen(":xnack")) == 0 ||
           strncmp(text, ":sramecc", strlen(":sramecc")) == 0) {
        text += strlen(text[1] == 'x' ? ":xnack" : ":sramecc");
        if (*text != '+' && *text != '-')
            return false;
        text++;
    }
    return !*text;
}

static struct key key_of(const char *name)
{
    struct key key = {0};
    const char *features = strchr(name, ':');
    const char *end = features && is_feature_list(features) ? features : NULL;
    for (; *name && name != end && key.length < KEY_SIZE - 1; name++)
        if (!strchr(" _-", *name))
            key.text[key.length++] = lower_case(*name);
    return key;
}

bool mimg_is_later_generation(const char *name)
{
    _Static_assert(MIMG_LATEST_GENERATION == 12, "name the next generation here");
    struct key key = key_of(name);
    return strncmp(key.text, "gfx13", strlen("gfx13")) == 0 && key.length >= strlen("gfx1310");
}

const struct mimg_target *mimg_lookup_target(const char *name)
{
    struct key wanted = key_of(name);
    const char *known;
    for (size_t i = 0; (known = known_name_at(i)); i++) {
        struct key key = key_of(known);
        if (strcmp(key.text, wanted.text) != 0)
            continue;
        return i < mimg_target_count ? mimg_target_at(i)
                                     : mimg_find_target(aliases[i - mimg_target_count].target);
    }
    return NULL;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements, and swaps of two neighbours. */
static size_t edit_distance(const struct key *a, const struct key *b)
{
    size_t distance[KEY_SIZE][KEY_SIZE];
    for (size_t i = 0; i <= a->length; i++) {
        for (size_t j = 0; j <= b->length; j++) {
            if (i == 0 || j == 0) {
                distance[i][j] = i + j;
                continue;
            }
            size_t best = distance[i - 1][j - 1] + (a->text[i - 1] != b->text[j - 1]);
            best = least(best, least(distance[i - 1][j], distance[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a->text[i - 1] == b->text[j - 2] &&
                a->text[i - 2] == b->text[j - 1])
                best = least(best, distance[i - 2][j - 2] + 1);
            distance[i][j] = best;
        }
    }
    return distance[a->length][b->length];
}

static size_t common_prefix(const struct key *a, const struct key *b)
{
    size_t length = 0;
    while (length < a->length && a->text[length] == b->text[length])
        length++;
    return length;
}

const char *mimg_suggest_target(const char *name)
{
    enum { CHARACTERS_PER_EDIT = 3, MAX_EDITS = 3, LEAST_PART = 4 };
    if (mimg_is_later_generation(name))
        return NULL;
    struct key wanted = key_of(name);
    size_t allowed = least(wanted.length / CHARACTERS_PER_EDIT, MAX_EDITS);
    size_t best_distance = allowed + 1, best_prefix = KEY_SIZE;
    const char *best = NULL, *known;
    for (size_t i = 0; (known = known_name_at(i)); i++) {
        struct key key = key_of(known);
        size_t prefix = common_prefix(&wanted, &key);
        /* A part of a name, such as gfx11 or 1030, is nearer to it than to any misspelling. */
        bool abbreviates = wanted.length >= LEAST_PART && strstr(key.text, wanted.text);
        size_t distance = abbreviates ? 0 : edit_distance(&wanted, &key);
        if (distance < best_distance || (distance == best_distance && prefix > best_prefix)) {
            best = known;
            best_distance = distance;
            best_prefix = prefix;
        }
    }
    return best;
}
