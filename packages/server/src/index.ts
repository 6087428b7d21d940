export type { ErrorCode } from "./api-error.ts";
export type { EmbedAnswer, GlossaryAnswer, HealthAnswer, NearestAnswer, SimilarAnswer } from "./schemas.ts";
export { startServer, type RunningServer, type ServerOptions } from "./start-server.ts";
