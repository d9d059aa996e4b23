import { diffsOf } from "../../core/diff/diffsOf";
import type { ObjectDiff } from "../../core/diff/model";
import type { Failure } from "../../core/model";

/** A shorter message is not worth keeping: parsing it again takes less time than its page takes to load. */
const LARGE_MESSAGE = 200_000;

/** Keeps the trees of one log's largest failure, so that its page need not wait for them to be made again. */
export class LargestDiffs {
  private kept: { failure: Failure; diffs: ObjectDiff[] } | undefined;

  compute(failure: Failure): ObjectDiff[] {
    const diffs = diffsOf(failure);
    if (failure.message.length > (this.kept?.failure.message.length ?? LARGE_MESSAGE)) this.kept = { failure, diffs };
    return diffs;
  }

  /** `failure` may be a copy that has been to the extension and back. */
  find(failure: Failure): ObjectDiff[] | undefined {
    const { kept } = this;
    const isSame =
      kept?.failure.message === failure.message && JSON.stringify(kept.failure) === JSON.stringify(failure);
    return isSame ? kept.diffs : undefined;
  }
}
