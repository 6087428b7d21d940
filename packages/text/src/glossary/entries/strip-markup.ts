import { parseHtmlBlocks } from "../formats/html.ts";
import { MAX_DEFINITION_LENGTH } from "../limits.ts";

const ANY_MARKUP = /[<&*`[{\\~]/;
/** A lone tag such as `<div>` or `List<T>` is text: it needs a closing tag, a void element, a comment or an entity. */
const HTML = /<\/[a-z]+\d?>|<(?:br|hr)\s*\/?>|<img\s|<!--|&(?:[a-z]{2,8}|#\d+|#x[\da-f]+);/i;
/** A code span, with an optional reStructuredText role before it or reference suffix after it. */
const CODE_SPAN = /((?::[a-z]{1,12}){1,2}:)?(`{1,2})([^`]+)\2(_{1,2}(?!\w))?/g;
/** Stands for a code span while other markup is removed. */
const CODE_PLACEHOLDER = "\uffff";

/** Patterns are strict, because a field may be plain text with `2*3*4`, `__init__` or `a[i](x)` in it. */
const REPLACEMENTS: [RegExp, string][] = [
  // Anki's sounds and cloze deletions.
  [/\[sound:[^[\]]*\]/g, ""],
  [/\{\{c\d+::([^{}]*?)(?:::[^{}]*)?\}\}/g, "$1"],
  // Hugo's shortcodes, and heading identifiers.
  [/\{\{[<%][^{}]*?\btext="([^"]*)"[^{}]*\}\}/g, "$1"],
  [/\{\{[<%][^{}]*?\bterm_id="([^"]*)"[^{}]*\}\}/g, "$1"],
  [/\{\{[<%][^{}]*\}\}|\{:? ?#[^{}\s]+ ?\}\s*$/g, ""],
  // Wiki links, and Markdown's images, footnotes, links and emphasis.
  [/\[\[(?:[^[\]|]*\|)?(\p{L}[^[\]|]*)\]\]/gu, "$1"],
  [/!\[[^[\]]*\]\([^()]*\)|\[\^\w+\]/g, ""],
  [/\[([^[\]]+)\]\((?=[^()]*[/#.])(?:[^()]|\([^()]*\))*\)/g, "$1"],
  [/(?<![\w*])\*\*\*?([^\s*](?:[^*]*[^\s*])?)\*\*\*?|~~([^~]+)~~/g, "$1$2"],
  [/(?<![\w*])\*([^\s*](?:[^*，。]*[^\s*])?)\*(?![\w*])(?:\\ )?/g, "$1"],
];

/** Removes inline HTML, Markdown, reStructuredText, Hugo and Anki markup from a field. */
export function stripMarkup(text: string): string {
  if (!ANY_MARKUP.test(text) || text.length > 10 * MAX_DEFINITION_LENGTH) return text;
  const codeSpans: string[] = [];
  const extractCodeSpans = (input: string): string =>
    input.replace(CODE_SPAN, (_, role?: string, _ticks?: string, code = "", suffix?: string) => {
      const visibleText = role || suffix ? code.replace(/^[!~]| <[^<>]*>$/g, "") : code;
      return `${CODE_PLACEHOLDER}${codeSpans.push(visibleText) - 1}${CODE_PLACEHOLDER}`;
    });

  let result = extractCodeSpans(text);
  if (HTML.test(result)) {
    const blocks = parseHtmlBlocks(result.replaceAll("\n", "<br>"));
    result = extractCodeSpans(blocks.map((block) => block.text).join("\n"));
  }
  for (const [pattern, replacement] of REPLACEMENTS) result = result.replace(pattern, replacement);
  return result.replace(/\uffff(\d+)\uffff/g, (_, index: string) => codeSpans[Number(index)] ?? "").trim();
}
