import type { ErrorBody } from "../api-error.ts";

/** An error that the page can describe: one from the API, or one of the page's own codes. */
export class PageError extends Error {
  readonly code: ErrorBody["code"] | "unreachable" | "file_unavailable";
  readonly reason: string | undefined;
  readonly details: NonNullable<ErrorBody["details"]>;

  constructor({
    code,
    reason,
    details = {},
  }: Pick<ErrorBody, "reason" | "details"> & Pick<PageError, "code">) {
    super(reason ?? code);
    this.code = code;
    this.reason = reason;
    this.details = details;
  }
}

/** Posts an `ArrayBuffer` unchanged and any other content as JSON. Throws a `PageError` unless the status is 2xx. */
export async function postRequest(route: string, content: object, signal: AbortSignal): Promise<Response> {
  const isFile = content instanceof ArrayBuffer;
  const response = await fetch(`api/${route}`, {
    method: "POST",
    headers: { "content-type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? content : JSON.stringify(content),
    signal,
  }).catch(throwUnreachable);
  if (response.ok) return response;
  // A proxy's error response is not the API's JSON.
  const { error } = await response.json().catch(() => ({}));
  throw new PageError(error?.code ? error : { code: response.status === 413 ? "too_large" : "unreachable" });
}

export async function fetchJson<Result>(
  route: string,
  content: object,
  signal: AbortSignal,
): Promise<Result> {
  const result = await (await postRequest(route, content, signal)).json().catch(throwUnreachable);
  signal.throwIfAborted();
  return result;
}

export function throwUnreachable(): never {
  throw new PageError({ code: "unreachable" });
}
