import { startWorker } from "../dist/index.js";

const [queue, directory] = process.argv.slice(2);
await startWorker({
  queue,
  folder: directory,
  jobs: new URL("jobs.js", import.meta.url),
  timeoutSeconds: 2,
  env: { ALLOW_BLOCKING: "1" },
});
process.send("ready");
