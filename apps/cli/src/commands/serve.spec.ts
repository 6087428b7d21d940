import { once } from "node:events";
import { expect, it } from "vitest";
import { createWorkspace, expectRejection, EXTEND_IN_PLACE } from "../../test/run-xinci.ts";

it("prints its address, serves the extended table there, and reports a port that is in use", async () => {
  const workspace = createWorkspace();
  workspace.runSuccessfully(EXTEND_IN_PLACE);
  const server = workspace.startXinci("serve --vectors table.vec --port 0");

  const url = new URL(String(await once(server.stdout, "data")));
  expect(url.hostname).toBe("127.0.0.1");
  const response = await fetch(new URL("api/similar", url), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ word: "奶茶", k: 6 }),
  });
  expect((await response.json()).neighbours.map(({ word }) => word)).toContain("網約車");
  expect(await (await fetch(url)).text()).toContain("<title>xinci");

  expectRejection(
    workspace,
    `serve --vectors table.vec --port ${url.port}`,
    new RegExp(`${url.port}.* --port`),
  );
});

it("rejects a port above 65535", () => {
  expectRejection(createWorkspace(), "serve --port 70000", /65535/);
});
