import type { Corpus } from "@xinci/method";
import { segment, splitSentences } from "@xinci/text";

interface TrieNode {
  children: Map<number, TrieNode>;
  word?: string;
}

const MIN_SENTENCE_LENGTH = 8;
const MAX_SENTENCE_LENGTH = 120;

/** For each word, up to the requested number of the corpus's first sentences in which it is not inside another word. */
export async function findSentences(
  requestedCounts: ReadonlyMap<string, number>,
  corpus: Corpus,
): Promise<Map<string, string[]>> {
  const sentencesByWord = new Map(
    [...requestedCounts].filter(([, count]) => count > 0).map(([word]) => [word, [] as string[]]),
  );
  if (sentencesByWord.size === 0) return sentencesByWord;
  const pendingWords = new Set(sentencesByWord.keys());
  const findWords = createWordSearch(pendingWords);
  for await (const paragraphs of corpus) {
    for (const paragraph of paragraphs) {
      for (const word of findWords(paragraph)) {
        const sentences = sentencesByWord.get(word)!;
        const usage = splitSentences(paragraph).find(
          (sentence) => !sentences.includes(sentence) && containsWord(sentence, word),
        );
        if (usage && sentences.push(usage) >= requestedCounts.get(word)!) pendingWords.delete(word);
      }
    }
    if (pendingWords.size === 0) break;
  }
  return sentencesByWord;
}

/** Returns a function that finds, in one pass over a text, the words that `words` still contains. */
function createWordSearch(words: ReadonlySet<string>): (text: string) => Set<string> {
  const root: TrieNode = { children: new Map() };
  for (const word of words) {
    let node = root;
    for (let index = 0; index < word.length; index++) {
      const code = word.charCodeAt(index);
      node = node.children.getOrInsertComputed(code, () => ({ children: new Map() }));
    }
    node.word = word;
  }
  // The root's children are an array, since every character of the corpus is looked up there.
  const rootChildren = Array.from({ length: 2 ** 16 }, (_, code) => root.children.get(code));
  return (text) => {
    const matches = new Set<string>();
    for (let start = 0; start < text.length; start++) {
      let node = rootChildren[text.charCodeAt(start)];
      for (let index = start + 1; node; index++) {
        if (node.word !== undefined && words.has(node.word)) matches.add(node.word);
        node = index < text.length ? node.children.get(text.charCodeAt(index)) : undefined;
      }
    }
    return matches;
  };
}

/** The segmenter may split `word`, but must put a boundary at each of its ends. */
function containsWord(sentence: string, word: string): boolean {
  const start = sentence.indexOf(word);
  if (start < 0 || sentence.length < MIN_SENTENCE_LENGTH || sentence.length > MAX_SENTENCE_LENGTH)
    return false;
  let end = 0;
  const boundaries = [0, ...segment(sentence).map(({ length }) => (end += length))];
  return boundaries.includes(start) && boundaries.includes(start + word.length);
}
