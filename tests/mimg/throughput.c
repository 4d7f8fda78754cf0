/* For scripts/bench-mimg: libmimg's instructions per CPU second, on the lines of stdin. */
#include "mimg.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_SAMPLES = 200000, ROUNDS = 7 };

/* One instruction as text, as a struct and as words. */
struct sample {
    struct mimg_inst inst;
    uint32_t words[MIMG_MAX_WORDS];
    size_t word_count, text_length;
    char text[MIMG_MAX_TEXT];
};

typedef enum mimg_status step(const struct mimg_target *target, struct sample *sample);

static enum mimg_status parse(const struct mimg_target *target, struct sample *sample)
{
    return mimg_parse(target, sample->text, sample->text_length, &sample->inst, NULL);
}

static enum mimg_status encode(const struct mimg_target *target, struct sample *sample)
{
    return mimg_encode(target, &sample->inst, sample->words, MIMG_MAX_WORDS, &sample->word_count);
}

static enum mimg_status decode(const struct mimg_target *target, struct sample *sample)
{
    size_t length;
    return mimg_decode(target, sample->words, sample->word_count, &sample->inst, &length);
}

static enum mimg_status print(const struct mimg_target *target, struct sample *sample)
{
    return mimg_print(target, &sample->inst, sample->text, MIMG_MAX_TEXT, &sample->text_length);
}

/* The best of a few rounds; 0 if a step fails. */
static double rate(step *run, const struct mimg_target *target, struct sample *samples,
                   size_t count)
{
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        clock_t start = clock();
        for (size_t i = 0; i < count; i++)
            if (run(target, &samples[i]) != MIMG_OK)
                return 0;
        double per_second = (double)count * CLOCKS_PER_SEC / (double)(clock() - start + 1);
        best = per_second > best ? per_second : best;
    }
    return best;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        step *run;
    } steps[] = {{"parse", parse}, {"encode", encode}, {"decode", decode}, {"print", print}};
    static struct sample samples[MAX_SAMPLES];
    const struct mimg_target *target = argc == 2 ? mimg_find_target(argv[1]) : NULL;
    size_t count = 0;

    if (!target) {
        fputs("usage: throughput TARGET < LINES\n", stderr);
        return EXIT_FAILURE;
    }
    for (; count < MAX_SAMPLES && fgets(samples[count].text, MIMG_MAX_TEXT, stdin); count++)
        samples[count].text_length = strlen(samples[count].text);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        double per_second = rate(steps[i].run, target, samples, count);
        if (per_second == 0) {
            fprintf(stderr, "mimg_%s failed\n", steps[i].name);
            return EXIT_FAILURE;
        }
        printf("  mimg_%-7s %5.1f million instructions a second\n", steps[i].name,
               per_second / 1e6);
    }
    return EXIT_SUCCESS;
}
