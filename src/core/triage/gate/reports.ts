// What one issue gives word for word. The matcher weighs likeness, which is a guess; the gate asks for identity.
import { changedPathsOf, isBare, sameSignature } from "../../identity/same";
import { failureOfMessage, identifyingMessage, type Signature, signatureOf } from "../../identity/signature";
import { isFiller, mayBeName, wordsOf } from "../../identity/words";
import type { Profile } from "../../issues/reading/profile";
import { readThread } from "../../issues/reading/thread";
import { mayBeOnePackage, relateTests, testNameOf } from "../../issues/traits/testName";
import type { Failure } from "../../model";

export class Reported {
  private readonly pasted: Failure[];

  constructor(private readonly profile: Profile) {
    const { pastes, parents } = readThread(profile.issue);
    const failures = [...pastes.filter(({ disowned }) => !disowned).map(({ failure }) => failure), ...parents];
    this.pasted = failures.flatMap((failure) => [
      ...(failure.kind === "assertion" && !failure.location ? [] : [failure]),
      ...failure.messages.map((message) => failureOfMessage(failure, message)),
    ]);
  }

  /** The pasted messages that are this failure, in its test. */
  pastesOf(failure: Failure): Signature[] {
    const ours = signatureOf(failure);
    const trouble = troubleIn(failure);
    const alike = this.pasted
      // A signature holds only the start of a long message.
      .filter(
        (pasted) =>
          this.isOccurrence(failure, signatureOf(pasted)) && trouble.every((word) => pasted.message.includes(word)),
      )
      .map(signatureOf);
    // A word may differ only if the issue's own pastes differ in their words too. Otherwise it may not be just a name.
    const hasVariants = alike.some((each) => !sameWords(each, alike[0] ?? each));
    return alike.filter((theirs) => hasVariants || sameWords(ours, theirs));
  }

  /** Whether the issue is about the failure's test, and one of its sentences holds the whole message. */
  quotes(failure: Failure): boolean {
    const signature = signatureOf(failure);
    if (isBare(signature) || changedPathsOf(signature).length > 0 || !this.isAbout(failure)) return false;
    const telling = (words: string[]): string => ` ${words.filter((word) => !isFiller(word)).join(" ")} `;
    const quotation = telling(wordsOf(failure.message));
    return this.profile.passages.some(({ words }) => telling(words.trim().split(" ")).includes(quotation));
  }

  private isOccurrence(failure: Failure, theirs: Signature): boolean {
    const ours = signatureOf(failure);
    if (ours.kind === "leak" && theirs.kind === "leak" && ours.functions.length > 0) {
      return ours.functions.every((name) => theirs.functions.includes(name));
    }
    const inTest = !ours.test || (theirs.test ? sameTest(ours.test, theirs.test) : this.isAbout(failure));
    return inTest && sameSignature(ours, { ...theirs, test: ours.test });
  }

  private isAbout({ test, package: where }: Failure): boolean {
    return this.profile.mentions.some(
      (mention) =>
        mention.isSubject &&
        test &&
        sameTest(test, mention.test.printed) &&
        mayBeOnePackage(where, mention.package) !== false,
    );
  }
}

/** Compares the messages strictly. Dropping the line turns off the rule that lets a single word differ. */
function sameWords(a: Signature, { message, error }: Signature): boolean {
  return sameSignature({ ...a, line: undefined }, { ...a, message, error });
}

function troubleIn(failure: Failure): string[] {
  return [...new Set(identifyingMessage(failure).match(/\p{L}+/gu))].filter((word) => !mayBeName(word));
}

/** Go numbers the rows that share a name, or have none: `#00` and `#01` are two rows. */
function sameTest(a: string, b: string): boolean {
  const numbersIn = (name: string): string | undefined => name.match(/#\d+(?=\/|$)/g)?.join("");
  return relateTests(testNameOf(a), testNameOf(b)) === "same" && numbersIn(a) === numbersIn(b);
}
