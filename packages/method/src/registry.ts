import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import type { ModelFolder } from "@xinci/core";
import { XinciError } from "@xinci/io";
import { z } from "zod";
import type { BindEncoder, LoadMethodOptions, MethodDefinition } from "./definition.ts";

/** The package of each built-in method. A package is imported only when one of its methods is requested. */
const BUILT_IN_PACKAGES = new Map([
  ["evidence", "@xinci/evidence-model"],
  ["cte", "@xinci/cte-model"],
  ["semts", "@xinci/semts-bert"],
  ["mimic17", "@xinci/baselines"],
  ["ev20", "@xinci/baselines"],
  ["alacarte", "@xinci/baselines"],
  ["character-mean", "@xinci/baselines"],
  ["definition-mean", "@xinci/baselines"],
]);

const definitionSchema = z.object({
  name: z.string().regex(/^[a-z][a-z\d-]*$/),
  version: z.int(),
  description: z.string(),
  options: z.instanceof(z.ZodObject),
  load: z.function(),
  train: z.function(),
});

const registeredMethods = new Map<string, MethodDefinition>();

/** Adds a method to the registry of this thread. `XINCI_METHODS` does so for every thread and child process. */
export function registerMethod(method: MethodDefinition): void {
  const { error } = definitionSchema.safeParse(method);
  if (error) {
    const [{ path, message }] = error.issues;
    throw new XinciError(
      "METHOD_DEFINITION_INVALID",
      `Invalid method definition at "${path.join(".")}": ${message}`,
      { cause: error },
    );
  }
  const { name } = method;
  if (BUILT_IN_PACKAGES.has(name) || registeredMethods.getOrInsert(name, method) !== method) {
    throw new XinciError(
      "METHOD_DUPLICATE",
      `Another method is already named "${name}". Rename one of them.`,
      { details: { method: name } },
    );
  }
}

/** Registers the `methods` export of each package or file that `XINCI_METHODS` lists. */
async function registerExternalMethods(): Promise<void> {
  for (const specifier of process.env.XINCI_METHODS?.match(/[^,\s][^,]*/g) ?? []) {
    const moduleName = specifier.trim();
    const isPath = moduleName.startsWith(".") || isAbsolute(moduleName);
    try {
      const { methods } = await import(isPath ? pathToFileURL(moduleName).href : moduleName);
      if (!Array.isArray(methods)) throw new TypeError('The module exports no array named "methods".');
      for (const method of methods) registerMethod(method);
    } catch (cause) {
      throw new XinciError(
        "METHOD_MODULE_INVALID",
        `Cannot register "${moduleName}", which XINCI_METHODS lists: ${(cause as Error).message}`,
        { details: { module: moduleName }, cause },
      );
    }
  }
}

/** Returns undefined if the method's package is not installed. */
async function importBuiltInMethod(name: string, packageName: string): Promise<MethodDefinition | undefined> {
  try {
    const { methods } = (await import(packageName)) as { methods: MethodDefinition[] };
    return methods.find((method) => method.name === name);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ERR_MODULE_NOT_FOUND" && message.includes(`'${packageName}'`)) return undefined;
    throw error;
  }
}

/** `name` is only a lookup key and never a module specifier, so it may come from an untrusted manifest. */
export async function getMethod(name: string): Promise<MethodDefinition> {
  const packageName = BUILT_IN_PACKAGES.get(name);
  if (!packageName) await registerExternalMethods();
  const method = packageName ? await importBuiltInMethod(name, packageName) : registeredMethods.get(name);
  if (method) return method;
  if (packageName) {
    throw new XinciError(
      "METHOD_NOT_INSTALLED",
      `The method "${name}" requires the package ${packageName}. Install it: npm install ${packageName}`,
      { details: { method: name, package: packageName } },
    );
  }
  throw new XinciError(
    "METHOD_UNKNOWN",
    `No method named ${JSON.stringify(name)} is registered. List its package in XINCI_METHODS, or upgrade xinci.`,
    { details: { method: name } },
  );
}

/** The installed built-in methods, followed by the registered ones. */
export async function listMethods(): Promise<MethodDefinition[]> {
  const builtInMethods = await Promise.all(
    BUILT_IN_PACKAGES.entries().map(([name, packageName]) => importBuiltInMethod(name, packageName)),
  );
  return [...builtInMethods.filter((method) => method !== undefined), ...(await listExternalMethods())];
}

/** The methods from `registerMethod` and `XINCI_METHODS`. */
export async function listExternalMethods(): Promise<MethodDefinition[]> {
  await registerExternalMethods();
  return [...registeredMethods.values()];
}

/** Loads a model with the method that its manifest names. */
export async function loadMethod(model: ModelFolder, options?: LoadMethodOptions): Promise<BindEncoder> {
  return (await getMethod(model.manifest.method)).load(model, options);
}
