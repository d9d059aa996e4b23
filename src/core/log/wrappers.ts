// What CI systems and people put before each line. A pattern takes the prefix and one blank, never the indentation.

export interface Wrapper {
  /** The characters that it can begin with. */
  starts: RegExp;
  /** Sticky. A first group names the stream, where several programs share the log. */
  pattern: RegExp;
  /** Text without which the pattern is not worth trying. */
  needs?: string;
  /** Ordinary output can look like this, so it goes only before a landmark, and from then on. */
  ambiguous?: true;
  /** It holds a full date. */
  dated?: true;
}

const DIGIT = /\d/;
const BRACKET = /\[/;

/** `01O+text` continues the line before. */
export const GITLAB: Wrapper = {
  starts: DIGIT,
  pattern: /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z [\da-f]{2}[OE](?:[ +]|$)/y,
  dated: true,
};
export const BUILDKIT: Wrapper = { starts: /#/, pattern: /(#\d{1,4}) \d{1,6}\.\d{1,3}(?: |$)/y };
export const QUOTE: Wrapper = { starts: />/, pattern: /> ?/y, ambiguous: true };

/** The first that matches wins. */
export const WRAPPERS: Wrapper[] = [
  // GitHub Actions, Azure Pipelines, `docker logs -t`, and a container runtime's `stdout F`.
  {
    starts: DIGIT,
    pattern:
      /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:?\d\d)(?: std(?:out|err) [FP])?(?: (?![\da-f]{2}[OE](?:[ +]|$))|$)/y,
    dated: true,
  },
  GITLAB,
  // Ansible's log file.
  { starts: DIGIT, pattern: /\d{4}-\d\d-\d\d [\d:,]{12} p=\d+ u=\S{1,40}(?: n=\S{1,40}(?: [A-Z]+)?)? ?\| {1,2}/y },
  { starts: DIGIT, pattern: /\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?: \||:)?(?: |$)/y, ambiguous: true },
  // Jenkins' Timestamper, as a clock and as a date.
  { starts: DIGIT, pattern: /\d\d:\d\d:\d\d(?:\.\d{3}|:)?(?: |$)/y },
  {
    starts: BRACKET,
    pattern: /\[\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?\](?: |$)/y,
    dated: true,
  },
  // TeamCity: the time, a status letter, and the step.
  { starts: BRACKET, pattern: /\[\d\d:\d\d:\d\d\][ A-Za-z]?:(?:[\t ]{1,24}\[[^\]]{1,200}\](?: |$)|\t+ ?| |$)/y },
  { starts: BRACKET, pattern: /\[\d\d:\d\d:\d\d\]\[[^\]]{1,200}\](?: |$)/y },
  { starts: BRACKET, pattern: /\[\d\d:\d\d:\d\d(?:\.\d{1,6})?\](?: |$)/y },
  // Drone's step, line and time; then the seconds of a package build or of a kernel.
  { starts: BRACKET, pattern: /\[[^\]]{1,80}:L\d+:\d+s\](?: |$)/y },
  { starts: BRACKET, pattern: /\[ {0,6}\d{1,7}(?:s|\.\d{6})\](?: |$)/y },
  // The Actions page: its time stamps, and its word before a line that a problem matcher found.
  { starts: /[MTWFS]/, pattern: /[A-Z][a-z]{2}, \d\d [A-Z][a-z]{2} \d{4} \d\d:\d\d:\d\d GMT(?: |$)/y },
  {
    starts: /E/,
    pattern:
      /Error: (?=(?: {4}|\t)[ \t]{0,40}\S{1,300}\.go:\d+:(?: |$)|\S{1,300}\.go:\d+:\d+: | {0,40}--- FAIL: |FAIL\t)/y,
  },
  // A paste that starts inside its first time stamp.
  { starts: /[-\d:.T]/, needs: "Z", pattern: /[-\d:.T]{0,26}\dZ\]? (?![\da-f]{2}[OE](?:[ +]|$))/y },
  { starts: /[\d:.Z]/, pattern: /(?:Z\]?|[\d:.]{1,12}\]) /y, ambiguous: true },
  // Line numbers, as `cat -n` and `nl` print them.
  { starts: /[ \d]/, pattern: /(?: {0,5}\d{1,7}\t|(?= {1,5}\d+$).{6}$)/y, ambiguous: true },
  // Windows PowerShell names the program before the first line of its standard error.
  { starts: /[gm.]/, pattern: /(?:go|gotestsum|ginkgo|make|\S{1,80}\.test)(?:\.exe)? : /y },
  // glog, in a program that has not parsed its flags.
  { starts: /E/, pattern: /ERROR: logging before flag\.Parse: /y },
  // Cloud Build.
  { starts: /S/, pattern: /(Step #\d{1,3})(?: - "[^"]{1,100}")?:(?: |$)/y },
  // Prow's bootstrap. Unlike klog it has milliseconds, and no process or file.
  { starts: /[IWE]/, pattern: /[IWE]\d{4} \d\d:\d\d:\d\d\.\d{3}\](?: |$)/y },
  // journald and syslog.
  {
    starts: /[JFMASOND]/,
    pattern: /[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d(?:\.\d{1,6})? \S{1,255} [\w./@-]{1,80}(?:\[\d+\])?:(?: |$)/y,
  },
  BUILDKIT,
  // Its repeat of a failed step's last lines, where only that was pasted.
  { starts: DIGIT, pattern: /\d{1,6}\.\d{1,3}(?: |$)/y, ambiguous: true },
  // BuildKit, where GitHub has taken `#12` for an issue and put a repository before it.
  { starts: /\w/, pattern: /[\w.-]{1,40}\/[\w.-]{1,100}(#\d{1,4}) \d{1,6}\.\d{1,3}(?: |$)/y },
  // Workflow commands of Actions and Azure, and GitLab's sections.
  { starts: /#/, pattern: /##\[(?:group|endgroup|error|warning|section|command|debug)\]/y },
  { starts: /:/, pattern: /::(?:group|endgroup)::/y },
  { starts: /s/, pattern: /section_(?:start|end):\d{9,11}:[\w.-]+(?:\[[\w=,]+\])?/y },
  // `gh run view --log`: the job and the step, before Actions' own time stamp.
  {
    starts: /[^\s{=]/,
    needs: "Z",
    pattern: /([^\t]{1,200}?)(?:\t| {2,8})[^\t]{1,200}?(?:\t| {2,8})(?=\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{7}Z(?: |$))/y,
  },
  // Docker Compose: a numbered container, then any other name.
  { starts: /\w/, needs: "|", pattern: /([\w.-]{1,80}[-_]\d{1,3}) {1,60}\|(?: |$)/y },
  { starts: /\w/, needs: "|", pattern: /([\w.-]{1,80}) {1,60}\|(?: |$)/y, ambiguous: true },
  // Vagrant's machine, and Packer's builder.
  { starts: / /, pattern: / {4}(default|[a-z]{2,20}-[\w.-]{2,60}):(?: |$)/y, ambiguous: true },
  // Nix.
  { starts: /[a-z]/, needs: ">", pattern: /([\w.+-]{2,80})>(?: |$)/y, ambiguous: true },
  // A branch of a Jenkins pipeline, `kubectl logs --prefix`, act and Task.
  { starts: BRACKET, pattern: /(\[[^\]]{1,120}\])(?: {1,3}\|)?(?: |$)/y, ambiguous: true },
  QUOTE,
];

/** Lines that only a tool prints. One of them behind an ambiguous prefix shows that it is a wrapper. */
export const LANDMARK = new RegExp(
  `^[ \\t]{0,40}(?:${[
    /=== (?:RUN|PAUSE|CONT|NAME|FAIL:|Failed)|--- (?:FAIL|PASS|SKIP): |(?:PASS|FAIL)$/,
    /(?:ok|FAIL|\?)[ \t]{1,12}\S{1,300}[ \t]{1,12}[\d([]|# [\w.-]{1,80}\/\S/,
    /##teamcity\[test/,
    /={18}$|-{30}$|-{70}$|WARNING: DATA RACE|panic: |fatal error: |goroutine \d+ \[/,
    /[\w-]{1,100}_test\.go:\d+:(?: |$)|Error Trace:|(?:FAIL|PASS|PANIC): \S{1,200}\.go:\d/,
    /STEP: |Timeline >>|\[FAILED\] |In \[\w+\] at: |Summarizing \d+ Failure/,
    /Running Suite: |• (?:Failure|\[FAILED\])|(?:TASK|PLAY) \[|fatal: \[|\{"(?:Time|Action|ImportPath)":/,
    /[IWEF]\d{4} \d\d:\d\d:\d\d\.\d{6} /,
  ]
    .map((part) => part.source)
    .join("|")})`,
);
