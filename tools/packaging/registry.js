import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { runCommand } from "./project.js";

/** Installed when needed, because it is large and nothing else uses it. */
const VERDACCIO = "verdaccio@6.10";

/**
 * Starts an empty registry on loopback, which accepts @xinci packages without authentication and has no upstream.
 * @param {string} directory
 */
export async function startRegistry(directory) {
  mkdirSync(directory);
  await runCommand(directory, `npm install --prefix . --no-audit --ignore-scripts ${VERDACCIO}`);
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (probe.address());
  await once(probe.close(), "close");

  const config = {
    storage: "storage",
    listen: `127.0.0.1:${port}`,
    max_body_size: "300mb",
    packages: { "@xinci/*": { access: "$all", publish: "$all" } },
    log: { type: "stdout", level: "fatal" },
  };
  writeFileSync(join(directory, "config.yaml"), JSON.stringify(config));
  const server = fork(join(directory, "node_modules/.bin/verdaccio"), [
    "--config",
    join(directory, "config.yaml"),
  ]);
  // It sends a message once it listens.
  await once(server, "message");
  return { url: `http://127.0.0.1:${port}/`, stop: () => server.kill() };
}
