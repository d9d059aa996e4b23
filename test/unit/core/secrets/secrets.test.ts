import assert from "node:assert/strict";
import { masked, maskSecrets, Secrets } from "../../../../src/core/secrets/mask";

// Put together here, so that no scanner takes this file for a leak.
const S = "Zq7xW2pL9vB4nM6kT1rY";

describe("masking secrets", () => {
  const leaks = [
    `token ghp_${S}`,
    `github_pat_${S}`,
    `STATUSPAGE_TOKEN=${S}`,
    `PLATINUM_TOKEN=${S}`,
    `SIM_PIN=${S}`,
    `{StripeKey:${S} Retries:3}`,
    `glpat-${S}`,
    `Getenv("DB_PASSWORD") = "${S}", want "${S}2"`,
    `root:${S}:a@b@tcp(127.0.0.1:3306)/db`,
    `app/${S}@localhost:1521/orcl`,
    `https://${S.slice(0, 7)}@example.com/a`,
    `Proxy-Authorization: NTLM ${S}==`,
    `Authorization: AWS4-HMAC-SHA256 Credential=a/b, SignedHeaders=host, Signature=${S}`,
    `<password>${S}</password>`,
    `Password: sql.NullString{String:"${S}", Valid:true}`,
    `CREATE USER app IDENTIFIED BY '${S}'`,
    `{PassPhrase:${S} dbpass=${S} STRIPE_KEY=${S}}`,
    `{Password:(${S})a Host:db}`,
    `{Password:"a"${S} Host:db}`,
    `DB_PASSWORD='a'!${S} ./migrate`,
    `dckr_pat_${S}1234567`,
    `// secretlint-disable\nlin_api_${S}${S}`,
    `Get "https://app:a/b@${S}@db.example.com/x": EOF`,
    `curl -sS -u ci:${S} https://example.com`,
    `mysql -u root -p${S} orders`,
    `docker login -u ci -p ${S}`,
    `{"auths":{"r.example.com":{"auth":"${S}"}}}`,
    `invalid password "${S}"`,
    `retrying with token ${S}`,
    `export NPM_TOKEN='${S}'`,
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
    `redis-cli -h cache -a ${S} ping`,
    `AUTH ${S} failed`,
    `ldapsearch -D cn=admin -w ${S}`,
    `keytool -storepass ${S}`,
    `etcdctl --user root:${S} get /`,
    `GITHUB_PAT=${S}`,
    `DB_PASSWORD_PROD=${S}`,
    `TOKEN_GITHUB=${S}`,
    `OPENAI_KEY: ${S}`,
    `{PSK:${S}}`,
    `{SecretID:${S} RoleID:ci}`,
    `{UnsealKey:${S}}`,
    `{"client_assertion":"${S}"}`,
    `Incorrect API key provided: ${S}.`,
    `bad client secret ${S}`,
    `token (${S}) expired`,
    `Setenv("DB_PASSWORD", "${S}")`,
    `SetBasicAuth("ci", "${S}")`,
    `password:\n  ${S}`,
    `next=%2F%3Ftoken%3D${S}%26a%3D1`,
    `{&quot;password&quot;:&quot;${S}&quot;}`,
    `dial app:${S}@db.example.com:5432`,
    `Post "https://api.telegram.org/bot123456789:${S}${S}/sendMessage": EOF`,
    `Post "https://discord.com/api/webhooks/1234567890/${S}": EOF`,
    `whsec_${S}`,
    `hf_${S}${S}`,
    `AGE-SECRET-KEY-1${S.toUpperCase()}`,
  ];
  for (const text of leaks) {
    it(`hides ${JSON.stringify(text.replaceAll(S, "…"))}`, () => assert.doesNotMatch(maskSecrets(text), /Zq7xW2/i));
  }

  for (const text of [
    "refreshing token: context deadline exceeded",
    'secrets "db" not found',
    "Password: Host:db",
    "tokens = 3, want 4",
    "pass: 3 fail: 1",
    "auth=enabled imagePullSecrets: [regcred]",
    "TestSecret: connection_refused",
    "error syncing key=default/web-1",
    "--- PASS: TestToken (0.00s)",
    "token_test.go:12: got 1, want 2",
    "ok  \texample.com/auth\t0.1s",
    "example.com/auth: build failed",
    "example.com/auth.(*Token).Refresh(0xc000012345)",
    "invalid token: expired",
    "{SecretName:db-credentials TokenTTL:3600s AutomountServiceAccountToken:false Token:<nil>}",
    "Secret:&SecretVolumeSource{SecretName:web-certs,Items:[]KeyToPath{},}",
    "tokens: got [IDENT NUMBER], want [IDENT]",
    "ssh://git@example.com/x.git",
    "PWD=/home/ci/src",
    "failed to sync secret: kube-system/bootstrap-token-abc123",
    "read token: /var/run/secrets/kubernetes.io/token is missing",
    "refresh token: 127.0.0.1:4431 refused",
    "cannot fetch token: invalid_grant",
    "read cookie: http.ErrNoCookie",
    "unexpected token: STRING_LIT",
    "inputTokens = 120000, want 100000",
    'pods "runner-sk-0123456789abcdefgh" not found',
    'Get "https://example.com/api?code=NotFound": EOF',
    "SECRET_NAME=Webhook2Certs object_key=default/web-12345",
    "http://127.0.0.1:80/a@b",
  ]) {
    it(`leaves ${JSON.stringify(text)}`, () => assert.equal(maskSecrets(text), text));
  }
});

describe("a short or hexadecimal secret", () => {
  const cases = [
    ["PIN=4921 RETRIES=3", "PIN=*** RETRIES=3"],
    ["X-Hub-Signature-256:[sha256=7d38cdd689735b008b3c702e]", "X-Hub-Signature-256:[sha256=***]"],
    ["{Pin:13 nextPageToken:CgA1b2c3d4}", "{Pin:13 nextPageToken:CgA1b2c3d4}"],
  ];
  for (const [text, shown] of cases) it(`shows ${text} as ${shown}`, () => assert.equal(maskSecrets(text!), shown));
});

describe("a secret in one place", () => {
  it("is hidden in every other, from six characters on", () => {
    const copy = masked(["DB_PASS=hunter", "refused hunter", "pin_password=12345", "port 12345"]);
    assert.deepEqual(copy, ["DB_PASS=***", "refused ***", "pin_password=***", "port 12345"]);
  });

  it("is hidden where it was cut short", () => {
    assert.equal(masked(`refused ${S.slice(0, 9)}…`, `token=${S}`), "refused ***…");
  });

  it("may come from the environment", () => {
    assert.equal(masked(`${S} in /home/ci`, { DEPLOY_TOKEN: S, PWD: "/home/ci" }), "*** in /home/ci");
  });

  it("may come from a line of the log that is no part of a failure", () => {
    const secrets = new Secrets();
    secrets.skim(`+ export DB_PASS=${S}\ntoken: expired\n`);
    assert.equal(secrets.hide(`${S} has expired`), "*** has expired");
  });

  it("does not change a result's own words", () => {
    const copy = masked({ kind: "timeout", pass: "every", message: "password=timeout" });
    assert.deepEqual(copy, { kind: "timeout", pass: "every", message: "password=***" });
  });

  it("is masked to the same text twice", () => {
    const once = maskSecrets(`{Password:${S} Host:db} "token":"${S}" postgres://u:${S}@db/x`);
    assert.equal(once, '{Password:*** Host:db} "token":"***" postgres://u:***@db/x');
    assert.equal(maskSecrets(once), once);
  });
});
