import { setTimeout as sleep } from "node:timers/promises";
import { XinciError } from "../errors.ts";

const MAX_ATTEMPTS = 3;
const FIRST_RETRY_DELAY_MILLISECONDS = 250;
const RETRYABLE_CLIENT_STATUSES = [408, 429];

class HttpStatusError extends Error {
  readonly status: number;

  constructor(status: number) {
    super(`the server responded with status ${status}`);
    this.status = status;
  }
}

/** `fetch` through the proxy that HTTP_PROXY, HTTPS_PROXY and NO_PROXY select. Throws on a status other than 2xx. */
export async function fetchResponse(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const { setGlobalProxyFromEnv } = await import("node:http");
  // `fetch` selects its dispatcher synchronously, so the rest of the process never sees this setting.
  const restoreProxy = setGlobalProxyFromEnv();
  const pendingResponse = fetch(url, init);
  restoreProxy();
  const response = await pendingResponse;
  if (response.ok) return response;
  await response.body?.cancel();
  throw new HttpStatusError(response.status);
}

/** Retries with backoff, except after a client error status or a XinciError. The last failure becomes `DOWNLOAD_FAILED`. */
export async function retryRequest<Result>(url: string, sendRequest: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await sendRequest();
    } catch (cause) {
      if (cause instanceof XinciError) throw cause;
      const status = cause instanceof HttpStatusError ? cause.status : undefined;
      const isRetryable = status === undefined || status >= 500 || RETRYABLE_CLIENT_STATUSES.includes(status);
      if (attempt === MAX_ATTEMPTS || !isRetryable) {
        // The message of a network error is "fetch failed"; its cause has the reason.
        const reason = (((cause as Error).cause ?? cause) as Error).message || "no connection";
        throw new XinciError("DOWNLOAD_FAILED", `Cannot download ${url}: ${reason}.`, {
          details: { url, status, reason },
          cause,
        });
      }
      await sleep(FIRST_RETRY_DELAY_MILLISECONDS * attempt ** 2);
    }
  }
}
