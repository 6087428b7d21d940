import { readGlossary } from "@xinci/text";
import { beforeEach, describe, expect, it } from "vitest";
import { setUpServer } from "../../test/api.ts";
import {
  chooseFile,
  chromiumPath,
  downloadFile,
  expectAccessible,
  expectText,
  expectTouchTargets,
  expectWords,
  getButton,
  getField,
  getRow,
  mockExplanations,
  PHONE,
  POLL_OPTIONS,
  setUpBrowser,
  waitForResults,
} from "../../test/browser.ts";
import {
  CAR_ENTRY,
  createEntries,
  FOOD_ENTRY,
  GBK_CSV,
  MARKUP,
  NO_EVIDENCE_ENTRY,
} from "../../test/fixtures.ts";

const { embedder, server, callApi } = await setUpServer();
const openPage = setUpBrowser(server);

const ALIASED_ENTRY = { ...FOOD_ENTRY, aliases: ["luosifen"], examples: ["我爱吃螺蛳粉。"] };
const WEAK_ENTRY = { word: "充电桩", definitions: ["汽车"] };
const ENTRIES = [ALIASED_ENTRY, WEAK_ENTRY, NO_EVIDENCE_ENTRY];
const SORTED_WORDS = ["qqq", "充电桩", "螺蛳粉"];
/** "電車,汽車" in Big5. The bytes are also valid GBK. */
const BIG5_CSV = Buffer.from("b971a8ae2ca854a8ae0d0a", "hex");

const formatJsonLines = (entries) => entries.map((entry) => JSON.stringify(entry)).join("\n");
const isFocused = (locator) => locator.evaluate((element) => element === document.activeElement);
const getTop = async (locator) => Math.round((await locator.boundingBox()).y);

async function openGlossary(entries = ENTRIES, options = {}) {
  const page = await openPage("/#glossary", options);
  await page.locator("#drop-zone").waitFor();
  await chooseFile(page, "术语.jsonl", formatJsonLines(entries));
  await waitForResults(page);
  return page;
}

/** Checks row `index` against the library's result for `word` in the complete glossary. */
async function expectNeighbours(page, index, entries, word) {
  const { vector } = (await embedder.embed(entries)).vectors.find((item) => item.word === word);
  const expected = embedder.table.nearest(vector, { k: 6, exclude: word }).map((neighbour) => neighbour.word);
  await waitForResults(page);
  expect(await getRow(page, index).locator(".neighbours").textContent()).toBe(expected.join("、"));
}

describe.skipIf(!chromiumPath)("the glossary view, in Chromium", () => {
  // The confidence is 0.01 for each character of the definitions.
  beforeEach(() =>
    mockExplanations(embedder, ({ definitions }) => ({ confidence: definitions.join("").length / 100 })),
  );

  describe("editing", () => {
    it("lists a dropped file by ascending confidence, and searches it", async () => {
      const page = await openPage();
      await page.locator("#word-input").waitFor();
      const dataTransfer = await page.evaluateHandle((content) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([content], "术语.jsonl"));
        return transfer;
      }, formatJsonLines(ENTRIES));
      await page.dispatchEvent("body", "drop", { dataTransfer });
      await expectText(page, "3 terms · 1 without a vector · 1 no better than a guess");
      await expectWords(page, SORTED_WORDS);
      await expectNeighbours(page, 2, ENTRIES, "螺蛳粉");
      await expectAccessible(page);
      await page.getByLabel("Order").selectOption("file");
      await expectWords(page, SORTED_WORDS.toReversed());
      await page.getByLabel("Search terms").fill("LUOSI");
      await expectWords(page, ["螺蛳粉"]);
    });

    it("updates an edited term in place in a glossary of 2,000, keeping position, focus and caret", async () => {
      const entries = createEntries(2000);
      const page = await openGlossary(entries);
      await getButton(page, "Next").click();
      await expectText(page, "51–100 of 2,000");
      await waitForResults(page);
      const field = getField(page, 30, "definitions");
      await field.fill("电池 ");
      const top = await getTop(field);
      await page.keyboard.press("Home");
      await page.keyboard.insertText("汽车");
      entries[80] = { word: "粉80号", definitions: ["汽车电池"] };
      await expectNeighbours(page, 30, entries, "粉80号");
      await expectText(getRow(page, 30), "A guess");
      expect([await getTop(field), await isFocused(field)]).toEqual([top, true]);
      expect(await field.evaluate(({ value, selectionStart }) => [value, selectionStart])).toEqual([
        "汽车电池 ",
        2,
      ]);
      expect(await page.locator(".term").count()).toBe(50);

      await getButton(page, "Sort again").click();
      expect(await getField(page, 0, "word").inputValue()).toBe("粉80号");
    });

    it("neither sends nor interrupts text that an input method is composing", async () => {
      const page = await openGlossary();
      const session = await page.context().newCDPSession(page);
      const composeText = (text) =>
        session.send("Input.imeSetComposition", {
          text,
          selectionStart: text.length,
          selectionEnd: text.length,
        });
      await getButton(page, "Add a term").click();
      await composeText("dian'che");
      await session.send("Input.dispatchKeyEvent", {
        type: "rawKeyDown",
        key: "Enter",
        windowsVirtualKeyCode: 229,
      });
      // The results of adding the row arrive, and are rendered, during the composition.
      await waitForResults(page);
      expect(await isFocused(getField(page, 0, "word"))).toBe(true);
      await session.send("Input.insertText", { text: "电车" });
      await page.keyboard.press("Enter");
      await composeText("qi'che");
      await waitForResults(page);
      await session.send("Input.insertText", { text: "汽车" });

      await expectNeighbours(page, 0, [...ENTRIES, { word: "电车", definitions: ["汽车"] }], "电车");
      expect([
        await getField(page, 0, "word").inputValue(),
        await getField(page, 0, "definitions").inputValue(),
      ]).toEqual(["电车", "汽车"]);
      expect(JSON.stringify(embedder.embedEach.mock.calls)).not.toContain("'che");
    });

    it("removes a term or all terms, moves the focus, and undoes both", async () => {
      const page = await openGlossary();
      await getButton(page, "Remove 充电桩").press("Enter");
      await expectWords(page, ["qqq", "螺蛳粉"]);
      expect(await isFocused(getButton(page, "Remove 螺蛳粉"))).toBe(true);
      await getButton(page, "Undo").click();
      await expectWords(page, SORTED_WORDS);
      await getButton(page, "Remove qqq").dblclick();
      await page.getByLabel("Order").selectOption("file");
      await getButton(page, "Undo").click();
      await expectWords(page, ["qqq", "螺蛳粉", "充电桩"]);
      await page.getByLabel("Order").selectOption("confidence");
      await getButton(page, "Clear").click();
      await expectText(page, "Drop a glossary here");
      await getButton(page, "Undo").click();
      await expectText(page, "术语.jsonl");
      await expectWords(page, SORTED_WORDS);
    });

    it("marks an invalid or repeated word, and still updates the other terms", async () => {
      const page = await openGlossary();
      await getField(page, 0, "word").fill("a\tb");
      await getField(page, 1, "definitions").fill(CAR_ENTRY.definitions[0]);
      await expectText(getRow(page, 0), "Word has a tab");
      await expectNeighbours(page, 1, [ALIASED_ENTRY, CAR_ENTRY], "充电桩");
      await getButton(page, "Download").click();
      await expectText(page.locator("#status-bar"), /a\sb: Word has a tab/);
      await getField(page, 0, "word").fill("充电桩");
      await expectText(getRow(page, 1), "Another row has the same word");
    });

    it("saves a definition that was improved in the word view", async () => {
      const page = await openGlossary();
      await getButton(page, "Explore 充电桩").click();
      await expectText(page, "Your glossary has this definition");
      await page.locator("#definitions").fill(CAR_ENTRY.definitions[0]);
      await expectText(page, "Your glossary has a different definition");
      await getButton(page, "Find neighbours").click();
      await getButton(page, "Save to glossary").click();
      await page.goBack();
      await page.goBack();
      await expectNeighbours(page, 1, [ALIASED_ENTRY, CAR_ENTRY, NO_EVIDENCE_ENTRY], "充电桩");
      expect(await getField(page, 1, "definitions").inputValue()).toBe(CAR_ENTRY.definitions[0]);
    });

    it("downloads the edited glossary, its vectors and the extended table", async () => {
      const page = await openGlossary();
      await getField(page, 1, "definitions").fill("电池充电\n电动汽车");
      await getField(page, 1, "aliases").fill("charging pile");
      const entries = ENTRIES.with(1, {
        word: "充电桩",
        definitions: ["电池充电", "电动汽车"],
        aliases: ["charging pile"],
      });

      const glossary = await downloadFile(page, "export-glossary", "csv");
      expect(glossary.name).toBe("术语-edited.csv");
      expect(await readGlossary(glossary.bytes, { name: glossary.name })).toEqual(entries);
      expect(await downloadFile(page, "export", "vec")).toEqual({
        name: "术语-vectors.vec",
        bytes: (await callApi("export", { entries, format: "vec" })).bytes,
      });
      await expectText(page, "It omits 1 term without a vector. This format has underscores");
      expect(await downloadFile(page, "extend", "xv")).toEqual({
        name: "术语-extended.xv",
        bytes: (await callApi("extend", { entries, format: "xv" })).bytes,
      });
    });

    it("fits a phone, works without confidence, and shows markup as text", async () => {
      embedder.embedEach.mockRestore();
      mockExplanations(embedder, () => ({}));
      const page = await openGlossary(ENTRIES, PHONE);
      await getField(page, 0, "word").fill(MARKUP);
      await getField(page, 1, "definitions").fill("药物");
      await waitForResults(page);
      await expectAccessible(page);
      await expectTouchTargets(page);
      await chooseFile(page, `${MARKUP}.csv`, GBK_CSV);
      await expectText(page, "预览（共 1 个术语）");
      await expectAccessible(page);
      await expectTouchTargets(page);
      expect(await page.locator("img, .bar").count()).toBe(0);
    });
  });

  describe("persistence", () => {
    it("keeps edits, row order and scroll position through Reload and Back", async () => {
      const page = await openGlossary(createEntries(120));
      page.on("dialog", (dialog) => dialog.accept());
      await getButton(page, "Next").click();
      await waitForResults(page);
      const field = getField(page, 20, "definitions");
      await field.fill("汽车");
      const top = await getTop(field);
      await page.reload();
      await waitForResults(page);
      expect([await field.inputValue(), await getTop(field)]).toEqual(["汽车", top]);

      await getButton(page, "Explore 粉70号").click();
      await expectText(page, "Confidence: a guess");
      await page.goBack();
      await field.waitFor();
      expect([await getTop(field), await isFocused(getButton(page, "Explore 粉70号"))]).toEqual([top, true]);

      await page.goto(`${server.url}/api/health`);
      await page.goBack();
      expect(await field.inputValue()).toBe("汽车");
    });

    it("merges the edits of two tabs", async () => {
      const firstTab = await openGlossary();
      const secondTab = await firstTab.context().newPage();
      await secondTab.goto(firstTab.url());
      await expectWords(secondTab, SORTED_WORDS);
      await getField(secondTab, 0, "word").fill("药片");
      await getField(firstTab, 1, "word").fill("充电站");
      for (const tab of [firstTab, secondTab]) await expectWords(tab, ["药片", "充电站", "螺蛳粉"]);
    });

    it("keeps edits while the server is unreachable, and retries", async () => {
      const page = await openGlossary();
      await page.route("**/api/embed", (route) => route.abort());
      await getField(page, 1, "definitions").fill(CAR_ENTRY.definitions[0]);
      await expectText(page, "The server does not respond");
      await page.unrouteAll();
      await getButton(page, "Try again").click();
      await expectNeighbours(page, 1, [ALIASED_ENTRY, CAR_ENTRY, NO_EVIDENCE_ENTRY], "充电桩");
    });

    it("warns if the browser denies storage, and still works", async () => {
      const page = await openPage("/#glossary");
      await page.addInitScript(() => {
        for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
          Object.defineProperty(window, name, {
            get: () => {
              throw new DOMException("", "SecurityError");
            },
          });
        }
      });
      await page.reload();
      await getButton(page, "Start an empty glossary").click();
      await page.keyboard.insertText("电车");
      await expectText(page, "This browser cannot save your work");
      await expectNeighbours(page, 0, [{ word: "电车", definitions: [] }], "电车");
    });
  });

  describe("opening a file", () => {
    it("keeps the list after a failed upload, and explains it in the page's language", async () => {
      const page = await openGlossary();
      await chooseFile(page, "bad.xlsx", "");
      await expectText(page, "bad.xlsx: The workbook is empty, damaged");
      await getButton(page, "中文").click();
      await expectText(page, "bad.xlsx：工作簿为空");
      await page.evaluate(
        () => (File.prototype.arrayBuffer = () => Promise.reject(new DOMException("", "NotReadableError"))),
      );
      await chooseFile(page, "changed.csv", "米线,小吃");
      await expectText(page, "请重新选择文件");
      await page.evaluate(() => Object.defineProperty(File.prototype, "size", { value: 2 ** 31 }));
      await chooseFile(page, "table.vec", "");
      await expectText(page, "本页最多接受 16 MB");
      await expectWords(page, SORTED_WORDS);
    });

    it("previews each encoding before it is used, and then opens a UTF-8 file", async () => {
      const page = await openGlossary();
      const getPreview = () => page.locator("#preview-entries dd").allTextContents();
      await chooseFile(page, "big5.csv", BIG5_CSV);
      await expect
        .poll(getPreview, POLL_OPTIONS)
        .toEqual([new TextDecoder("gb18030").decode(BIG5_CSV.subarray(5, 9))]);
      await page.getByLabel("Encoding").selectOption("utf-8");
      await expectText(page, "Choose another under Encoding");
      await page.getByLabel("Encoding").selectOption("big5");
      await expect.poll(getPreview, POLL_OPTIONS).toEqual(["汽車"]);
      await expectWords(page, SORTED_WORDS);
      await getButton(page, "Replace the 3 terms in the list").click();
      await expectWords(page, ["電車"]);

      await chooseFile(page, "utf8.csv", "電車,电池\n米线,小吃\n");
      await getButton(page, "Add to the list").click();
      await expectWords(page, ["米线", "電車"]);
      expect(await getField(page, 1, "definitions").inputValue()).toBe("汽車\n电池");
    });

    it("opens a list of words without definitions after a preview", async () => {
      const page = await openGlossary();
      await chooseFile(page, "words.txt", "电车\n");
      await expectText(page, "The file has no definitions");
      await getButton(page, "Replace the 3 terms in the list").click();
      await expectWords(page, ["电车"]);
      await getField(page, 0, "definitions").fill("汽车");
      expect(await getButton(page, "Undo").isVisible()).toBe(false);
    });

    it("asks for the columns if their labels are unknown, and shows warnings before opening", async () => {
      const page = await openPage("/#glossary");
      await page.locator("#drop-zone").waitFor();
      await chooseFile(
        page,
        "a.json",
        JSON.stringify([
          { a: "甲", b: "小吃", c: "米线" },
          { a: "乙", b: "", c: "电车" },
        ]),
      );
      await expectText(page, "Choose the Word column and the Definition column");
      await page.getByLabel("Word column").selectOption("c");
      await page.getByLabel("Definition column").selectOption("b");
      await expectText(page, "Terms without a definition (1): 电车");
      await getButton(page, "Open").click();
      await expectWords(page, ["电车", "米线"]);
    });
  });
});
