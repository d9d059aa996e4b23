import { fenced } from "../../logs";
import { type Case, closed, lease, leaseAgain } from "./shared";

const body = fenced(lease);
export const amongIssues: Case[] = [
  ["finds a log in a quoted comment", lease, [{ comments: ["Which?", lease.replace(/^/gm, "> ")] }], "same 1"],
  ["prefers a body to a comment", lease, [{ comments: [body] }, leaseAgain], "same 2"],
  ["prefers an open issue", lease, [{ body, ...closed }, leaseAgain], "same 2"],
  [
    "prefers the latest of closed issues",
    lease,
    [
      { body, ...closed },
      { body, ...closed, closedAt: "2025-06-01T00:00:00Z" },
    ],
    "same 2",
  ],
  [
    "prefers an issue of its own to an umbrella's paste",
    lease,
    [{ title: "Umbrella: flakes", body }, leaseAgain],
    "same 2",
  ],
  [
    "leads on through duplicates",
    lease,
    [
      { body, ...closed, comments: ["Duplicate of #2"] },
      { ...closed, comments: ["Closing in favor of https://git.example/acme/depot/issues/3."] },
      {},
    ],
    "same 3",
  ],
  [
    "leads on from a duplicate by its label",
    lease,
    [{ body, ...closed, labels: ["duplicate"], comments: ["See #2"] }, {}],
    "same 2",
  ],
  [
    "leads on from a last word in any wording",
    lease,
    [{ body, ...closed, comments: ["Known: #2", "/close"] }, {}],
    "same 2",
  ],
  ["is not led on by a relative", lease, [{ body, ...closed, comments: ["Gone now. Related: #2"] }, {}], "same 1"],
  ["is not led on by a fix", lease, [{ body, ...closed, comments: ["Fixed by #2"] }, {}], "same 1"],
  ["is not led on by a question", lease, [{ body, ...closed, comments: ["Is this a duplicate of #2?"] }, {}], "same 1"],
  [
    "is not led on by a retracted duplicate",
    lease,
    [{ body, comments: ["Duplicate of #2", "No, not a duplicate after all."] }, {}],
    "same 1",
  ],
  [
    "is not led to another repository's number",
    lease,
    [{ body, ...closed, comments: ["Duplicate of other/repo#2"] }, {}],
    "same 1",
  ],
  [
    "ends a circle of duplicates at the open one",
    lease,
    [{ body, ...closed, comments: ["Duplicate of #2"] }, { comments: ["Duplicate of #1"] }],
    "same 2",
  ],
  [
    "follows a failure that was moved out",
    lease,
    [{ comments: [body, "That is a different failure, see #2."] }, {}],
    "same 2",
  ],
  ["drops a failure that was disowned", lease, [{ comments: [body, "That one is something else."] }], "related 1"],

  ["follows a failure that was filed anew", lease, [{ comments: [body, "Filed #2."] }, {}], "same 2"],
  ["is not led off by a fix that was opened", lease, [{ comments: [body, "Opened #2 with a fix."] }, {}], "same 1"],
  [
    "leads on to where the discussion is kept",
    lease,
    [{ body, ...closed, comments: ["Let's keep the discussion in #2."] }, {}],
    "same 2",
  ],
];
