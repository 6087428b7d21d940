import type { GlossaryEntry } from "@xinci/text";

export const ORTHOGRAPHIC_FEATURE_COUNT = 16;

/** Writes the features of the table word `key` to `output`, from `offset`. */
export type OrthographicFeatureWriter = (key: string, output: Float32Array, offset: number) => void;

function getCharCodes(text: string): number[] {
  const codes = [];
  for (let index = 0; index < text.length; index++) codes.push(text.charCodeAt(index));
  return codes;
}

/** The features describe the character overlap of a table word with the entry's headword and definitions. */
export function createOrthographicFeatureWriter({
  word,
  definitions,
}: GlossaryEntry): OrthographicFeatureWriter {
  const headwordCodes = getCharCodes(word);
  const definitionCodes = new Set(getCharCodes(definitions.join("")));
  const [firstCode, lastCode] = [headwordCodes[0], headwordCodes[headwordCodes.length - 1]];
  return (key, output, offset) => {
    const keyCodes = getCharCodes(key);
    let [keyCodesInHeadword, keyCodesInDefinitions, headwordCodesInKey] = [0, 0, 0];
    for (const code of keyCodes) {
      if (headwordCodes.includes(code)) keyCodesInHeadword++;
      else if (definitionCodes.has(code)) keyCodesInDefinitions++;
    }
    if (keyCodesInHeadword > 0)
      for (const code of headwordCodes) if (keyCodes.includes(code)) headwordCodesInKey++;

    output[offset++] = Number(word.length === 1);
    output[offset++] = Number(word.length === 2);
    output[offset++] = Number(word.length === 3);
    output[offset++] = Math.min(word.length, 8) / 4;
    output[offset++] = Number(key.length === 1);
    output[offset++] = Math.min(key.length, 8) / 4;
    output[offset++] = Number(key.length === word.length);

    output[offset++] = keyCodesInHeadword / (key.length || 1);
    output[offset++] = headwordCodesInKey / (word.length || 1);
    output[offset++] = keyCodesInDefinitions / (key.length || 1);
    output[offset++] = Number(keyCodesInHeadword > 0 && keyCodes[0] === firstCode);
    output[offset++] = Number(keyCodesInHeadword > 0 && keyCodes[keyCodes.length - 1] === lastCode);
    output[offset++] = Number(keyCodesInHeadword > 1 && word.startsWith(key.slice(0, 2)));
    output[offset++] = Number(keyCodesInHeadword > 1 && word.endsWith(key.slice(-2)));
    output[offset++] = Number(headwordCodesInKey === word.length && key.includes(word));
    output[offset] = Number(
      keyCodesInHeadword > 0 && keyCodesInHeadword === key.length && word.includes(key),
    );
  };
}
