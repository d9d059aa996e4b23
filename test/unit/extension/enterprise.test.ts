import assert from "node:assert/strict";
import { instancesIn, mayGoTo } from "../../../src/extension/issues/enterprise";
import { hostOf } from "../../../src/io/github/repository";

const [ONE, TWO] = ["https://one.example", "https://two.ghe.com/"];
const uri = { defaultValue: "", globalValue: ONE };
const uris = (places: object) => ({ defaultValue: [], ...places });

describe("the host that VS Code's GitHub Enterprise sign-in is for", () => {
  const cases: [string, object, object, string | undefined][] = [
    ["is that of uri", uri, uris({}), "one.example"],
    ["is that of uris, not of a uri left behind", uri, uris({ globalValue: [TWO] }), "two.ghe.com"],
    ["is that of uri in a release that ignores uris", uri, { globalValue: [TWO] }, "one.example"],
    ["is unknown among several", uri, uris({ globalValue: [ONE, TWO] }), undefined],
    ["is none where uris is empty", uri, uris({ globalValue: [] }), undefined],
    ["is unknown where the workspace sets uris", uri, uris({ workspaceValue: [TWO] }), undefined],
    ["is unknown where the workspace sets uri", { ...uri, workspaceValue: TWO }, uris({}), undefined],
  ];
  for (const [behaviour, single, plural, host] of cases) {
    it(behaviour, () => assert.equal(instancesIn(single, plural).signedIn, host));
  }

  it("is its issuer, where the session names one", () => {
    const session = { authorizationServer: `${TWO}login/oauth` };
    assert.deepEqual(
      [ONE, TWO].map((address) => mayGoTo(hostOf(new URL(address)), session)),
      [false, true],
    );
  });
});
