import { hash } from "node:crypto";
import { connect } from "node:net";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { createDirectory, readDirectory, startServer } from "../../test/fixtures.ts";
import { downloadFile } from "./download-file.ts";

const CONTENT = "weights ".repeat(100);
const DIGEST = { bytes: CONTENT.length, sha256: hash("sha256", CONTENT) };
const sendContent = (_, response) => response.end(CONTENT);
/** By the text that the error must contain. */
const FAILURES = {
  "ended after 0 of": (_, response) => response.end(),
  "exceeds the expected": (_, response) => response.end(CONTENT + CONTENT),
  "SHA-256 is": (_, response) => response.end("<html>".padEnd(CONTENT.length)),
  "status 503": (_, response) => response.writeHead(503).end(),
  "sent nothing": (_, response) => response.write("w"),
  closed: (_, response) => response.write("w", () => response.destroy()),
};

it("retries after failures, and reports progress", async () => {
  const listeners = [FAILURES.closed, FAILURES["SHA-256 is"], sendContent];
  const { origin } = await startServer((request, response) => listeners.shift()(request, response));
  const [directory, onProgress] = [createDirectory(), vi.fn<() => void>()];
  await downloadFile({ url: origin, ...DIGEST }, join(directory, "new/file"), { onProgress });
  expect(readDirectory(directory)).toEqual({ "new/file": CONTENT });
  expect(onProgress).toHaveBeenLastCalledWith(CONTENT.length, CONTENT.length);
});

it.each(Object.entries(FAILURES))(
  "writes nothing after three failures with: %s",
  async (reason, listener) => {
    const [{ origin }, directory] = [await startServer(listener), createDirectory()];
    const stallMilliseconds = reason === "sent nothing" ? 100 : undefined;
    await expect(
      downloadFile({ url: origin, ...DIGEST }, join(directory, "file"), { stallMilliseconds }),
    ).rejects.toMatchObject({
      code: "DOWNLOAD_FAILED",
      message: expect.stringContaining(reason),
    });
    expect(readDirectory(directory)).toEqual({});
  },
);

it("does not retry after status 404", async () => {
  const { origin, requests } = await startServer((_, response) => response.writeHead(404).end());
  await expect(downloadFile({ url: origin, ...DIGEST }, join(createDirectory(), "file"))).rejects.toThrow(
    "status 404",
  );
  expect(requests).toHaveLength(1);
});

it("does not send the Authorization header to another origin after a redirect", async () => {
  const storage = await startServer(sendContent);
  const { origin, requests } = await startServer((_, response) =>
    response.writeHead(302, { location: storage.origin }).end(),
  );
  await downloadFile({ url: origin, ...DIGEST }, join(createDirectory(), "file"), {
    headers: { Authorization: "Bearer test" },
  });
  expect([...requests, ...storage.requests].map(({ headers }) => headers.authorization)).toEqual([
    "Bearer test",
    undefined,
  ]);
});

it("uses the proxy variables for its own requests only", async () => {
  const { origin, server } = await startServer(sendContent);
  const proxy = await startServer(sendContent);
  proxy.server.on("connect", (request, socket) => {
    proxy.requests.push(request);
    const upstream = connect(server.address().port, "127.0.0.1", () =>
      socket.write("HTTP/1.1 200 OK\r\n\r\n"),
    );
    socket
      .on("error", () => {})
      .pipe(upstream)
      .on("error", () => {})
      .pipe(socket);
  });
  for (const name of ["http_proxy", "HTTP_PROXY"]) vi.stubEnv(name, proxy.origin);
  for (const name of ["no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");
  onTestFinished(() => void vi.unstubAllEnvs());
  await downloadFile({ url: origin, ...DIGEST }, join(createDirectory(), "file"));
  expect(proxy.requests).toHaveLength(1);
  await (await fetch(proxy.origin)).text();
  expect(proxy.requests[1].url).toBe("/");
});
