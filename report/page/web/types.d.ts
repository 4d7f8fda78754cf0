// The data in the page. summary.c writes the summaries; the rest is what --emit json gives.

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
  permutation: string | null;
  error: string | null;
  limited: boolean;
  operations: number;
  targets: TargetSummary[];
  sources: {file: string; id: string}[];
}

interface TargetSummary {
  name: string;
  /** By the indices of the operation and the instance: "3.0". */
  unknown_counts: Record<string, Total>;
  /** Likewise, where a function has no name: those of the calls, and then the operation's. */
  function_ids: Record<string, number[]>;
  untranslated: number;
  remarks: {name: string; warning: boolean}[];
  /** Absent after an error. */
  paths?: {shortest: PathCost; longest: PathCost};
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
  purpose: string | null;
  address: Dwords;
  address_formulas: Dwords;
  address_values: Dwords;
  data: Dwords;
  data_register: number;
}

interface Instance {
  calls: Place[];
  error: string | null;
  use: "used" | "unread" | "uncalled" | "ruled-out" | "specialized-out";
  executions: number | null;
  remarks: {name: string; text: string; warning: boolean}[];
  descriptor_read: string | null;
  resources: Resource[];
  waterfall: boolean;
  instructions: Instruction[];
  merged_into: number | null;
}

interface Operation extends Place, Omit<Instance, "calls" | "merged_into"> {
  opcode: string;
  kind: string;
  operands: string;
  shape: string | null;
  specialized: boolean;
  loop_depth: number;
  under_branch: boolean;
  samplers: Resource[];
  instances?: Instance[];
  count_depends_on?: string[];
}

interface Module {
  target: string;
  operations: Operation[];
}

type Verdict = "worse" | "allowed" | "better" | "neutral";

interface Side {
  cost_terms: {total: PathCost; shortest: PathCost | null; longest: PathCost | null};
}

interface Sides {
  target: string;
  before: Side;
  after: Side;
}

interface TallyEntry {
  executions_terms: Total;
  class: "counted" | "refused" | "query" | "unused";
  instruction: string;
  address_dwords: number;
  data_dwords: number;
  waterfall: boolean;
  nonuniform_missing: boolean;
}

interface Change {
  status: string;
  slot: string;
  label: string;
  places: {file: string; line: number | null}[];
  before: TallyEntry | null;
  after: TallyEntry | null;
}

interface ChangedTarget extends Sides {
  verdict: Verdict;
  reason: string | null;
  changes: Change[];
}

interface ChangedShader {
  name: string | null;
  old_name: string | null;
  path: string | null;
  old_path: string | null;
  status: "changed" | "added" | "removed" | "renamed";
  verdict: Verdict;
  reason: string | null;
  targets: ChangedTarget[];
}

interface Comparison {
  targets: string[];
  fails: boolean;
  summary: Record<"shaders" | ChangedShader["status"] | "worse" | "better", number>;
  limited: string[];
  failed: string[];
  totals: Sides[];
  shaders: ChangedShader[];
}
