// The flags and environment that a replay may hold. A replay comes from a stranger, so these are allow-lists: nothing
// here names a program, or a file to read or write.

const SWITCH = /^(?:true|false)$/;
const TEXT = /^[^\p{Cc}]{0,2000}$/u;
const DURATION = /^[\d.a-zµ]{1,30}$/;

const FLAGS = new Map(
  Object.entries({
    asan: SWITCH,
    failfast: SWITCH,
    fullpath: SWITCH,
    msan: SWITCH,
    race: SWITCH,
    short: SWITCH,
    trimpath: SWITCH,
    v: SWITCH,
    cpu: /^\d{1,3}(?:,\d{1,3}){0,9}$/,
    gcflags: /^(?:all=)?(?:-N|-l|-N -l|-l -N)$/,
    mod: /^(?:readonly|vendor)$/,
    parallel: /^\d{1,4}$/,
    shuffle: /^(?:on|off|-?\d{1,19})$/,
    skip: TEXT,
    tags: /^[\w., ]{0,500}$/,
    timeout: DURATION,
    vet: /^off$/,
    "check.f": TEXT,
    "check.v": SWITCH,
    "ginkgo.focus": TEXT,
    "ginkgo.label-filter": TEXT,
    "ginkgo.randomize-all": SWITCH,
    "ginkgo.seed": /^\d{1,19}$/,
    "ginkgo.skip": TEXT,
    "ginkgo.v": SWITCH,
    "testify.m": TEXT,
  }),
);

/** The loop sets or drops these itself, so a replay loses nothing without them. */
const NEEDLESS = /^(?:count|json|run|cover|covermode|coverpkg|coverprofile)$/;

const ENVIRONMENT = new Map(
  Object.entries({
    CGO_ENABLED: /^[01]$/,
    GODEBUG: /^(?:(?:asyncpreemptoff|asynctimerchan|gcstoptheworld|panicnil|randautoseed)=\d,?){1,5}$/,
    GOEXPERIMENT: /^[a-z0-9,]{1,200}$/,
    GOGC: /^(?:off|\d{1,6})$/,
    GOMAXPROCS: /^\d{1,3}$/,
    GOMEMLIMIT: /^\d{1,15}(?:[KMGT]i)?B?$/,
    TZ: /^[A-Za-z][\w+-]{0,30}(?:\/[\w+-]{1,30}){0,2}$/,
  }),
);

/** Only as one word: `-short`, `-tags=a`. */
export function isAllowedFlag(word: string): boolean {
  const [, name = "", value = undefined] = /^-([\w.-]+)(?:=(.*))?$/s.exec(word) ?? [];
  const pattern = FLAGS.get(name);
  return value === undefined ? pattern === SWITCH : (pattern?.test(value) ?? false);
}

export function isAllowedVariable(name: string, value: string): boolean {
  return ENVIRONMENT.get(name)?.test(value) ?? false;
}

/** Sorts a user's flags into those that a replay can hold, each as one word, and the names of the rest. */
export function storableFlags(words: string[]): { kept: string[]; omitted: string[] } {
  const kept: string[] = [];
  const omitted: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const [, name, attached] = /^--?(?:test\.)?([\w.-]+)(?:=(.*))?$/s.exec(words[at] ?? "") ?? [];
    if (name === undefined || name === "args") continue;
    const takesNext = attached === undefined && FLAGS.has(name) && FLAGS.get(name) !== SWITCH;
    const value = takesNext ? words[++at] : attached;
    const word = value === undefined ? `-${name}` : `-${name}=${value}`;
    if (isAllowedFlag(word)) kept.push(word);
    else if (!NEEDLESS.test(name)) omitted.push(`-${name}`);
  }
  return { kept, omitted };
}
