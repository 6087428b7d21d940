import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { ApiError } from "../api-error.ts";

/** Throws `forbidden` for a request that a page of another site could have sent through a browser. */
export function rejectCrossSiteRequests(
  method: string,
  headers: IncomingHttpHeaders,
  allowedHosts: readonly string[],
): void {
  const { host = "", origin, "sec-fetch-site": site = "none", "sec-fetch-dest": destination } = headers;

  // With DNS rebinding, another site's host name resolves to this machine and its page is same-origin.
  // An IP address cannot be rebound.
  const hostname = URL.parse(`http://${host}`)?.hostname ?? "";
  const isIpAddress = isIP(hostname.replace(/^\[|\]$/g, "")) !== 0;
  if (hostname !== "localhost" && !isIpAddress && !allowedHosts.includes(hostname)) {
    throw new ApiError("forbidden", {
      message: `The host name "${hostname}" is not allowed. Use the server's IP address, or add the name to its allowed hosts.`,
      reason: "REQUEST_HOST",
      details: { hostname },
    });
  }

  const isNavigation = method === "GET" && destination === "document";
  const isSameOrigin = origin === undefined || URL.parse(origin)?.host === host.toLowerCase();
  if (!isSameOrigin || !(site === "same-origin" || site === "none" || isNavigation)) {
    throw new ApiError("forbidden", {
      message: "Cross-site requests are not allowed. Call the server from a program, or from its own page.",
      reason: "REQUEST_CROSS_SITE",
    });
  }
}
