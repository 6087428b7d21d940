let isStatusLineShown = false;

/** Shows a line that the next output overwrites. stderr must be a terminal. */
export function showStatus(text: string): void {
  process.stderr.write(`\r${text.slice(0, process.stderr.columns - 1)}\x1b[K`);
  isStatusLineShown = text !== "";
}

/** Prints a line on stderr, clearing any status line first. */
export function report(message: string): void {
  if (isStatusLineShown) showStatus("");
  process.stderr.write(`${message}\n`);
}

export function warn(message: string): void {
  report(`warning: ${message}`);
}
