import { testify } from "../../logs";
import { type Case, inDrain, POLL } from "./shared";

const compared = (want: string, got: string, at?: string) =>
  testify("TestDrain", `Not equal: \nexpected: "${want}"\nactual  : "${got}"`, { at });
const later = (message: string) => inDrain(message, "store_test.go:55");
export const valuesInAMessage: Case[] = [
  [
    "sees through a quoted phrase",
    later('"green tea in tins" stacked above "dried figs"'),
    [inDrain('"oak barrel staves" stacked above "rock salt"')],
    "same 1",
  ],
  ["sees through a closing aside", later("ramp stayed up (queue depth 3)"), [inDrain("ramp stayed up")], "same 1"],
  [
    "sees through a date in words",
    later("pickup = Friday 11 July, want Saturday 12 July"),
    [inDrain("pickup = Monday 3 March, want Tuesday 4 March")],
    "same 1",
  ],
  [
    "takes another actual phrase",
    compared("ready to ship", "being packed", "store_test.go:55"),
    [compared("ready to ship", "on order")],
    "same 1",
  ],
  [
    "tells wanted phrases apart",
    compared("on order", "ready to ship", "store_test.go:55"),
    [compared("ready to ship", "on order")],
    "related 1",
  ],
  [
    "tells quoted errors apart",
    inDrain('unload gave "connection reset by peer"'),
    [inDrain('unload gave "file exists"')],
    "related 1",
  ],
  [
    "takes no mail address for the message's own words",
    later("sent 0 receipts to ida@depot.example, want 1"),
    [inDrain("sent 2 reminders to ida@depot.example, want 1")],
    "related 1",
  ],
];

export const errorsInOnePlace: Case[] = [
  [
    "tells a failure to connect from one on a connection",
    inDrain("fetching the shelf list: dial tcp 127.0.0.1:80: i/o timeout"),
    [inDrain("fetching the shelf list: read tcp 127.0.0.1:9->127.0.0.1:80: i/o timeout")],
    "related 1",
  ],
  [
    "takes a reset while reading or writing",
    inDrain("fetching the shelf list: write tcp 127.0.0.1:9->127.0.0.1:80: connection reset by peer"),
    [inDrain("fetching the shelf list: read tcp 127.0.0.1:9->127.0.0.1:80: connection reset by peer")],
    "same 1",
  ],
  [
    "tells HTTP errors apart by their reason phrases",
    inDrain("POST /crates: got 500 Internal Server Error, want 201 Created"),
    [inDrain("POST /crates: got 409 Conflict, want 201 Created")],
    "related 1",
  ],
  [
    "takes one wait under another polling library",
    later("waiting for crates to be sealed: context deadline exceeded"),
    [inDrain(`waiting for crates to be sealed: ${POLL}`)],
    "same 1",
  ],
];
