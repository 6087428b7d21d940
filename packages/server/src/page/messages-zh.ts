import { formatCount, formatMegabyteCount } from "./format-count.ts";
import type { ENGLISH_MESSAGES } from "./messages-en.ts";

const SPLIT_GLOSSARY = "请把术语表拆成几个较小的文件。";
const FIELD_NAMES: Record<string, string> = {
  word: "词语",
  aliases: "别名",
  definitions: "释义",
  examples: "例句",
};

export const CHINESE_MESSAGES: typeof ENGLISH_MESSAGES = {
  labels: {
    tagline: "根据释义，为词向量表里没有的中文词生成向量。",
    wordView: "查词",
    glossaryView: "术语表",
    word: "词语",
    aliases: "别名",
    definitions: "释义",
    examples: "例句",
    definitionsPlaceholder: "释义，每行一条",
    definitionsHint: "每行一条。留空则查询表中已有的词。",
    find: "查找近邻",
    tryExample: "试试",
    neighbours: "近邻词",
    neighboursHint: "按余弦相似度排列，点选可继续查看。",
    map: "分布图",
    mapHint: "将这些词投影到平面上，距离为近似值。",
    evidence: "主要依据",
    evidenceHint: "各项依据在新向量中的权重，负值表示反向作用。",
    inGlossary: "与术语表中的释义一致。",
    differsFromGlossary: "与术语表中的释义不同。",
    saveToGlossary: "保存到术语表",
    addToGlossary: "加入术语表",
    dropFile: "把术语表拖到这里，或选择文件",
    formats: "支持 Excel（.xlsx）、CSV、TSV、Markdown、HTML、JSON、YAML 和每行一条的“词：释义”",
    startList: "新建空白术语表",
    emptyHint: "检查、修改术语后，可下载术语表、术语的向量或扩充后的词向量表。修改会自动保存在此浏览器中。",
    newGlossary: "新术语表",
    openFile: "打开文件…",
    clearList: "清空",
    addTerm: "添加术语",
    search: "搜索术语",
    order: "排序",
    confidenceOrder: "置信度从低到高",
    fileOrder: "术语表原顺序",
    sort: "重新排序",
    resultColumn: "置信度与近邻词",
    wordColumnTitle: "词语与别名",
    noMatches: "没有匹配的术语。",
    pages: "列表分页",
    previousPage: "上一页",
    nextPage: "下一页",
    updating: "正在更新向量…",
    saved: "已保存在此浏览器中",
    storageError: "此浏览器无法保存修改。离开前请点“下载”，保存修改后的术语表。",
    retry: "重试",
    undo: "撤销",
    dismiss: "关闭",
    downloadContent: "下载内容",
    editedGlossary: "修改后的术语表",
    termVectors: "术语的向量",
    extendedTable: "扩充后的词向量表",
    format: "格式",
    vec: "word2vec 文本（.vec）",
    bin: "word2vec 二进制（.bin）",
    download: "下载",
    encoding: "编码",
    encodingHint: "此文件不是 UTF-8 编码。如果预览是乱码，请换一种编码。",
    gbk: "GBK / GB18030（简体）",
    big5: "Big5（繁体）",
    wordColumn: "词语列",
    definitionColumn: "释义列",
    chooseColumn: "请选择…",
    open: "打开",
    merge: "加入现有列表",
    cancel: "取消",
    api: "API 说明",
  },
  sentenceSeparator: "",
  tableSize: (wordCount, dimension) => `词向量表：${formatCount(wordCount)} 个词，${dimension} 维`,
  sources: {
    table: "表中已有的向量。",
    definitions: "根据释义生成的新向量。",
    characters: "没有释义时生成的新向量，补充释义会更准确。",
  },
  levels: { none: "无向量", guess: "仅为猜测", weak: "偏低", typical: "中等", strong: "很高" },
  confidenceLevel: (level) => `置信度：${level}`,
  confidenceHint: (wordCount) =>
    `模型预计，最近的十个词中有 ${wordCount} 个与用真实语料训练出的结果一致。一般为 1.5 个。`,
  evidenceKinds: {
    definition: "释义中的词",
    substring: "词的一部分",
    kin: "含相同字的近邻",
    first: "以此开头的词",
    last: "以此结尾的词",
    anywhere: "含有此字的词",
    containing: "包含它的词",
  },

  summary: (termCount, skippedCount, lowConfidenceCount) =>
    [
      `共 ${formatCount(termCount)} 个术语`,
      skippedCount > 0 && `${formatCount(skippedCount)} 个没有向量`,
      lowConfidenceCount > 0 && `${formatCount(lowConfidenceCount)} 个仅为猜测`,
    ]
      .filter(Boolean)
      .join(" · "),
  pageRange: (first, last, total) =>
    `第 ${formatCount(first)}–${formatCount(last)} 个，共 ${formatCount(total)} 个`,
  exploreTerm: (word) => `查看详情 ${word}`,
  removeTerm: (word) => `删除 ${word || "此行"}`,
  removedTerm: (word) => (word ? `已删除“${word}”。` : "已删除该行。"),
  savedTerm: (word) => `已将“${word}”保存到术语表。`,
  clearedList: (count) => `已删除 ${formatCount(count)} 个术语。`,
  missingWord: "填写词语后即可生成向量。",
  duplicateTerm: "另一行也是这个词，两行的释义会合并。",

  readingFile: (name) => `正在读取 ${name}…`,
  previewTitle: (count) => `预览（共 ${formatCount(count)} 个术语）`,
  replaceList: (count) => `替换现有的 ${formatCount(count)} 个术语`,
  openedFile: (name, count) => `已打开 ${name}，共 ${formatCount(count)} 个术语。`,
  mergedFile: (addedCount, mergedCount) =>
    `新增 ${formatCount(addedCount)} 个术语，合并 ${formatCount(mergedCount)} 个已有的术语。`,
  preparingFile: (name) => `正在生成 ${name}…`,
  downloadedFile: (name) => `已下载 ${name}。`,
  extendedTable: (addedCount, keptCount) =>
    `新增 ${formatCount(addedCount)} 个词，${formatCount(keptCount)} 个词沿用表中原有的向量。`,
  removedRows: (count) => `未包含 ${formatCount(count)} 个先前加入、但不在此术语表中的词。`,
  skippedTerms: (count) => `未包含 ${formatCount(count)} 个没有向量的术语。`,
  omittedRows: (count) => `未包含 ${formatCount(count)} 个没有词语的行。`,
  renamedWords: "此格式会把词中的空格写成下划线。",

  formatSubject: (subject) => `${subject}：`,
  formatPosition({ sheet, line, entry }) {
    const position =
      (sheet ? `工作表“${sheet}”` : "") + (line ? `第 ${line} 行` : entry ? `第 ${entry} 条` : "");
    return position && `请检查${position}。`;
  },
  errors: {
    invalid_request: "输入有误，请检查“词语”和“释义”。",
    forbidden: "服务器不接受通过此地址发来的请求，请打开它启动时显示的地址。",
    not_found: "页面与服务器的版本不一致，请刷新页面。",
    wrong_method: "页面与服务器的版本不一致，请刷新页面。",
    wrong_content_type: "页面与服务器的版本不一致，请刷新页面。",
    unknown_word: "表中没有这个词，请填写释义。",
    no_evidence: "表中既没有这个词里的字，也没有释义里的词。请用更常见的中文词来解释。",
    too_large: `内容超出了本页的上限。${SPLIT_GLOSSARY}`,
    wrong_encoding: "文件不是这种编码，请在“编码”中另选一种。",
    unreadable_glossary: "无法将此文件读作术语表。请另存为 .xlsx 或 CSV 后重新打开。",
    internal: "出现意外错误，请重试。服务器的日志中可能记录了原因。",
    busy: "服务器正忙，请稍后再试。",
    unreachable: "服务器没有响应，请确认它仍在运行后重试。",
    file_unavailable: "浏览器无法读取。它可能是文件夹，或者已被修改、移动。请重新选择文件。",
  },
  reasons: {
    GLOSSARY_COLUMNS: () => "请选择“词语列”和“释义列”。",
    GLOSSARY_EMPTY: () => "文件中没有术语。每行应有一个词语和它的释义。",
    GLOSSARY_UNSUPPORTED_FORMAT: ({ format }) => `不支持这种格式（${format}），请导出为 .xlsx 或 CSV。`,
    GLOSSARY_INVALID_WORKBOOK: () => "工作簿为空、已损坏或设有密码，请重新另存为 .xlsx。",
    GLOSSARY_SYNTAX: ({ format }) => `文件不是有效的 ${format}，请改正后重新打开。`,
    GLOSSARY_LAYOUT: () => "无法分辨哪部分是词语、哪部分是释义。请把每个术语写成“词：释义”。",
    GLOSSARY_TOO_LARGE: () => `文件的内容过多。${SPLIT_GLOSSARY}`,
    GLOSSARY_INVALID_ENTRY({ field, reason, limit }) {
      const name = FIELD_NAMES[String(field)];
      if (reason === "missing") return "缺少词语，请补上或删除这一条。";
      if (reason === "too-long") return `“${name}”中有一行超过 ${formatCount(limit)} 个字符，请缩短。`;
      if (reason === "too-many") return `“${name}”超过 ${formatCount(limit)} 行，请只保留最好的几条。`;
      if (reason === "control-character") return `“${name}”中有制表符或其他不可见字符，请删除。`;
      return `“${name}”必须是文本。`;
    },
    ARCHIVE_DAMAGED: () => "压缩文件已损坏，请打开未压缩的文件。",
    REQUEST_FIELD_LIMIT: ({ field, limit }) =>
      /(word|\])$/.test(String(field))
        ? `有一行超过 ${formatCount(limit)} 个字符，请缩短。`
        : `有一栏超过 ${formatCount(limit)} 行，请只保留最好的几条。`,
    REQUEST_BODY_LIMIT: ({ limit }) => `本页最多接受 ${formatMegabyteCount(limit)}。${SPLIT_GLOSSARY}`,
    REQUEST_ENTRY_LIMIT: ({ limit }) => `本页最多处理 ${formatCount(limit)} 个术语。${SPLIT_GLOSSARY}`,
    REQUEST_CHARACTER_LIMIT: ({ limit }) => `本页最多处理 ${formatCount(limit)} 个字符。${SPLIT_GLOSSARY}`,
    RESPONSE_SIZE_LIMIT: ({ limit }) => `向量的总大小会超过 ${formatMegabyteCount(limit)}。${SPLIT_GLOSSARY}`,
  },
  warnings: {
    GLOSSARY_NO_DEFINITIONS: "文件中没有释义，可在打开后填写。",
    GLOSSARY_MISSING_DEFINITIONS: "没有释义的术语",
    GLOSSARY_DROPPED_QUALIFIERS: "略去了括号内说明的词语",
    GLOSSARY_AMBIGUOUS_ALIASES: "因对应多个术语而略去的别名",
    GLOSSARY_SKIPPED: "因不含术语而跳过的行或工作表",
    GLOSSARY_JOINED_LINES: "并入上一个术语的行",
    GLOSSARY_JOINED_CELLS: "多余单元格被并入释义的行",
    GLOSSARY_DOUBTFUL_ENTRIES: "可能是标题或续行、而非术语的行",
  },
  otherWarning: "文件中需要检查的部分",
  formatWarning(title, { count, items }) {
    if (!items) return title;
    const list = [items].flat();
    return `${title}（${formatCount(count)}）：${list.join("、")}${Number(count) > list.length ? "……" : ""}`;
  },
};
