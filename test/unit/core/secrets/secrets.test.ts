import assert from "node:assert/strict";
import { maskSecrets } from "../../../../src/core/secrets/patterns";

// Put together here, so that no scanner takes this file for a leak.
const S = "Zq7xW2pL9vB4nM6kT1rY";

describe("masking secrets", () => {
  const leaks = [
    `token ghp_${S}`,
    `github_pat_${S}`,
    `glpat-${S}`,
    `AKIA${S.slice(0, 16).toUpperCase()}`,
    `eyJ${S}.${S}.${S}`,
    `postgres://app:${S}@db:5432/x`,
    `Authorization: Basic ${S}`,
    `"Authorization":[]string{"Bearer ${S}"}`,
    `Cookie: session=${S}; theme=dark`,
    `GET /blob?sv=1&sig=${S}`,
    `oc login --token ${S}`,
    `["login", "--password", "${S}"]`,
    `AWS_SECRET_ACCESS_KEY=${S}`,
    `{"client_secret": "${S}"}`,
    `{\\"apiKey\\":\\"${S}\\"}`,
    `{User:bob Password:${S} Host:db}`,
    `Password:(string)${S} Host:`,
    `Token: (string) (len=20) "${S}",`,
    `client-key-data: ${S}`,
    `-----BEGIN RSA PRIVATE KEY-----\n        ${S}\n        ${S}==\n-----END RSA PRIVATE KEY-----`,
    `-----BEGIN PRIVATE KEY-----\\n${S}\\n${S}`,
  ];
  for (const text of leaks) {
    it(`hides ${JSON.stringify(text.replaceAll(S, "…"))}`, () => assert.doesNotMatch(maskSecrets(text), /Zq7xW2/i));
  }

  for (const text of [
    "refreshing token: context deadline exceeded",
    'secrets "db" not found',
    "Password: Host:db",
    "http://127.0.0.1:80/a@b",
  ]) {
    it(`leaves ${JSON.stringify(text)}`, () => assert.equal(maskSecrets(text), text));
  }
});
