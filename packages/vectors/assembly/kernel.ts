export { gatherEstimates, scanRows, quantiseRow } from "./int8";
export { addRow, centreRow, computeNorms, multiplyRows } from "./rows";
export { addPlanes, listTopRows, setSigns, subtractFromTotal, transposeBits } from "./signs";
