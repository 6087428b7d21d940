import { XinciError } from "@xinci/io";
import type { Redis } from "ioredis";

export const QUEUE_NAME = "xinci-cells";
export const DEFAULT_TIMEOUT_SECONDS = 30;

export interface QueueConnection {
  bullmq: typeof import("bullmq");
  redis: Redis;
}

/** BullMQ and ioredis are optional peer dependencies, so they are imported on first use. */
function importQueuePackages(): Promise<[typeof import("bullmq"), { Redis: typeof Redis }]> {
  return Promise.all([import("bullmq"), import("ioredis")]).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== "ERR_MODULE_NOT_FOUND") throw cause;
    throw new XinciError(
      "QUEUE_PACKAGES_MISSING",
      "A Redis queue requires two optional packages. Install them: npm install bullmq ioredis",
      { cause },
    );
  });
}

/** Rejects immediately if Redis is unreachable. A connection that drops later is retried indefinitely. */
export async function connectToQueue(url: string): Promise<QueueConnection> {
  // `url` may contain a password, so error messages include only its host.
  if (!URL.canParse(url) || !/^rediss?:\/\//.test(url))
    throw new XinciError(
      "QUEUE_URL_INVALID",
      "The queue address is not a Redis URL. Expected a URL such as redis://127.0.0.1:6379.",
    );
  const [bullmq, ioredis] = await importQueuePackages();
  const redis = new ioredis.Redis(url, { lazyConnect: true, maxRetriesPerRequest: null });
  let firstError: Error | undefined;
  redis.on("error", (error: Error) => (firstError ??= error));
  try {
    await redis.connect();
    return { bullmq, redis };
  } catch (error) {
    redis.disconnect();
    const cause = firstError ?? (error as Error);
    const { host } = new URL(url);
    throw new XinciError(
      "QUEUE_UNREACHABLE",
      `Cannot connect to Redis at ${host}: ${cause.message}. Start the server or correct the URL.`,
      { details: { host }, cause },
    );
  }
}
