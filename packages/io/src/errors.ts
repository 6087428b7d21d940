/** The values that an error message mentions, such as `file`, `line` and `limit`, for callers that write their own message. */
export type ErrorDetails = Readonly<
  Record<string, string | number | boolean | readonly string[] | undefined>
>;

export interface XinciErrorOptions extends ErrorOptions {
  details?: ErrorDetails;
}

/** An error caused by input or by the environment. `code` is stable across releases; `message` is not. */
export class XinciError extends Error {
  override readonly name: string = "XinciError";
  readonly code: string;
  readonly details: ErrorDetails;

  constructor(code: string, message: string, { details = {}, ...options }: XinciErrorOptions = {}) {
    super(message, options);
    this.code = code;
    this.details = details;
  }
}

const MAX_QUOTED_LENGTH = 40;

const PERMISSION_DENIED = [
  "FILE_PERMISSION",
  "permission was denied. Check the permissions of the file and its directory.",
] as const;

/** The error code and the description for each system error code. */
const SYSTEM_ERRORS: Record<string, readonly [code: string, description: string]> = {
  ENOENT: ["FILE_NOT_FOUND", "there is no such file or directory. Check the path."],
  ENOTDIR: ["FILE_NOT_FOUND", "part of the path is not a directory. Check the path."],
  ELOOP: ["FILE_NOT_FOUND", "its symbolic links form a loop. Check the path."],
  EISDIR: ["FILE_IS_DIRECTORY", "it is a directory. Give the path of a file."],
  EACCES: PERMISSION_DENIED,
  EPERM: PERMISSION_DENIED,
  EROFS: ["FILE_PERMISSION", "the file system is read-only. Choose another directory."],
  ENOSPC: ["DISK_FULL", "the disk is full. Free some space or choose another directory."],
  EDQUOT: ["DISK_FULL", "the disk quota is exceeded. Free some space or choose another directory."],
  EFBIG: ["DISK_FULL", "the file is larger than the system allows. Choose another disk or raise the limit."],
};

/** True for an error that a system call reported. */
export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && "syscall" in error;
}

/** Prefixes an error's message with `file`. A XinciError keeps its code and details; a system error gets a description. */
export function wrapReadError(file: string, error: unknown): XinciError {
  return wrapFileError(file, file, error);
}

/** Like `wrapReadError`, with the prefix "Cannot write `file`". */
export function wrapWriteError(file: string, error: unknown): XinciError {
  return wrapFileError(`Cannot write ${file}`, file, error);
}

function wrapFileError(prefix: string, file: string, cause: unknown): XinciError {
  if (cause instanceof XinciError) {
    if (cause.details.file === file) return cause;
    const details = { ...cause.details, file };
    return new XinciError(cause.code, `${prefix}: ${cause.message}`, { details, cause });
  }
  const [code, description] = SYSTEM_ERRORS[(cause as NodeJS.ErrnoException | undefined)?.code ?? ""] ?? [
    "FILE_ERROR",
    cause instanceof Error ? cause.message : String(cause),
  ];
  return new XinciError(code, `${prefix}: ${description}`, { details: { file }, cause });
}

/** Truncates and escapes text from a file, for use in a message. */
export function quoteText(text: string): string {
  const truncated = text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text;
  return JSON.stringify(truncated);
}
