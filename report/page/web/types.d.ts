// The data in the page, and what its modules pass to each other.

type Child = Node | string | false | null | undefined;

type RouteKey = "view" | "search" | "sort" | "order" | "change" | "shader" | "file" | "line" |
  "word" | "call" | "operation" | "instance" | "target";
type Route = Partial<Record<RouteKey, string>>;
type Destination = Partial<Record<RouteKey, string | number | null>>;

interface View {
  title: string;
  element: HTMLElement;
  /** Follows the route while the view stays. */
  update?: (route: Route) => void;
  /** Where Escape leads, if not to a list. */
  parent?: (route: Route) => Destination | null;
}

interface SourcePane {
  element: HTMLElement;
  lines: string[];
  rows: HTMLElement[];
  /** Scrolls to a line. */
  reveal: (line?: number) => void;
  /** Marks it, and brings it into view. */
  select: (line?: number) => void;
}

/** What the route chooses in a shader. A line that costs nothing has no place. */
type Choice = {position: Position; place?: Place; calls: Call[]; instance?: Instance};

// From summary.c, sources.c and rankings.c

/** A count whose `open` part is repeated by `nesting` loops of unknown count. */
type Total = {known: number; open: number; nesting: number};

type Measure = "instructions" | "address_dwords" | "data_dwords" | "waterfall_loops" |
  "depth" | "texel_bytes" | "buffer_accesses";
type PathCost = Record<Measure, Total>;

interface Shader {
  path: string;
  permutation: string | null;
  /** In the comparison. */
  name: string | null;
  error: string | null;
  limited: boolean;
  operations: number;
  weight: number;
  budget: number | null;
  over_budget: boolean;
  ordinal: number;
  workgroup: number[];
  targets: TargetSummary[];
  /** data.js adds these. The id names it in links. */
  id: string;
  isOld: boolean;
  details: Element;
}

interface TargetSummary {
  name: string;
  untranslated: number;
  remarks: {name: string; warning: boolean}[];
  /** These are absent after an error. */
  weighted?: Total;
  paths?: {shortest: PathCost; longest: PathCost};
}

type BitField = {name: string; lsb: number; width: number; value: number};
/** A file is needed if it has an operation or a call, or is the input. */
type Source = {file: string; id: string; needed: boolean};

/** A row's use is a shader's ordinal, and the indices of an operation and its instance. */
type LedgerRow = Record<"name" | "place" | "fix", string> &
  {cost: PathCost; shaders: number; use: number[]};
/** Equal permutations have a group, by ordinal. Only the first has its label. */
type Rankings = Record<"resources" | "advice", LedgerRow[]> &
  {groups: Record<number, {first: number; label: string | null} | undefined>};

// From profile.c, as profile.js links it

type Position = {file?: string; line?: number; word?: number; fileName?: string};
/** One from a baseline has only its text. */
type EarlyOut = Position & {source?: string};
type FunctionCost = {name: string; own: Total; cost: Total};
/** A line, or in a module without lines an instruction. */
type Place = Position & {function: string; sites: Site[]; calls: Call[]} &
  Record<"own" | "called" | "cost", Total>;
/** A node of the call tree. A root has neither parent nor place. */
type Call = {index: number; callee: FunctionCost; parent?: Call; place?: Place;
             below: (Call | Share)[]; cost: Total};
/** A leaf: an operation's instances with the same calls and images, the most expensive first. */
type Share = {parent: Call; instances: Instance[]; cost: Total};
type Instance = Translation & {index: number; site: Site; share?: Share; merged_into: number | null;
                               count: Total; cost: Total};
type Site = Omit<Operation, "instances"> & Record<"cost" | "runs" | "merged", Total> &
  {index: number; function: string; place: Place; instances: Instance[]};
type Profile = {places: Place[]; calls: Call[]; sites: Site[]};
type OpenShader = Profile &
  {shader: Shader; sources: Source[]; target: number; profiles: Profile[]};
type OpenSides = {before?: OpenShader; after?: OpenShader};

// As --emit json gives it

type Resource = {name: string | null; id: number; set: number | null; binding: number | null};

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

interface Remark {
  name: string;
  text: string;
  warning: boolean;
  fix: string | null;
  saves: Record<string, number> | null;
}

interface Translation {
  error: string | null;
  use: "used" | "unread" | "uncalled" | "ruled-out" | "specialized-out";
  remarks: Remark[];
  descriptor_read: string | null;
  resources: Resource[];
  waterfall: boolean;
  instructions: Instruction[];
}

interface Operation extends Translation {
  word: number;
  opcode: string;
  kind: string;
  operands: string;
  shape: string | null;
  specialized: boolean;
  loop_depth: number;
  under_branch: boolean;
  samplers: Resource[];
  instances?: Translation[];
  count_depends_on?: string[];
}

type Verdict = "worse" | "unclear" | "allowed" | "better" | "neutral";

type Side = {cost_terms: {total: PathCost; shortest: PathCost | null; longest: PathCost | null}};
type Sides = {target: string; before: Side; after: Side};

interface TallyEntry {
  executions_terms: Total;
  class: "counted" | "refused" | "query" | "unused" | "warning";
  instruction: string;
  address_dwords: number;
  data_dwords: number;
  waterfall: boolean;
  nonuniform_missing: boolean;
}

interface Change {
  slot: string;
  label: string;
  places: Position[];
  more_places: boolean;
  before: TallyEntry | null;
  after: TallyEntry | null;
}

type Outcome = {verdict: Verdict; reason: string | null; allowed_by: string | null};

interface ChangedTarget extends Sides, Outcome {
  changes: Change[];
  early_outs_added: EarlyOut[];
  early_outs_removed: EarlyOut[];
}

interface ChangedShader extends Outcome,
  Record<"name" | "old_name" | "old_path" | "old_permutation" | "same_as", string | null> {
  label: string;
  status: "changed" | "added" | "removed" | "renamed";
  weight: number | null;
  old_weight: number | null;
  targets: ChangedTarget[];
}

interface Failure {
  name: string;
  label: string;
  same_as: string | null;
  side: "old" | "new" | "both";
  kind: "broken" | "still-broken" | "repaired";
  message: string;
}

interface Comparison {
  fails: boolean;
  nothing_compared: boolean;
  other_release: string | null;
  summary: Record<string, number>;
  notes: string[];
  limited: string[];
  over_budget: string[];
  errors: Failure[];
  totals: Sides[];
  shaders: ChangedShader[];
}
