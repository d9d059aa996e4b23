// Blanks and whole lines that a terminal, a shell or a paste put between the program's own.
import type { Line } from "./lines";

const NEVER_BEFORE_BLANK =
  /^\s{0,40}(?:=== (?:RUN|CONT|NAME) |--- FAIL: |WARNING: DATA RACE|• (?:\[FAILED\]|Failure)|goroutine \d+ \[|-{70}$|Error Trace:|TASK \[|\{"(?:Time|ImportPath|Action)":|# [\w.-]+\/\S+(?: \[\S+\])?$)/;
/** Lines that no tool ends with a blank. Where one has it, a terminal or an editor has padded them all. */
const NEVER_PADDED =
  /^\s{0,40}(?:=== (?:RUN|PAUSE) +\S+|--- (?:FAIL|PASS|SKIP): \S+ \([\d.]+s\)|={18}|-{30}|-{70}|goroutine \d+ \[[^\]]+\]:|# [\w.-]+\/\S+(?: \[\S+\])?|[•+] .{1,80} seconds\]|TASK \[.{1,300}\*|\{"Time":.*\}) *$/;
/** What Windows PowerShell adds after the first line of a program's standard error. */
const POWERSHELL_ERROR = /^(?:At (?:line:|.{1,300}\.ps1:)\d+ char:\d+|\+ .*| {4}\+ \w+ +: .*)$/;
/** Buildkite's page shows each line's time beside it, and a copy has it above. */
const PAGE_TIME = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d (?:[A-Z]{3,5}|(?:GMT|UTC)[+-][\d:]{1,5})$/;

export class Filler {
  private padded = false;
  private inPowerShellError = false;
  private previous = "";
  /** Whether each line is followed by an empty one, and if so whether that one is due. */
  private spacing: "single" | "blank-due" | "text-due" = "single";
  private inBuildKitRecap = false;

  /** Whether the lines to come are, as far as is known, just as they were printed. */
  get isIdle(): boolean {
    return this.spacing === "single" && !this.padded;
  }

  /** Takes the padding off a line. False where the whole line is filler. */
  strip(line: Line, inBuildKit: boolean): boolean {
    if (this.padded || line.text.endsWith(" ")) this.unpad(line);
    const { text } = line;
    if (this.isPowerShellError(text) || this.isDoubledBreak(text)) return false;
    if (text.startsWith("20") && PAGE_TIME.test(text)) return false;
    if (inBuildKit && this.isBuildKitRecap(text)) return false;
    this.previous = text;
    return true;
  }

  private unpad(line: Line): void {
    if (NEVER_PADDED.test(line.text)) this.padded = line.text.endsWith(" ");
    if (this.padded) line.text = line.text.trimEnd();
  }

  private isPowerShellError(text: string): boolean {
    if (!this.inPowerShellError && !text.startsWith("At ")) return false;
    const isPart = POWERSHELL_ERROR.test(text.trimEnd());
    const isLast = this.inPowerShellError && text === " ";
    this.inPowerShellError = isPart;
    return isPart || isLast;
  }

  /** Whether this is one of the empty lines that a paste put after every line. */
  private isDoubledBreak(text: string): boolean {
    if (text !== "") this.spacing = this.spacing === "text-due" ? "blank-due" : "single";
    else if (this.spacing === "text-due") this.spacing = "blank-due";
    else if (this.spacing === "blank-due" || NEVER_BEFORE_BLANK.test(this.previous)) {
      this.spacing = "text-due";
      return true;
    }
    return false;
  }

  /** BuildKit ends by printing a failed step's last lines again, between lines of six dashes. */
  private isBuildKitRecap(text: string): boolean {
    if (text === "------") this.inBuildKitRecap = false;
    else if (this.previous === "------" && text.startsWith(" > [")) this.inBuildKitRecap = true;
    return this.inBuildKitRecap;
  }
}
