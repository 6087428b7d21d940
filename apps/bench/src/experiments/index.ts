import { buildCteFigure2 } from "./amino-acids.ts";
import { buildCteTable3 } from "./downstream.ts";
import type { Experiment } from "./experiment.ts";
import { buildHeldOutTable } from "./held-out.ts";
import { buildSemtsFigure11, buildSemtsFigure12, buildSemtsFigure13 } from "./matching-figures.ts";
import {
  buildSemtsTable5,
  buildSemtsTable6,
  buildSemtsTable7,
  buildSemtsTableA1,
  buildSemtsTableA2,
} from "./matching-tables.ts";
import { buildSemtsFigure10 } from "./medicines.ts";
import { buildCteTable4, buildCteTable5 } from "./neighbours.ts";
import { buildFrequencyTable, buildSemanticsTable, createHeldOutQualityExperiment } from "./quality.ts";
import { buildSemtsTable1, buildSemtsTable2, buildSemtsTable3, buildSemtsTable4 } from "./sentences.ts";
import { buildCteTable2 } from "./similarity.ts";

/** Keyed by id, in the order of the report. */
export const EXPERIMENTS: Record<string, Experiment> = {
  "quality-dev": createHeldOutQualityExperiment("dev"),
  "quality-test": createHeldOutQualityExperiment("test"),
  "quality-frequency": buildFrequencyTable,
  "quality-semantics": buildSemanticsTable,
  heldout: buildHeldOutTable,
  "cte-table-2": buildCteTable2,
  "cte-table-3": buildCteTable3,
  "cte-table-4": buildCteTable4,
  "cte-table-5": buildCteTable5,
  "cte-figure-2": buildCteFigure2,
  "semts-table-1": buildSemtsTable1,
  "semts-table-2": buildSemtsTable2,
  "semts-table-3": buildSemtsTable3,
  "semts-table-4": buildSemtsTable4,
  "semts-figure-10": buildSemtsFigure10,
  "semts-table-5": buildSemtsTable5,
  "semts-table-6": buildSemtsTable6,
  "semts-table-7": buildSemtsTable7,
  "semts-figure-11": buildSemtsFigure11,
  "semts-figure-12": buildSemtsFigure12,
  "semts-figure-13": buildSemtsFigure13,
  "semts-table-a1": buildSemtsTableA1,
  "semts-table-a2": buildSemtsTableA2,
};
