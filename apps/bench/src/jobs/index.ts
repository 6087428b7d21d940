// The module that the cell runner's child processes import.
import * as caseStudies from "./case-studies.ts";
import * as downstream from "./downstream.ts";
import * as models from "./models.ts";
import * as quality from "./quality.ts";
import * as sentences from "./sentences.ts";
import * as tables from "./tables.ts";
import * as words from "./words.ts";

export const jobs = [caseStudies, downstream, models, quality, sentences, tables, words]
  .flatMap((module) => Object.values(module))
  .filter((value) => typeof value === "object" && "run" in value);
