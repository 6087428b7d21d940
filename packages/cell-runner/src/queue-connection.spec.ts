import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";

it("loads without BullMQ and ioredis, and names them when a queue is requested", { timeout: 30_000 }, () => {
  const script = `
    import { registerHooks } from "node:module";
    registerHooks({
      resolve: (specifier, context, next) => next(specifier.replace(/^(bullmq|ioredis)$/, "uninstalled-$1"), context),
    });
    const { QueueExecutor } = await import("${new URL("../dist/index.js", import.meta.url)}");
    await QueueExecutor.connect("redis://127.0.0.1:0").catch(({ code, message }) => console.log(code, message));
  `;
  expect(
    execFileSync(process.execPath, ["--input-type=module", "--eval", script], { encoding: "utf8" }),
  ).toMatch(/^QUEUE_PACKAGES_MISSING .* npm install bullmq ioredis\n$/);
});
