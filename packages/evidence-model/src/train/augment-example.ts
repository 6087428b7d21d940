import type { Random } from "@xinci/core";
import type { Lexicon, Target } from "@xinci/lexicon";
import {
  ALIAS_TEMPLATES,
  DEFINITION_PREFIXES,
  DEFINITION_SUFFIXES,
  PLACEHOLDERS,
  TRANSLITERATION_CHARACTERS,
} from "./definition-templates.ts";

/**
 * Dictionary headwords are mostly transparent compounds, and glossary terms often are not. These variants of an entry
 * keep its target vector, so that the network learns when to rely on the spelling and when on the definition.
 */
export const VARIANT_PROBABILITIES = {
  original: 0.6,
  /** The headword is an unrelated word. */
  misleading: 0.12,
  /** One character of the headword comes from the word or its definition, and the others from an unrelated word. */
  partlyMisleading: 0.11,
  /** The headword is a transliteration or a Latin word. */
  opaque: 0.04,
  /** The headword is unrelated, and the definition names the target word. */
  alias: 0.06,
  placeholder: 0.04,
  noDefinition: 0.03,
};

export type Variant = keyof typeof VARIANT_PROBABILITIES;

export interface Example extends Target {
  variant: Variant;
}

export interface AugmentationSource {
  lexicon: Lexicon;
  targets: readonly Target[];
  /** Corpus sentences for each target word. */
  usages: ReadonlyMap<string, readonly string[]>;
}

const FIRST_DEFINITION_ONLY_PROBABILITY = 0.3;
const PREFIX_PROBABILITY = 0.15;
const SUFFIX_PROBABILITY = 0.05;
const LATIN_WORD_PROBABILITY = 0.06;
const NO_FULL_STOP_PROBABILITY = 0.3;
const DICTIONARY_EXAMPLES_PROBABILITY = 0.08;
const USAGES_PROBABILITY = 0.15;
const USAGES_WITHOUT_DEFINITION_PROBABILITY = 0.7;
const MAX_ALIAS_RANK = 40_000;
const MAX_SAMPLING_ATTEMPTS = 500;
const HAN_WORD = /^\p{sc=Han}{2,5}$/u;
const HAN_CHARACTER = /\p{sc=Han}/gu;
const LATIN_WORD = /^[a-z]{2,}$/i;

function sampleItem<Item>(items: ArrayLike<Item>, random: Random): Item {
  return items[random.nextInteger(items.length)];
}

function sampleSequence(alphabet: ArrayLike<string>, length: number, random: Random): string {
  return Array.from({ length }, () => sampleItem(alphabet, random)).join("");
}

/** Rejection sampling of a frequent key of `lexicon`. Returns undefined if `accept` is rarely true. */
function sampleKey(
  { common, keys }: Lexicon,
  random: Random,
  accept: (key: string) => boolean,
): string | undefined {
  for (let attempt = 0; attempt < MAX_SAMPLING_ATTEMPTS; attempt++) {
    const key = keys[sampleItem(common, random)];
    if (accept(key)) return key;
  }
  return undefined;
}

function sampleLatinWord(lexicon: Lexicon, random: Random): string {
  const tableWord =
    random.next() < 0.5 ? sampleKey(lexicon, random, (key) => LATIN_WORD.test(key)) : undefined;
  return tableWord ?? sampleSequence("abcdefghiklmnoprstuvy", 3 + random.nextInteger(7), random);
}

function sampleOpaqueWord(lexicon: Lexicon, random: Random): string {
  return random.next() < 0.5
    ? sampleLatinWord(lexicon, random)
    : sampleSequence(TRANSLITERATION_CHARACTERS, 2 + random.nextInteger(3), random);
}

/** Returns a table word, or a compound of two, that shares no character with `word`. */
function sampleUnrelatedWord(word: string, lexicon: Lexicon, random: Random): string {
  const sampleWord = () =>
    sampleKey(
      lexicon,
      random,
      (key) => HAN_WORD.test(key) && ![...key].some((character) => word.includes(character)),
    ) ?? sampleLatinWord(lexicon, random);
  const draw = random.next();
  if (draw < 0.65) return sampleWord();
  return [...sampleWord()][0] + (draw < 0.8 ? [...sampleWord()].at(-1) : sampleWord());
}

function samplePartlyRelatedWord({ word, definitions }: Target, lexicon: Lexicon, random: Random): string {
  const source = random.next() < 0.6 ? (definitions[0].match(HAN_CHARACTER) ?? [...word]) : [...word];
  const characters = [...sampleUnrelatedWord(word, lexicon, random)];
  return characters.with(random.nextInteger(characters.length), sampleItem(source, random)).join("");
}

function replaceHeadword(target: Target, word: string): Target {
  const replace = (texts: readonly string[] = []) => texts.map((text) => text.replaceAll(target.word, word));
  return {
    row: target.row,
    word,
    definitions: replace(target.definitions),
    examples: replace(target.examples),
  };
}

function createAliasEntry({ lexicon, targets }: AugmentationSource, random: Random): Target {
  const { common, keys } = lexicon;
  const entry = sampleItem(targets, random);
  const isDefined = random.next() < 0.3;
  // Aliases mostly name frequent words and proper nouns, which dictionaries omit.
  const row = isDefined
    ? entry.row
    : common[Math.floor(random.next() ** 2 * Math.min(MAX_ALIAS_RANK, common.length))];
  const definition = sampleItem(ALIAS_TEMPLATES, random).replace("%x", () => keys[row]);
  const target = { row, word: keys[row], definitions: [keys[row]] };
  const draw = random.next();
  const word =
    draw < 0.55
      ? sampleUnrelatedWord(target.word, lexicon, random)
      : draw < 0.8
        ? samplePartlyRelatedWord(target, lexicon, random)
        : sampleOpaqueWord(lexicon, random);
  return {
    row,
    word,
    definitions: [isDefined ? `${definition.slice(0, -1)},${entry.definitions[0]}` : definition],
  };
}

/** Rewrites the first definition in the styles of real glossaries. */
function restyleDefinition(target: Target, lexicon: Lexicon, random: Random): Target {
  let [text] = target.definitions;
  if (random.next() < PREFIX_PROBABILITY) text = sampleItem(DEFINITION_PREFIXES, random) + text;
  if (random.next() < SUFFIX_PROBABILITY) text += sampleItem(DEFINITION_SUFFIXES, random);
  if (random.next() < LATIN_WORD_PROBABILITY) {
    for (let count = 1 + random.nextInteger(3); count > 0; count--)
      text = text.replace(/[的,。]/, (match) => ` ${sampleLatinWord(lexicon, random)} ${match}`);
  }
  if (random.next() < NO_FULL_STOP_PROBABILITY) text = text.replace(/。$/, "");
  return {
    ...target,
    definitions: target.definitions.with(
      0,
      text.replaceAll("%w", () => target.word),
    ),
  };
}

function sampleExamples(
  target: Target,
  variant: Variant,
  { usages }: AugmentationSource,
  random: Random,
): string[] {
  const sentences = usages.get(target.word) ?? [];
  const probability = variant === "noDefinition" ? USAGES_WITHOUT_DEFINITION_PROBABILITY : USAGES_PROBABILITY;
  if (sentences.length > 0 && random.next() < probability)
    return random.shuffle(sentences).slice(0, Math.ceil(sentences.length ** Math.sqrt(random.next())));
  return random.next() < DICTIONARY_EXAMPLES_PROBABILITY ? (target.examples ?? []) : [];
}

export function sampleVariant(random: Random): Variant {
  let draw = random.next();
  const variants = Object.keys(VARIANT_PROBABILITIES) as Variant[];
  return variants.find((variant) => (draw -= VARIANT_PROBABILITIES[variant]) < 0) ?? "original";
}

/** Returns a random training example of the given `variant`, based on `target`. */
export function augmentExample(
  target: Target,
  variant: Variant,
  source: AugmentationSource,
  random: Random,
): Example {
  const { lexicon } = source;
  const isSynthetic = variant !== "original";
  const definitionCount =
    random.next() < (isSynthetic ? 2 : 1) * FIRST_DEFINITION_ONLY_PROBABILITY ? 1 : Infinity;
  let entry: Target = {
    ...target,
    definitions: target.definitions.slice(0, definitionCount),
    examples: sampleExamples(target, variant, source, random),
  };
  switch (variant) {
    case "noDefinition":
      return { ...entry, definitions: [], variant };
    case "placeholder":
      return {
        ...entry,
        definitions: [sampleItem(PLACEHOLDERS, random) + sampleItem(["", "", "。"], random)],
        variant,
      };
    case "alias":
      entry = createAliasEntry(source, random);
      break;
    case "misleading":
      entry = replaceHeadword(entry, sampleUnrelatedWord(entry.word, lexicon, random));
      break;
    case "partlyMisleading":
      entry = replaceHeadword(entry, samplePartlyRelatedWord(entry, lexicon, random));
      break;
    case "opaque":
      entry = replaceHeadword(entry, sampleOpaqueWord(lexicon, random));
      break;
  }
  return { ...restyleDefinition(entry, lexicon, random), variant };
}
