import { loadModule } from "../../load-module.ts";
import { isObject } from "../records/data-records.ts";
import type { MarkupDocument } from "../records/document.ts";
import { parseHtmlBlocks } from "./html.ts";
import { parseYaml } from "./yaml.ts";

/** YAML or TOML front matter. Its first line is an ASCII key or a comment, unlike text between two rules. */
export const FRONT_MATTER = /^(---|\+\+\+) *\n(\s*(?:#|[\w-]+ *[:=])[^]*?\n)\1 *(?:\n|$)/;
/** MDX's imports, and the table-of-contents and container directives of site generators. */
const DIRECTIVE = /^(?:import .* from .*|export (?:const|default) .*|\[\[?toc\]\]?|:::.*|!!! .*)$/gim;
/** A word in angle brackets, as in `List<T>` or `<div>`, for which the document has no closing tag. */
const OPENING_TAG = /(?<!`)<([a-z]\w*)>/gi;

/** Renders Markdown to HTML and parses that, so that embedded HTML tables and lists are read too. */
export function parseMarkdown(text: string, file: string): MarkupDocument {
  const MarkdownIt = loadModule("markdown-it") as typeof import("markdown-it").default;
  const parser = new MarkdownIt({ html: true, breaks: true })
    .use(loadModule("markdown-it-deflist"))
    .disable(["code", "lheading"]);
  const [frontMatterBlock = "", fence, frontMatterText] = FRONT_MATTER.exec(text) ?? [];
  const closedTags = new Set(text.matchAll(/<\/(\w+)>/g).map(([, name]) => name));
  const body = (frontMatterBlock.replace(/.+/g, "") + text.slice(frontMatterBlock.length))
    .replace(DIRECTIVE, "")
    // Many editors accept a heading without a space, and CommonMark would discard `[词]: 释义` as a link definition.
    .replace(/^#{1,6}(?=[^#\s][^#\n]*$)/gm, "$& ")
    .replace(/^\*?\[([^\]^\n]+)\]: *(?=\p{sc=Han})/gmu, "**$1**：")
    // An underlined title is a heading, but `---` below an entry is a rule.
    .replace(
      /^([^\n：:。|#]+)\n(?:(=)={2,}|-{3,}) *$/gm,
      (_, title: string, isTopLevel?: string) => `${isTopLevel ? "#" : "##"} ${title}\n`,
    )
    .replace(OPENING_TAG, (tag, name: string) =>
      closedTags.has(name) || /^(?:[bht]r|t[dh]|li|d[dt])$/i.test(name) ? tag : `&lt;${name}>`,
    );

  const tokens = parser.parse(body, {});
  for (const token of tokens)
    if (token.map && token.nesting === 1) token.attrSet("data-line", String(token.map[0] + 1));
  const blocks = parseHtmlBlocks(parser.renderer.render(tokens, parser.options, {}));
  const [frontMatter] = fence === "---" ? parseYaml(`\n${frontMatterText}`, file) : [];
  return { blocks, frontMatter: isObject(frontMatter) ? frontMatter : undefined };
}
