import { buffer } from "node:stream/consumers";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished, vi } from "vitest";
import which from "which";

export const PHONE = {
  viewport: { width: 320, height: 640 },
  locale: "zh-CN",
  colorScheme: "dark",
  hasTouch: true,
  isMobile: true,
};
export const POLL_OPTIONS = { timeout: 30_000 };
const MIN_TOUCH_TARGET_PIXELS = 44;

export const chromiumPath =
  process.env.XINCI_CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome"]
    .map((name) => which.sync(name, { nothrow: true }))
    .find(Boolean);
if (!chromiumPath)
  process.stderr.write("Skipping the page's tests: put chromium on PATH, or its path in XINCI_CHROMIUM.\n");

/** Returns a function that opens the page in a new profile. A script error or a request to another origin fails the test. */
export function setUpBrowser(server) {
  let browser;
  afterAll(() => browser?.close());
  return async function openPage(path = "/", options = {}) {
    browser ??= await chromium.launch({
      executablePath: chromiumPath,
      args: ["--disable-gpu", "--disable-quic"],
    });
    const context = await browser.newContext({ locale: "en-GB", ...options });
    const errors = [];
    context.on("weberror", (event) => errors.push(event.error().stack));
    context.on(
      "console",
      (message) => message.text().includes("Content Security Policy") && errors.push(message.text()),
    );
    context.on("request", (request) => request.url().includes(server.url) || errors.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(errors).toEqual([]);
    });
    const page = await context.newPage();
    await page.goto(server.url + path);
    return page;
  };
}

/** Replaces each vector's confidence and evidence with `getExplanation(entry)`, so that no test depends on the weights. */
export function mockExplanations(embedder, getExplanation) {
  const embedEach = embedder.embedEach.bind(embedder);
  vi.spyOn(embedder, "embedEach").mockImplementation(async (glossaries, options) =>
    (await embedEach(glossaries, options)).map((embedding, index) => {
      const entriesByWord = new Map(glossaries[index].map((entry) => [entry.word, entry]));
      const vectors = embedding.vectors.map(({ word, vector }) => ({
        word,
        vector,
        ...(entriesByWord.has(word) && getExplanation(entriesByWord.get(word))),
      }));
      return { ...embedding, vectors };
    }),
  );
}

export const getButton = (scope, name) => scope.getByRole("button", { name, exact: true });
export const getRow = (page, index) => page.locator(".term").nth(index);
export const getField = (page, index, name) => getRow(page, index).locator(`[name=${name}]`);
export const chooseFile = (page, name, content) =>
  page.locator("#file").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });

export async function expectText(scope, text) {
  await scope.getByText(text).filter({ visible: true }).first().waitFor();
}

export async function expectWords(page, expected) {
  const getWords = () =>
    page.locator(".term [name=word]").evaluateAll((fields) => fields.map(({ value }) => value));
  await expect.poll(getWords, POLL_OPTIONS).toEqual(expected);
}

/** Waits until every displayed term has its final confidence and neighbours. */
export async function waitForResults(page) {
  await page.locator("#glossary-editor:not(:has(.working, [aria-busy=true]))").waitFor();
}

export async function downloadFile(page, content, format) {
  await page.locator("#download-content").selectOption(content);
  await page.locator("#glossary-format, #table-format").filter({ visible: true }).selectOption(format);
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#download").click()]);
  return { name: download.suggestedFilename(), bytes: await buffer(await download.createReadStream()) };
}

export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run()");
  expect(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`))).toEqual([]);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(
    page.viewportSize().width,
  );
  expect(await page.locator("[data-text]:empty").count()).toBe(0);
}

export async function expectTouchTargets(page) {
  const targets = await page
    .locator("a, button, input, select, textarea")
    .filter({ visible: true })
    .evaluateAll((elements) =>
      elements.map((element) => [element.outerHTML, element.getBoundingClientRect().toJSON()]),
    );
  expect(
    targets.filter(([, { width, height }]) => Math.min(width, height) < MIN_TOUCH_TARGET_PIXELS),
  ).toEqual([]);
}
