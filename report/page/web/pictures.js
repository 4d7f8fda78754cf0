// An instruction's registers and bit fields. In both, the highest bit is on the left.

import {readBitFields} from "./data.js";
import {el} from "./dom.js";

const WORD_BITS = 32;
/** A narrower field has its name written upwards. */
const MIN_BITS_FOR_NAME = 4;

/**
 * The class that colours an address role.
 * @param {string} role
 */
function roleKind(role) {
  if (/^d[str]d[xy]$/.test(role)) return "gradient";
  return ["offset", "bias", "dref", "lod", "min_lod"].includes(role) ? "modifier" : "coordinate";
}

/**
 * @param {string} name
 * @param {Dwords} dwords
 * @param {number} first the number of the first register
 * @param {(role: string, dword: number, half: number) => HTMLElement} renderPart
 */
function registers(name, dwords, first, renderPart) {
  if (dwords.length === 0) return el("span.muted", "none");
  const rows = dwords.map((roles, dword) => {
    const parts = roles.map((role, half) => {
      const part = role ? renderPart(role, dword, half) : el("span.part.unused", "unused");
      const bits = roles.length === 1 ? "" : half ? ", high half" : ", low half";
      part.title = `v${first + dword}${bits}: ${part.textContent}`;
      return part;
    });
    return el("li", [el("span.register", `v${first + dword}`), ...parts.reverse()]);
  });
  const halves = dwords.some((roles) => roles.length > 1) &&
    el("div.halves", [el("span", "high"), el("span", "low")]);
  return el("div.registers", [halves, el("ul", rows, {"aria-label": name})]);
}

/** @param {Instruction} instruction */
export function addressPicture({address, address_values: values, address_formulas: formulas}) {
  return registers("Address registers", address, 0, (role, dword, half) => {
    const content = values[dword][half] ?? formulas[dword][half];
    return el(`span.part.${roleKind(role)}`, [role, content && el("small", ` = ${content}`)]);
  });
}

/** @param {Instruction} instruction */
export function dataPicture({data, data_register: first}) {
  return registers("Data registers", data, first, (role) => el("span.part.data", role));
}

/** @param {BitField} field */
function fieldPicture({name, lsb, width, value}) {
  const low = lsb % WORD_BITS;
  const high = low + width - 1;
  const bits = [...value.toString(2).padStart(width, "0")].map((bit) => el("span", bit));
  const isNarrow = width < MIN_BITS_FOR_NAME;
  const hex = `0x${value.toString(16)}`;
  const label = name !== "reserved" && [name, !isNarrow && el("small", hex)];
  const classes = `${value ? ".set" : ""}${isNarrow ? ".narrow" : ""}${label ? "" : ".reserved"}`;
  const title = `${name} = ${hex}, ${width === 1 ? `bit ${low}` : `bits ${high}:${low}`}`;
  return el(`li.field${classes}`, [el("span.bits", bits), el("span.field-name", label)],
            {"--width": width, title});
}

/**
 * @param {string} target
 * @param {Instruction} instruction
 */
export function encodingPicture(target, instruction) {
  const fields = readBitFields(target, instruction);
  const words = instruction.encoding.match(/.{8}/g) ?? [];
  return el("div.encoding", words.map((bytes, index) => {
    const own = fields.filter(({lsb}) => Math.floor(lsb / WORD_BITS) === index);
    const hex = bytes.match(/../g)?.reverse().join("");
    return el("div.word", [
      el("div.ruler", [el("span", "31"), el("span", `dword ${index}: 0x${hex}`), el("span", "0")]),
      el("ul.fields", own.reverse().map(fieldPicture)),
    ]);
  }));
}
