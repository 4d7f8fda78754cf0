# shellcheck shell=bash
# Completion for spv2mimg and mimg. Where it offers nothing, bash completes file names.

# Sets the caller's `option` and `word`. Bash splits --emit=json into three words.
_mimg_position() {
    word=${COMP_WORDS[COMP_CWORD]}
    option=${COMP_WORDS[COMP_CWORD - 1]}
    if [[ $word == = ]]; then
        word=
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi
}

# Offers the words of $1 that complete the caller's `word`, or its part after the last comma.
_mimg_offer() {
    local last=${word##*,}
    mapfile -t COMPREPLY < <(compgen -P "${word%"$last"}" -W "$1" -- "$last")
}

_mimg_ask() {
    "${COMP_WORDS[0]/#\~/$HOME}" "$1" 2>/dev/null
}

_mimg_offer_targets() {
    _mimg_offer "$(_mimg_ask --list-targets)"
}

# The options, and the choices of those that have some, are read from --help.
_spv2mimg() {
    local option word choices
    _mimg_position
    if [[ $option == -t || $option == --target ]]; then
        _mimg_offer_targets
    elif [[ $option == -S || $option == --stage ]]; then
        _mimg_offer "vert tesc tese geom frag comp mesh task rgen rint rahit rchit rmiss rcall"
    elif [[ $word == -* ]]; then
        _mimg_offer "-O0 -O1 -O2 $(_mimg_ask --help | sed -n 's/^  ....\(--[a-z-]*\).*/\1/p')"
    elif [[ $option == -* ]]; then
        choices=$(_mimg_ask --help | awk -v option="$option" '$1 == option && $2 ~ /\|/ { print $2 }')
        _mimg_offer "${choices//|/ }"
    fi
}

_mimg() {
    local option word
    _mimg_position
    if [[ $option == -t || $option == --target ]]; then
        _mimg_offer_targets
    elif [[ $word == -* ]]; then
        _mimg_offer "--target --fields --json --list-targets --help --version"
    elif ((COMP_CWORD == 1)); then
        _mimg_offer "encode decode scan"
    fi
}

complete -o default -F _spv2mimg spv2mimg
complete -o default -F _mimg mimg
