import { request } from "node:http";
import { buffer } from "node:stream/consumers";
import { Embedder } from "@xinci/embedder";
import { VectorTable } from "@xinci/vectors";
import { expect } from "vitest";

export const DIMENSION = 24;
export const MARKUP = '<img src=x onerror="document.title=1">';
export const TOPICS = {
  food: "米粉 小吃 酸笋 花生 辣汤 面条 米饭 风味 豆腐 饺子 粉丝 螺蛳".split(" "),
  cars: "汽车 电池 充电 司机 乘客 停车场 出租车 电动 轮胎 车站 公路 火车".split(" "),
  health: ["药物", "血糖", "治疗", "注射", "糖尿病", "医生", "医院", "发热", "咳嗽", "肺炎", "病毒", MARKUP],
};
export const FOOD_ENTRY = { word: "螺蛳粉", definitions: ["风味小吃，米粉配以酸笋、花生和辣汤。"] };
export const CAR_ENTRY = { word: "充电桩", definitions: ["在停车场为电动汽车的电池充电。"] };
export const NO_EVIDENCE_ENTRY = { word: "qqq", definitions: ["zzz"] };
/** "词语,释义" and "米线,小吃", in GBK. */
export const GBK_CSV = Buffer.from("b4cad3ef2ccacdd2e50d0ac3d7cfdf2cd0a1b3d40d0a", "hex");

/** Loads the default model on a table of three well-separated topics. */
export function loadEmbedder() {
  const topics = Object.values(TOPICS);
  const values = topics.flatMap((words, topicIndex) =>
    words.flatMap((_, wordIndex) =>
      Array.from(
        { length: DIMENSION },
        (_, axis) =>
          +(axis % 3 === topicIndex) + 0.5 * Math.sin((12 * topicIndex + wordIndex + 1) * (axis + 1) ** 2),
      ),
    ),
  );
  return Embedder.load({ vectors: VectorTable.from(topics.flat(), Float32Array.from(values), DIMENSION) });
}

export function createEntries(count) {
  return Array.from({ length: count }, (_, index) => ({ ...FOOD_ENTRY, word: `粉${index}号` }));
}

/** Uses `node:http`, which unlike `fetch` sends any header. A body that is neither text nor bytes is sent as JSON. */
export async function sendRequest(url, body?, headers = {}) {
  const response = await new Promise((resolve, reject) => {
    const method = body === undefined ? "GET" : "POST";
    request(url, { method, headers: { "content-type": "application/json", ...headers } }, resolve)
      .on("error", reject)
      .end(typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body));
  });
  const bytes = await buffer(response);
  const json = response.headers["content-type"]?.includes("json") ? JSON.parse(bytes) : undefined;
  return { status: response.statusCode, headers: response.headers, bytes, json };
}

export function expectError({ status, json }, expectedStatus, expectedError) {
  expect({ status, ...json.error }).toMatchObject({ status: expectedStatus, ...expectedError });
}
