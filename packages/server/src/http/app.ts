import { fileURLToPath } from "node:url";
import type { HttpBindings } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono, type Context, type Handler, type MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { ApiError, ERRORS } from "../api-error.ts";
import { REQUEST_OVERHEAD_BYTES } from "../limits.ts";
import { MemoryReservation } from "../memory-reservation.ts";
import type { HttpThreadOptions } from "../thread-messages.ts";
import { readBody } from "./read-body.ts";
import { rejectCrossSiteRequests } from "./reject-cross-site-requests.ts";
import type { RequestForwarder } from "./request-forwarder.ts";

type Env = { Bindings: HttpBindings };

/** A client that stops reading its response is disconnected after this time, which releases its memory. */
const WRITE_TIMEOUT_MS = 60_000;
const NO_SOURCES = ["'none'"];

export function createApp(
  { allowedHosts, freeBytes, staticBodies, postRouteNames }: HttpThreadOptions,
  forwarder: RequestForwarder,
): Hono<Env> {
  const app = new Hono<Env>();

  function addRoute(method: string, name: string, handler: Handler<Env>): void {
    const path = `/api/${name}`;
    app.on(method, path, handler);
    app.all(path, (context) => {
      context.header("allow", method);
      throw new ApiError("wrong_method", { message: `${path} takes ${method}. See /api/openapi.json.` });
    });
  }

  async function handlePost(routeName: string, { req, env }: Context<Env>): Promise<Response> {
    const reservation = new MemoryReservation(freeBytes);
    try {
      reservation.reserve(REQUEST_OVERHEAD_BYTES);
      const request = {
        routeName,
        query: req.query(),
        contentType: req.header("content-type"),
        body: await readBody(env.incoming, reservation),
        reservedByteCount: reservation.detach(),
      };
      const { body, headers } = await forwarder.forwardRequest(request, env.outgoing);
      env.outgoing.setTimeout(WRITE_TIMEOUT_MS);
      return new Response(body as BodyInit, { headers });
    } finally {
      reservation.release();
    }
  }

  app.use((context, next) => {
    rejectCrossSiteRequests(context.req.method, context.env.incoming.headers, allowedHosts);
    return next();
  });
  for (const [name, body] of Object.entries(staticBodies)) {
    addRoute("GET", name, (context) => context.body(body, 200, { "content-type": "application/json" }));
  }
  for (const name of postRouteNames) addRoute("POST", name, (context) => handlePost(name, context));

  app.use(
    secureHeaders({
      contentSecurityPolicy: {
        defaultSrc: ["'self'"],
        baseUri: NO_SOURCES,
        formAction: NO_SOURCES,
        frameAncestors: NO_SOURCES,
      },
      // Under "no-referrer", some browsers send "Origin: null" with the page's own requests.
      referrerPolicy: "same-origin",
      strictTransportSecurity: false,
    }),
  );
  app.get("/page/:file{[\\w-]+\\.js}", serveDirectory("dist"));
  app.get("*", serveDirectory("public"));

  app.notFound((context) =>
    sendError(
      context,
      new ApiError("not_found", { message: "There is no such route. See /api/openapi.json." }),
    ),
  );
  app.onError((error, context) => {
    if (error instanceof ApiError) return sendError(context, error);
    // A disconnect during an upload is not a server error.
    if (!context.env.incoming.socket.destroyed) forwarder.reportError(error);
    return sendError(context, new ApiError("internal"));
  });
  return app;
}

function serveDirectory(name: string): MiddlewareHandler<Env> {
  return serveStatic<Env>({
    root: fileURLToPath(new URL(`../../${name}`, import.meta.url)),
    // Prevents a browser from combining cached files of two releases.
    onFound: (_, context) => context.header("cache-control", "no-cache"),
  });
}

function sendError(context: Context<Env>, { body }: ApiError): Response {
  if (body.code === "busy") context.header("retry-after", "1");
  return context.json({ error: body }, ERRORS[body.code].status);
}
