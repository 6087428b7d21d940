import { afterAll, afterEach, vi } from "vitest";
import { startServer } from "../src/start-server.ts";
import { loadEmbedder, sendRequest } from "./fixtures.ts";

/** Starts a server for the tests of the calling file. */
export async function setUpServer() {
  const embedder = await loadEmbedder();
  const onError = vi.fn<() => void>();
  const server = await startServer(embedder, { onError });
  afterEach(() => {
    vi.restoreAllMocks();
    onError.mockClear();
  });
  afterAll(() => server.close());
  const callApi = (route, body?, headers?) => sendRequest(`${server.url}/api/${route}`, body, headers);
  return { embedder, server, onError, callApi };
}
