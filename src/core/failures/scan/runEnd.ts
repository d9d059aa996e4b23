// A job that is killed between two packages leaves a log that looks whole, but for its last line:
//
//   FAIL	example.com/pool	0.004s       exit status 1                      === FAIL: pool TestFree (0.00s)
//   ok  	example.com/web	0.310s        FAIL	example.com/pool	0.004s
//   FAIL                                                                     DONE 7 tests, 1 failure in 0.8s
//   go test PACKAGES                      go test, in one folder             gotestsum

export class RunEnd {
  hasFailure = false;
  /** Whether the last of the lines that a run prints is its closing one. */
  hasEnded = false;
  private packages = 0;
  private isAfterPackage = false;

  onTest(): void {
    this.hasEnded = this.isAfterPackage = false;
  }

  /** `afterExitStatus`: only without a list of packages does `go test` follow a `FAIL` with `exit status 1`. */
  onPackage(afterExitStatus: boolean): void {
    this.hasEnded = ++this.packages === 1 && afterExitStatus;
    this.isAfterPackage = true;
  }

  /** After a test's result, a bare `FAIL` is only that of the test binary. */
  onFail(): void {
    this.hasEnded = this.isAfterPackage;
  }

  onDone(): void {
    this.hasEnded = true;
  }
}
