/** The server's limit for a request body. It is in this directory because the browser imports it too. */
export const MAX_BODY_BYTES = 16 * 2 ** 20;
