import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { serversOf } from "../../src/extension/agents/servers";
import { activated } from "../support/host";

describe("the server that the editor's agent is offered", () => {
  it("starts as it is defined, in the workspace's folder", async () => {
    const [server, ...others] = await serversOf(await activated());
    assert.deepEqual([server!.label, others], ["Flakelens", []]);
    const { args, env, cwd } = server!;
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StdioClientTransport({ command: process.execPath, args, env, cwd: cwd.fsPath }));
    try {
      const answer = await client.callTool({ name: "explain", arguments: { logs: ["logs/unit-tests.log"] } });
      assert.equal((answer.structuredContent as any).summary, "3 failures.");
    } finally {
      await client.close();
    }
  });
});
