import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, it } from "vitest";
import { setUpServer } from "../../test/api.ts";
import {
  chromiumPath,
  expectAccessible,
  expectText,
  expectTouchTargets,
  getButton,
  mockExplanations,
  PHONE,
  setUpBrowser,
} from "../../test/browser.ts";
import { FOOD_ENTRY, MARKUP } from "../../test/fixtures.ts";

const { embedder, server } = await setUpServer();
const openPage = setUpBrowser(server);
const expectHeading = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();

async function submitWord(page, word, definitions = "") {
  await page.locator("#definitions").fill(definitions);
  await page.locator("#word-input").fill(word);
  await page.keyboard.press("Enter");
}

describe.skipIf(!chromiumPath)("the word view, in Chromium", () => {
  it("shows a word's neighbours, map, confidence and evidence, in either language", async () => {
    const evidence = [
      { kind: "definition", text: "米粉", weight: 0.4 },
      { kind: "last", text: "粉", weight: -0.1 },
    ];
    mockExplanations(embedder, () => ({ confidence: 0.32, evidence }));
    const page = await openPage();
    await submitWord(page, FOOD_ENTRY.word, FOOD_ENTRY.definitions[0]);
    await expectText(page, "Confidence: very good");
    const expected = await embedder.similar(FOOD_ENTRY.word, { definitions: FOOD_ENTRY.definitions, k: 15 });
    expect(await page.locator("#neighbours button").allTextContents()).toEqual(
      expected.map(({ word }) => word),
    );
    expect(await page.locator("#map text").count()).toBe(16);
    expect(await page.locator("#evidence li").allTextContents()).toEqual([
      "米粉 in the definition+40%",
      "…粉 words with this ending−10%",
    ]);
    await expectAccessible(page);

    await getButton(page, "中文").click();
    await expectText(page, "置信度：很高");
  });

  it("keeps the chosen language and unsubmitted text through Back and Reload", async () => {
    const page = await openPage("/?lang=en", { locale: "zh-CN" });
    await submitWord(page, "汽车");
    await expectText(page, "Its own vector");
    await submitWord(page, "司机");
    await getButton(page, "中文").click();
    await page.goBack();
    await expectHeading(page, "汽车");
    await page.locator("#definitions").fill("尚未提交");
    await page.reload();
    await expectText(page, "表中已有的向量");
    expect(await page.locator("html").getAttribute("lang")).toBe("zh-Hans");
    expect(await page.locator("#definitions").inputValue()).toBe("尚未提交");
  });

  it("follows a neighbour from the list or the map, and returns to the typed word on Back", async () => {
    const page = await openPage();
    await submitWord(page, "电车", "电动汽车");
    await getButton(page.locator("#neighbours"), "司机").click();
    await expectHeading(page, "司机");
    await page.locator("#map").getByText("乘客").click();
    await expectHeading(page, "乘客");
    await page.goBack();
    await page.goBack();
    await expectHeading(page, "电车");
    expect(await page.locator("#definitions").inputValue()).toBe("电动汽车");
  });

  it("gives the remedy for an unknown or invalid word, and hides the previous result", async () => {
    const page = await openPage();
    await submitWord(page, "汽车");
    await expectText(page, "Its own vector");
    await submitWord(page, "螺蛳粉");
    await expectText(page, "Add a definition");
    expect(await page.locator("#word-result").isVisible()).toBe(false);
    await submitWord(page, "粉".repeat(201));
    await expectText(page, "more than 200 characters");
  });

  it("fits a phone, works without confidence or evidence, and shows markup as text", async () => {
    mockExplanations(embedder, () => ({}));
    const page = await openPage("/", PHONE);
    await submitWord(page, `${MARKUP}。`, "药物");
    await expectHeading(page, `${MARKUP}。`);
    expect(await page.locator("#confidence, #evidence-card").filter({ visible: true }).count()).toBe(0);
    await submitWord(page, "药物");
    await expectHeading(page, "药物");
    await getButton(page.locator("#neighbours"), MARKUP).waitFor();
    expect(await page.locator("img").count()).toBe(0);
    await expectAccessible(page);
    await expectTouchTargets(page);
  });

  it("rejects a form that a page of another origin submits", async () => {
    await using otherServer = createServer((_, response) => response.end("other origin")).listen(
      0,
      "127.0.0.1",
    );
    await once(otherServer, "listening");
    const browser = (await openPage()).context().browser();
    await using page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${otherServer.address().port}`);
    const url = `${server.url}/api/glossary`;
    const [response] = await Promise.all([
      page.waitForResponse(url),
      page.evaluate((action) => {
        document.body
          .appendChild(Object.assign(document.createElement("form"), { action, method: "post" }))
          .submit();
      }, url),
    ]);
    expect(response.status()).toBe(403);
  });
});
