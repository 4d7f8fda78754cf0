// The data in the page. docs/output.md describes `modules`, and summary.c writes the summaries.

/** A count whose `open` part is repeated by `nesting` loops of unknown count. */
interface Total {
  known: number;
  open: number;
  nesting: number;
}

type Measure = "instructions" | "address_dwords" | "data_dwords" | "waterfall_loops";
type PathCost = Record<Measure, Total>;

interface Summary {
  path: string;
  error: string | null;
  operations: number;
  targets: TargetSummary[];
  sources: {file: string; id: string}[];
}

interface TargetSummary {
  name: string;
  /** By the indices of the operation and the instance: "3.0". */
  unknown_counts: Record<string, Total>;
  untranslated: number;
  remarks: {name: string; warning: boolean}[];
  shortest?: PathCost;
  longest?: PathCost;
}

interface BitField {
  name: string;
  lsb: number;
  width: number;
  value: number;
}

interface Place {
  function: string | null;
  file: string | null;
  line: number | null;
}

interface Resource {
  name: string | null;
  id: number;
  set: number | null;
  binding: number | null;
}

/** For each register, one entry, or two halves with the low one first. */
type Dwords = (string | null)[][];

interface Instruction {
  text: string;
  encoding: string;
  mnemonic: string;
  a16: boolean;
  d16: boolean;
  tfe: boolean;
  purpose: string | null;
  address: Dwords;
  address_formulas: Dwords;
  address_values: Dwords;
  data: Dwords;
  data_register: number;
}

interface Instance {
  calls: Place[];
  executions: number | null;
  resources: Resource[];
  waterfall: boolean;
  instructions: Instruction[];
  merged_into: number | null;
}

interface Operation extends Place, Omit<Instance, "calls" | "merged_into"> {
  opcode: string;
  operands: string;
  shape: string | null;
  word: number;
  source: string | null;
  error: string | null;
  use: "used" | "unread" | "uncalled" | "ruled-out" | "specialized-out";
  specialized: boolean;
  loop_depth: number;
  under_branch: boolean;
  remarks: {name: string; text: string; warning: boolean}[];
  samplers: Resource[];
  descriptor_read: string | null;
  instances?: Instance[];
  count_depends_on?: string[];
}

interface Module {
  target: string;
  operations: Operation[];
}
