import type { Route } from "../route.ts";
import { embedRoute } from "./embed.ts";
import { exportGlossaryRoute } from "./export-glossary.ts";
import { exportRoute } from "./export.ts";
import { extendRoute } from "./extend.ts";
import { glossaryRoute } from "./glossary.ts";
import { nearestRoute } from "./nearest.ts";
import { similarRoute } from "./similar.ts";

export const ROUTES: Route[] = [
  embedRoute,
  similarRoute,
  nearestRoute,
  exportRoute,
  extendRoute,
  glossaryRoute,
  exportGlossaryRoute,
];
