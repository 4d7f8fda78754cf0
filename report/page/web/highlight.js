// Just enough syntax colouring to read GLSL, HLSL and SPIR-V assembly.

import {el} from "./dom.js";

const KEYWORDS = "break|case|const|continue|default|discard|do|else|for|if|in|inout|layout|out|" +
  "return|static|struct|switch|uniform|while";
const TOKEN = new RegExp([
  String.raw`(?<comment>//.*|/\*.*?(?:\*/|$)|^\s*;.*)`,
  String.raw`(?<keyword>^\s*#\s*\w+|\b(?:${KEYWORDS}|Op[A-Z]\w*)\b)`,
  String.raw`(?<literal>"[^"]*"|(?<![\w%])\d[\w.]*)`,
].join("|"), "gs");

/** A minified shader would take an element for every few bytes. */
const MAX_COLOURED_LINE = 2000;

/**
 * @returns {(line: string) => (Node | string)[]} takes a file's lines in order
 */
export function newHighlighter() {
  let isInComment = false;
  return (line) => {
    if (line.length > MAX_COLOURED_LINE) return [line];
    const parts = [];
    let at = 0;
    if (isInComment) {
      const end = line.indexOf("*/");
      isInComment = end < 0;
      at = isInComment ? line.length : end + 2;
      parts.push(el("span.comment", line.slice(0, at)));
    }
    TOKEN.lastIndex = at;
    for (const {0: text, index = 0, groups = {}} of line.matchAll(TOKEN)) {
      const kind = Object.keys(groups).find((name) => groups[name]);
      parts.push(line.slice(at, index), el(`span.${kind}`, text));
      at = index + text.length;
      isInComment = text.startsWith("/*") && !text.endsWith("*/");
    }
    return [...parts, line.slice(at)];
  };
}
