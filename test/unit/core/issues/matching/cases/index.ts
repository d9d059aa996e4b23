// Model-labelled cases. They test the matcher, and `scripts/fitMatcher.ts` fits its weights to them.
import { acrossTests, anotherFileTest, loggedErrors } from "./acrossTests";
import { fromTheField } from "./field";
import { changedFields, oneTest } from "./oneTest";
import { aPaste } from "./pastes";
import { anIssueWithNoLog } from "./prose";
import { stacks } from "./stacks";
import { amongIssues } from "./threads";
import { errorsInOnePlace, valuesInAMessage } from "./values";
import { byWatchflakesRules } from "./watchflakes";

export const TOPICS = {
  "across tests": acrossTests,
  "logged errors": loggedErrors,
  "another file's test": anotherFileTest,
  "one test": oneTest,
  "changed fields": changedFields,
  "a paste": aPaste,
  "an issue with no log": anIssueWithNoLog,
  stacks: stacks,
  "among issues": amongIssues,
  "values in a message": valuesInAMessage,
  "errors in one place": errorsInOnePlace,
  "by watchflakes rules": byWatchflakesRules,
  "as real trackers have it": fromTheField,
};
