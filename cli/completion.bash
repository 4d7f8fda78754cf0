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

_mimg_offer_targets() {
    _mimg_offer "$("${COMP_WORDS[0]/#\~/$HOME}" --list-targets 2>/dev/null)"
}

_spv2mimg() {
    local option word
    _mimg_position
    case $option in
    -t | --target) _mimg_offer_targets ;;
    --emit) _mimg_offer "listing asm bin json csv stats table html markdown" ;;
    --color) _mimg_offer "auto always never" ;;
    --lang) _mimg_offer "glsl hlsl" ;;
    --fail-on) _mimg_offer "any worse" ;;
    -S | --stage)
        _mimg_offer "vert tesc tese geom frag comp mesh task rgen rint rahit rchit rmiss rcall"
        ;;
    *)
        [[ $word != -* ]] || _mimg_offer "--target --list-targets -O0 -O1 -O2 --spec --assume --weight --budget --entry
            --relaxed-precision --emit --top --routines --output --out-dir --color --jobs --inputs
            --include --exclude --lang --stage --compiler --compiler-option --compiler-timeout
            --validate --save-baseline --baseline --diff --fail-on --allow-new --tolerance --help
            --version"
        ;;
    esac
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
