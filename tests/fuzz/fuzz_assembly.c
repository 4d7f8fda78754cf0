/* A target byte, then a line of text: whatever parses must print, encode and decode back. */
#include "mimg_properties.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct mimg_inst inst, decoded;
    struct mimg_span fault;
    size_t length;
    if (size == 0)
        return 0;
    const struct mimg_target *target = choose_target(data[0]);

    if (mimg_parse(target, (const char *)data + 1, size - 1, &inst, &fault) != MIMG_OK) {
        /* The mimg program asks a refused instruction for its layout, to word its message. */
        struct mimg_layout layout;
        mimg_find_layout(target, &inst, &layout);
        CHECK(fault.start < size && fault.length < size - fault.start);
        return 0;
    }
    CHECK(inst.broken_rule == MIMG_OK);
    check_text(target, &inst);

    struct encoding encoding = encoding_of(target, &inst);
    CHECK(mimg_decode(target, encoding.words, encoding.count, &decoded, &length) == MIMG_OK);
    CHECK(decoded.opcode == inst.opcode && length == encoding.count);
    CHECK(encodes_to(target, &decoded, encoding.words, encoding.count));
    return 0;
}
