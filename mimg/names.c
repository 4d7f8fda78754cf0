/* The words that the library says. Arrays of characters, not pointers, need no relocation. */
#include "internal.h"

const struct name mimg_field_names[FIELD_COUNT] = {
    [FIELD_UNORM] = NAME("unorm"),
    [FIELD_GLC] = NAME("glc"),
    [FIELD_SLC] = NAME("slc"),
    [FIELD_DLC] = NAME("dlc"),
    [FIELD_A16] = NAME("a16"),
    [FIELD_D16] = NAME("d16"),
    [FIELD_TFE] = NAME("tfe"),
    [FIELD_DA] = NAME("da"),
    [FIELD_R128] = NAME("r128"),
    [FIELD_LWE] = NAME("lwe"),
    [FIELD_SCC] = NAME("scc"),
    [FIELD_NV] = NAME("nv"),
    [FIELD_ACC] = NAME("acc"),
    [FIELD_ENCODING] = NAME("encoding"),
    [FIELD_OP] = NAME("op"),
    [FIELD_OP_HIGH] = NAME("op_high"),
    [FIELD_NSA] = NAME("nsa"),
    [FIELD_DIM] = NAME("dim"),
    [FIELD_DMASK] = NAME("dmask"),
    [FIELD_TH] = NAME("th"),
    [FIELD_SCOPE] = NAME("scope"),
    [FIELD_DATA] = NAME("vdata"),
    [FIELD_RESOURCE] = NAME("rsrc"),
    [FIELD_SAMPLER] = NAME("samp"),
    [FIELD_OFFSET] = NAME("offset"),
    [FIELD_SOFFSET] = NAME("soffset"),
    [FIELD_IDXEN] = NAME("idxen"),
    [FIELD_OFFEN] = NAME("offen"),
    [FIELD_FORMAT] = NAME("format"),
    [FIELD_SPARE] = NAME("reserved"),
    [FIELD_ADDRESS] = NAME("vaddr0"),
    NAME("vaddr1"),
    NAME("vaddr2"),
    NAME("vaddr3"),
    NAME("vaddr4"),
    NAME("vaddr5"),
    NAME("vaddr6"),
    NAME("vaddr7"),
    NAME("vaddr8"),
    NAME("vaddr9"),
    NAME("vaddr10"),
    NAME("vaddr11"),
    NAME("vaddr12"),
};

static const char role_names[][16] = {
    [MIMG_ROLE_OFFSET] = "offset",
    [MIMG_ROLE_BIAS] = "bias",
    [MIMG_ROLE_DREF] = "dref",
    [MIMG_ROLE_DSDX] = "dsdx",
    [MIMG_ROLE_DTDX] = "dtdx",
    [MIMG_ROLE_DRDX] = "drdx",
    [MIMG_ROLE_DSDY] = "dsdy",
    [MIMG_ROLE_DTDY] = "dtdy",
    [MIMG_ROLE_DRDY] = "drdy",
    [MIMG_ROLE_S] = "s",
    [MIMG_ROLE_T] = "t",
    [MIMG_ROLE_R] = "r",
    [MIMG_ROLE_LAYER] = "layer",
    [MIMG_ROLE_FACE] = "face",
    [MIMG_ROLE_SAMPLE] = "sample",
    [MIMG_ROLE_LOD] = "lod",
    [MIMG_ROLE_MIN_LOD] = "min_lod",
    [MIMG_ROLE_INDEX] = "index",
    [MIMG_ROLE_X] = "x",
    [MIMG_ROLE_Y] = "y",
    [MIMG_ROLE_Z] = "z",
    [MIMG_ROLE_W] = "w",
    [MIMG_ROLE_TEXEL0] = "texel0",
    [MIMG_ROLE_TEXEL1] = "texel1",
    [MIMG_ROLE_TEXEL2] = "texel2",
    [MIMG_ROLE_TEXEL3] = "texel3",
    [MIMG_ROLE_STATUS] = "status",
    [MIMG_ROLE_VALUE] = "value",
    [MIMG_ROLE_VALUE_HIGH] = "value_high",
    [MIMG_ROLE_COMPARATOR] = "comparator",
    [MIMG_ROLE_COMPARATOR_HIGH] = "comparator_high",
    [MIMG_ROLE_NODE] = "node",
    [MIMG_ROLE_NODE_HIGH] = "node_high",
    [MIMG_ROLE_EXTENT] = "extent",
    [MIMG_ROLE_INSTANCE_MASK] = "instance_mask",
    [MIMG_ROLE_ORIGIN_X] = "origin_x",
    [MIMG_ROLE_ORIGIN_Y] = "origin_y",
    [MIMG_ROLE_ORIGIN_Z] = "origin_z",
    [MIMG_ROLE_DIRECTION_X] = "direction_x",
    [MIMG_ROLE_DIRECTION_Y] = "direction_y",
    [MIMG_ROLE_DIRECTION_Z] = "direction_z",
    [MIMG_ROLE_INVERSE_X] = "inverse_x",
    [MIMG_ROLE_INVERSE_Y] = "inverse_y",
    [MIMG_ROLE_INVERSE_Z] = "inverse_z",
    [MIMG_ROLE_NODE_OFFSET] = "node_offset",
    [MIMG_ROLE_INTERSECTION] = "intersection",
};

const char *mimg_role_name(enum mimg_role role)
{
    return role != MIMG_ROLE_NONE && role < COUNT_OF(role_names) ? role_names[role] : NULL;
}

const struct name mimg_dim_names[MIMG_DIM_UNKNOWN + 1] = {
    NAME("1D"),       NAME("2D"),       NAME("3D"),      NAME("CUBE"),
    NAME("1D_ARRAY"), NAME("2D_ARRAY"), NAME("2D_MSAA"), NAME("2D_MSAA_ARRAY"),
    NAME("unknown"),
};

const char *mimg_dim_name(enum mimg_dim dim)
{
    return mimg_dim_names[dim < MIMG_DIM_UNKNOWN ? dim : MIMG_DIM_UNKNOWN].text;
}

const struct name mimg_scope_names[SCOPE_COUNT] = {
    NAME("SCOPE_CU"),
    NAME("SCOPE_SE"),
    NAME("SCOPE_DEV"),
    NAME("SCOPE_SYS"),
};

const struct name *mimg_th_name(enum access access, unsigned th, unsigned scope)
{
    static const struct name names[ACCESS_COUNT][TH_COUNT] = {
        {NAME("TH_LOAD_RT"), NAME("TH_LOAD_NT"), NAME("TH_LOAD_HT"), NAME("TH_LOAD_LU"),
         NAME("TH_LOAD_NT_RT"), NAME("TH_LOAD_RT_NT"), NAME("TH_LOAD_NT_HT"), NAME("0x7")},
        {NAME("TH_STORE_RT"), NAME("TH_STORE_NT"), NAME("TH_STORE_HT"), NAME("TH_STORE_WB"),
         NAME("TH_STORE_NT_RT"), NAME("TH_STORE_RT_NT"), NAME("TH_STORE_NT_HT"),
         NAME("TH_STORE_NT_WB")},
        {NAME("TH_ATOMIC_RT"), NAME("TH_ATOMIC_RETURN"), NAME("TH_ATOMIC_NT"),
         NAME("TH_ATOMIC_NT_RETURN"), NAME("TH_ATOMIC_0x4"), NAME("TH_ATOMIC_0x5"),
         NAME("TH_ATOMIC_0x6"), NAME("TH_ATOMIC_0x7")},
    };
    /* The wider scopes give some values another meaning. */
    static const struct name bypass[] = {NAME("TH_LOAD_BYPASS"), NAME("TH_STORE_BYPASS")};
    static const struct name cascade[] = {NAME("TH_ATOMIC_CASCADE_RT"),
                                          NAME("TH_ATOMIC_CASCADE_NT")};

    if (access != ACCESS_ATOMIC && th == TH_BYPASS && scope == MIMG_SCOPE_SYS)
        return &bypass[access];
    if (access == ACCESS_ATOMIC && (th & TH_CASCADE) && scope >= MIMG_SCOPE_DEV)
        return &cascade[th >> 1 & 1];
    return &names[access][th];
}

const char *mimg_status_text(enum mimg_status status)
{
    static const char texts[][72] = {
        [MIMG_OK] = "no error",
        [MIMG_NO_OPCODE] = "the target lacks this opcode",
        [MIMG_NO_FLAG] = "the target or the opcode lacks this modifier",
        [MIMG_NO_FORM] = "LLVM cannot assemble this opcode with the registers that it would need",
        [MIMG_NO_ROOM] = "the output buffer is too small",
        [MIMG_UNKNOWN_SHAPE] = "the address depends on the image's shape, which is unknown",
        [MIMG_BAD_DIM] = "dim is missing, or not valid for this opcode",
        [MIMG_BAD_DMASK] = "dmask is not valid for this opcode",
        [MIMG_BAD_CACHE_POLICY] = "th or scope is not valid for this opcode, or for the other",
        [MIMG_BAD_OFFSET] = "the offset does not fit its field",
        [MIMG_BAD_DATA_SIZE] = "the data size does not fit dmask, d16 and tfe",
        [MIMG_BAD_ADDRESS_SIZE] = "the address size does not fit the opcode, dim and a16",
        [MIMG_BAD_ADDRESS_LIST] = "the target cannot encode an address that is split in this way",
        [MIMG_BAD_DESCRIPTOR_SIZE] = "a descriptor has the wrong number of registers",
        [MIMG_REGISTER_OUT_OF_RANGE] = "a register is out of range",
        [MIMG_REGISTER_MISALIGNED] = "a register range is misaligned",
        [MIMG_OTHER_INSTRUCTION] = "not an image or texel-buffer (idxen) instruction",
        [MIMG_TRUNCATED] = "the instruction is cut short",
        [MIMG_RESERVED_BITS] = "reserved or fixed bits have the wrong value",
        [MIMG_EMPTY] = "there is no instruction",
        [MIMG_UNKNOWN_MNEMONIC] = "unknown mnemonic: not an image or texel-buffer instruction",
        [MIMG_BAD_OPERAND] = "malformed operand, or the wrong kind of register",
        [MIMG_MISSING_OPERAND] = "an operand is missing",
        [MIMG_UNKNOWN_MODIFIER] = "unknown modifier",
        [MIMG_REPEATED_MODIFIER] = "a modifier is given twice",
        [MIMG_MISSING_SAMPLER] = "the sampler is missing: this opcode takes one after the image",
        [MIMG_UNEXPECTED_SAMPLER] = "this opcode takes no sampler",
        [MIMG_UNKNOWN_ENCODING] = "no instruction of the target starts with this word",
        [MIMG_END] = "there are no more image instructions",
    };
    return status < COUNT_OF(texts) ? texts[status] : "unknown status";
}

const char *mimg_warning_text(enum mimg_warning warning)
{
    switch (warning) {
    case MIMG_WARNING_LONG_NSA:
        return "over 5 scattered (NSA) addresses are unstable on this target";
    case MIMG_WARNING_DLC_WRITE:
        return "dlc on a store or an atomic can hang GFX10";
    case MIMG_WARNING_UNENCODED_FLAG:
        return "dlc or scc is left out of this atomic's words, as LLVM leaves it out";
    case MIMG_WARNING_NSA_PADDING:
        return "the padding after the last scattered (NSA) address is not zero, or longer than "
               "needed; it is ignored";
    }
    return "unknown warning";
}
