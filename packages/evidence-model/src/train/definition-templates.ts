// Text for synthetic training entries, in folded form. `%w` is the headword, and `%x` a table word. Inference uses none of it.

const SYNONYM_NOUNS =
  "别称 别名 俗称 简称 昵称 旧称 古称 代称 统称 雅称 美称 戏称 谑称 爱称 尊称 绰号 外号 缩写 全称 音译 谐音 谐音词 译名 英文名 同义词 另一种说法 另一种叫法 口语说法 通俗说法 委婉说法 网络说法 方言叫法 商品名 学名".split(
    " ",
  );

export const ALIAS_TEMPLATES: readonly string[] = [
  ...SYNONYM_NOUNS.flatMap((noun) => [`%x的${noun}。`, `%x的${noun}。`, `对%x的${noun}。`]),
  ...SYNONYM_NOUNS.slice(0, 20).flatMap((noun) => [
    `「%x」的${noun}。`,
    `%w是%x的${noun}。`,
    `人们对%x的一种${noun}。`,
  ]),
  ...["网友", "网民", "民间", "业内", "粉丝", "旧时", "当地人"].flatMap((speaker) => [
    `${speaker}对%x的称呼。`,
    `${speaker}用来指%x。`,
    `${speaker}给%x起的名字。`,
  ]),
  ...[
    "即",
    "指",
    "就是",
    "同",
    "见",
    "参见",
    "又称",
    "也叫",
    "也作",
    "意为",
    "意思是",
    "代指",
    "特指",
    "等同于",
    "",
  ].flatMap((verb) => [`${verb}%x。`, `${verb}%x。`, `${verb}「%x」。`]),
  "%x的意思。",
];

/** Register labels and copulas with which glossaries start a definition. */
export const DEFINITION_PREFIXES: readonly string[] = [
  ..."%w是 %w是 %w是指 %w指 %w指的是 %w是一种 %w, %w: 指 是指 一种 用于 通常指 一般指 用来形容 表示".split(
    " ",
  ),
  ..."网络用语, 网络流行语,指 流行语, 俚语, 方言, 口语, 术语, 行话,指 名词, 动词,".split(" "),
];

/** Clauses that say nothing about the meaning. */
export const DEFINITION_SUFFIXES: readonly string[] = [
  ..."多用于口语。 常见于网络。 含调侃意味。 带有贬义。 源自英语。 因读音相近而得名。 由谐音而来。".split(
    " ",
  ),
  ..."更多信息请参阅相关文档。 详见下文。 这个术语在不同场合有不同的含义。 你可以根据需要使用它。".split(" "),
];

export const PLACEHOLDERS: readonly string[] = [
  ..."待补充 待完善 待定 待填写 待确认 待更新 暂无 暂无释义 暂无定义 暂缺 无 略 同上 见上 见下文 未知 不详 未填写 空".split(
    " ",
  ),
  ..."没有解释 定义 释义 说明 请填写 请输入定义 稍后补充 以后再写 缺少描述 待审核 测试 新词 术语 TODO TBD N/A null none xxx ? - ...".split(
    " ",
  ),
];

export const TRANSLITERATION_CHARACTERS: readonly string[] = [
  ..."阿巴贝比波布达德迪多尔法菲弗格哈赫基吉卡凯科克库拉莱兰勒雷里利林卢鲁伦罗洛马梅蒙米莫姆纳奈尼诺帕佩皮普奇萨塞森斯苏索塔泰特提托瓦韦维沃西希雅伊扎兹",
];
