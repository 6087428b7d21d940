/** Marks a promise's rejection as handled. Awaiting the promise later still throws. */
export function suppressUnhandledRejection<Result>(promise: Promise<Result>): Promise<Result> {
  promise.catch(() => {});
  return promise;
}
