// For the tests of packages that train: their processes must start in TensorFlow's environment.
import { getTensorFlowEnvironment } from "../packages/core/dist/train/index.js";

Object.assign(process.env, getTensorFlowEnvironment());

export default { test: { pool: "forks", testTimeout: 120_000, hookTimeout: 120_000 } };
