// A browser may deny storage or exceed its quota. The values stored here are view settings, so the page continues.

type StorageName = "localStorage" | "sessionStorage";

export function readStoredValue<Value>(storageName: StorageName, key: string): Value | undefined {
  try {
    return JSON.parse(window[storageName].getItem(`xinci.${key}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Returns whether the value was stored. */
export function writeStoredValue(storageName: StorageName, key: string, value: unknown): boolean {
  try {
    window[storageName].setItem(`xinci.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
