import { XinciError } from "@xinci/io";
import { scoreCounts, type PrecisionRecallF } from "../metrics/labels.ts";

export interface Entity {
  type: string;
  /** The index of its first word. */
  start: number;
  /** The index after its last word. */
  end: number;
}

export interface EntityScore extends PrecisionRecallF {
  /** The number of true entities. */
  support: number;
}

type TagSequences = readonly (readonly string[])[];

export function isEntityTag(tag: string): boolean {
  return /^(O$|[BIES]-.)/.test(tag);
}

/** The entities that BIO or BIOES tags mark. As in conlleval and seqeval, an `I-` tag after another type starts an entity. */
export function findEntities(tags: readonly string[]): Entity[] {
  const entities: Entity[] = [];
  let openEntity: Entity | undefined;
  tags.forEach((tag, index) => {
    if (!isEntityTag(tag))
      throw new XinciError(
        "INVALID_TAG",
        `${JSON.stringify(tag)} is not an entity tag. Use O, or B-, I-, E- or S- and a type, such as B-PER.`,
        { details: { tag } },
      );
    const [prefix, type] = [tag[0], tag.slice(2)];
    if ("IE".includes(prefix) && openEntity?.type === type) openEntity.end++;
    else if (prefix !== "O") entities.push((openEntity = { type, start: index, end: index + 1 }));
    if (!"BI".includes(prefix)) openEntity = undefined;
  });
  return entities;
}

/** Entity-level scores: an entity is correct only if its type, start and end are. Overall scores are micro-averages. */
export function scoreEntities(
  truth: TagSequences,
  predicted: TagSequences,
): EntityScore & { byType: Record<string, EntityScore> } {
  const joinLengths = (sequences: TagSequences) => sequences.map(({ length }) => length).join();
  if (joinLengths(truth) !== joinLengths(predicted))
    throw new XinciError(
      "LENGTH_MISMATCH",
      "truth and predicted differ in length. Each must have one tag per word.",
    );
  const [expectedEntities, predictedEntities] = [truth, predicted].map((sequences) =>
    sequences.flatMap((tags, sentence) =>
      findEntities(tags).map(({ type, start, end }) => ({ type, key: [sentence, start, end, type].join() })),
    ),
  );
  const expectedKeys = new Set(expectedEntities.map(({ key }) => key));
  const correctEntities = predictedEntities.filter(({ key }) => expectedKeys.has(key));
  const computeScore = (selectedType?: string): EntityScore => {
    const [correct, predictedCount, support] = [correctEntities, predictedEntities, expectedEntities].map(
      (entities) => entities.filter(({ type }) => type === (selectedType ?? type)).length,
    );
    return { ...scoreCounts({ correct, predicted: predictedCount, actual: support }), support };
  };
  const types = [...new Set([...expectedEntities, ...predictedEntities].map(({ type }) => type))].sort();
  return { ...computeScore(), byType: Object.fromEntries(types.map((type) => [type, computeScore(type)])) };
}
