import type { Embedder } from "@xinci/embedder";
import { encodingOption, report, warn, wholeNumber } from "@xinci/terminal";
import { InvalidArgumentError, type Command } from "commander";
import {
  createEmbedderCommand,
  importEmbedder,
  loadEmbedder,
  type EmbedderOptions,
} from "../embedder-options.ts";

const DEFAULT_PORT = 8642;
const MAX_PORT = 65_535;

interface ServeOptions extends EmbedderOptions {
  encoding?: string;
  host?: string;
  port: number;
  allowHost?: string[];
}

function parsePort(text: string): number {
  const port = wholeNumber(0)(text);
  if (port > MAX_PORT) throw new InvalidArgumentError(`The highest port is ${MAX_PORT}.`);
  return port;
}

/** An embedder without the rows that `extend` wrote, or undefined if the table has no such rows. */
async function loadOriginalEmbedder(options: EmbedderOptions): Promise<Embedder | undefined> {
  const { readOriginalRowFilter } = await importEmbedder();
  if (options.vectors === undefined || !(await readOriginalRowFilter(options.vectors, { onWarning: warn })))
    return undefined;
  return (await loadEmbedder([], options, { allRows: true, originalRowsOnly: true })).embedder;
}

async function runServe({ host, port, allowHost, encoding, ...options }: ServeOptions): Promise<void> {
  const embedderOptions = { tableEncoding: encoding, ...options };
  const [{ embedder }, originalEmbedder, { startServer }] = await Promise.all([
    loadEmbedder([], embedderOptions, { allRows: true }),
    loadOriginalEmbedder(embedderOptions),
    // Deferred so that the other commands do not load it.
    import("@xinci/server"),
  ]);
  const { url } = await startServer(embedder, {
    host,
    port,
    allowedHosts: allowHost,
    originalEmbedder,
    onWarning: warn,
  });
  report(`Serving ${embedder.table.size} words. Open this address, or see /api/openapi.json; Ctrl-C stops.`);
  console.log(url);
}

export function createServeCommand(): Command {
  return createEmbedderCommand("serve")
    .description("serve a JSON API, and a page for curating a glossary")
    .option("--port <n>", "the port; 0 selects a free one", parsePort, DEFAULT_PORT)
    .option("--host <address>", "the address to listen on; 0.0.0.0 for all interfaces (default: 127.0.0.1)")
    .option("--allow-host <name...>", "host names that clients may use in addition to localhost")
    .addOption(encodingOption("the table").hideHelp())
    .action(runServe);
}
