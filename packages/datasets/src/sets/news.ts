import { parseLines, readTextFiles } from "../files/text-file.ts";
import type { LoadOptions, Splits } from "../splits.ts";
import { splitDocuments, type LabelledText } from "./documents.ts";

/** Bylines differ between Sina's channels, so they would leak the label. */
const BYLINE = new RegExp(
  [
    /(?:特别说明|声明)：.{0,40}新浪网.*$/,
    /新浪(?:体育|娱乐|NBA|乐居|家居|房产|地产|教育|四六级|财经|科技|数码|游戏|时尚|女性)+(?:频道)?(?:讯|独家)?/,
    /本报讯|我要评论/,
    /[(（][^()（）]{1,20}[)）](?=\s*(?:我要评论)?$)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** THUCNews's full articles without their bylines, split 70/10/20. */
export async function loadThucnewsArticles(options: LoadOptions = {}): Promise<Splits<LabelledText>> {
  const directory = "eval/thucnews-articles";
  const files = await readTextFiles(
    [`${directory}/cnews.test.txt`],
    [`${directory}/cnews.train.txt`],
    options,
  );
  const articles = files.flatMap((file) =>
    parseLines(file, {
      expected: "a class, a tab and an article",
      parse(line) {
        const [, label, article] = /^(\S+) *\t(.+)$/s.exec(line) ?? [];
        return label ? { text: article.replace(BYLINE, " ").trim(), label } : undefined;
      },
    }),
  );
  return splitDocuments(articles, ({ text }) => text, options);
}

/** THUCNews's titles, split 70/10/20. */
export async function loadThucnewsTitles(options: LoadOptions = {}): Promise<Splits<LabelledText>> {
  const getPath = (name: string) => `eval/thucnews-titles/${name}.txt`;
  const [classFile, ...files] = await readTextFiles(
    ["class", "dev", "test"].map(getPath),
    [getPath("train")],
    options,
  );
  const classes = parseLines(classFile, { expected: "a class", parse: (line) => line });
  const titles = files.flatMap((file) =>
    parseLines(file, {
      expected: `a title, a tab and a class from 0 to ${classes.length - 1}`,
      parse(line) {
        const [, title, number] = /^(.+)\t *(\d+)$/s.exec(line) ?? [];
        const label = classes[Number(number)];
        return label ? { text: title.trim(), label } : undefined;
      },
    }),
  );
  return splitDocuments(titles, ({ text }) => text, options);
}

/** TouTiao's headlines, each with its keywords on a second line, split 70/10/20 by headline. */
export async function loadToutiao(options: LoadOptions = {}): Promise<Splits<LabelledText>> {
  const getPath = (part: string) => `eval/toutiao/toutiao_cat_data${part}.txt`;
  const files = await readTextFiles([".dev", ".test"].map(getPath), [getPath("")], options);
  const headlines = files.flatMap((file) =>
    parseLines(file, {
      expected: "an id, a class's code and name, a headline and keywords, joined by _!_",
      parse(line) {
        const [, , label, headline, keywords] = line.split("_!_");
        return label && keywords !== undefined
          ? { text: `${headline}\n${keywords}`.trim(), label }
          : undefined;
      },
    }),
  );
  return splitDocuments(headlines, ({ text }) => text.split("\n")[0], options);
}
