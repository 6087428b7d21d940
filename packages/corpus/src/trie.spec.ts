import { expect, test } from "vitest";
import { NO_NODE, Trie } from "./trie.ts";

test("keeps every edge as it grows, and finds no other", () => {
  const trie = new Trie(10);
  const edges = Array.from({ length: 20_000 }, (_, index) => [index % 97, 2 * index]);
  const children = edges.map(([parent, symbol]) => trie.addChild(parent, symbol));
  expect(children).toEqual(edges.map((_, index) => 10 + index));
  expect(edges.map(([parent, symbol]) => trie.findChild(parent, symbol))).toEqual(children);
  expect(edges.map(([parent, symbol]) => trie.addChild(parent, symbol))).toEqual(children);
  expect(edges.filter(([parent, symbol]) => trie.findChild(parent, symbol + 1) !== NO_NODE)).toEqual([]);
});
