#include "cli/spv2mimg/translator.h"

#include <stdlib.h>

static bool merge_specs(struct translator *translator, const struct shader_options *common,
                        const struct shader_options *own)
{
    if (common->spec_count + own->spec_count == 0)
        return true;
    struct spv2mimg_spec *specs = calloc(common->spec_count + own->spec_count, sizeof *specs);
    if (!specs)
        return false;
    size_t count = 0;
    for (; count < common->spec_count; count++)
        specs[count] = common->specs[count];
    for (size_t i = 0; i < own->spec_count; i++) {
        size_t at = 0;
        while (at < common->spec_count && specs[at].id != own->specs[i].id)
            at++;
        specs[at < common->spec_count ? at : count++] = own->specs[i];
    }
    translator->specs = specs;
    translator->spec_count = count;
    return true;
}

void translator_prepare(struct translator *translator, const struct options *options,
                        const struct shader_options *own, const char *entry)
{
    if (translator->library && translator->entry == entry && translator->own_specs == own->specs)
        return;
    translator_free(translator);
    *translator = (struct translator){.entry = entry, .own_specs = own->specs};
    if (!merge_specs(translator, &options->shader, own))
        return;
    struct spv2mimg_options library = options->library;
    library.entry = entry;
    library.specs = translator->specs;
    library.spec_count = translator->spec_count;
    translator->library = spv2mimg_create(&library);
}

void translator_free(struct translator *translator)
{
    if (translator->library)
        spv2mimg_destroy(translator->library);
    free(translator->specs);
}
