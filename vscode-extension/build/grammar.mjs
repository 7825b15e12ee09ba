/**
 * The TextMate grammar. It reads YAML line by line instead of including VS Code's YAML grammar,
 * which consumes the indentation that a nested block needs in order to find its own end, and
 * colours `010` and `no` as the numbers and booleans that they are not in a case.
 */
import { LANGUAGES } from "./languages.mjs";

const re = String.raw;
const include = (name) => ({ include: `#${name}` });
const embeddedScope = (id) => `meta.embedded.block.${id}`;

const KEY = "entity.name.tag.casefile";
const BLOCK_STYLE = "keyword.control.flow.block-scalar.casefile";
const COLON = "punctuation.separator.key-value.casefile";
const COMMENT = "comment.line.number-sign.casefile";
const DASH = "punctuation.definition.block.sequence.item.casefile";
const PROPERTY = "storage.type.casefile";
// The manifest gives it the token type of a comment, so that no snippet pops up while typing output.
const BLOCK_TEXT = "string.unquoted.block.casefile";
const TEXT = "string.unquoted.casefile";

const QUOTED = re`"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'`;
const WITHIN_KEY = re`(?:(?!:\s|\s#).)`;
const KEY_START = re`(?![\s#\[{]|-\s)`;
const ANY_KEY = re`${QUOTED}|${KEY_START}(?!["'])${WITHIN_KEY}++`;
const BLOCK_HEADER = re`((?:[&!]\S*\s+)*)([|>][-+1-9]{0,2})(?:\s+(#.*))?\s*$`;

/** Blocks end by `while`, which unlike `end` also closes whatever their content left open. */
function block(key, content, dash = "") {
  return {
    begin: re`^( *)(${dash})(${key})\s*(:)\s+${BLOCK_HEADER}`,
    while: re`^(?=\1 {${dash.length + 1}}|\s*$)`,
    beginCaptures: captures(null, DASH, KEY, COLON, PROPERTY, BLOCK_STYLE, COMMENT),
    ...content,
  };
}

function captures(...names) {
  return Object.fromEntries(names.flatMap((name, at) => (name ? [[at + 1, { name }]] : [])));
}

function fixture([id, { scope, extensions, names = [], dedent }]) {
  const endings = [re`\.(?i:${extensions.join("|")})`, ...names].join("|");
  const patterns = [{ include: scope }];
  const dedented = [{ begin: re`^( +)(?=\S)`, while: re`^(?:\1|\s*$)`, patterns }];
  return block(re`${KEY_START}${WITHIN_KEY}*?(?:${endings})["']?`, {
    contentName: embeddedScope(id),
    patterns: dedent ? dedented : patterns,
  });
}

/** An unclosed quote or bracket gives way at the next top-level key. */
const orNextKey = (closer) => re`${closer}|^(?=[\w.~][^\s:]*:\s)`;

const scalars = (plain, inner) => [
  {
    name: "string.quoted.double.casefile",
    begin: '"',
    end: orNextKey('"'),
    patterns: [
      ...inner,
      { name: "constant.character.escape", match: re`\\(?:x\h{2}|u\h{4}|U\h{8}|.)` },
    ],
  },
  {
    name: "string.quoted.single.casefile",
    begin: "'",
    end: orNextKey("'(?!')"),
    patterns: [...inner, { name: "constant.character.escape", match: "''" }],
  },
  { match: plain, name: TEXT, captures: { 0: { patterns: inner } } },
];

const PLAIN = re`[^\s#](?:(?!\s+#).)*`;
const PLAIN_IN_FLOW = re`[^\s#,\[\]{}](?:(?!\s+#|:\s)[^,\[\]{}])*`;
const WILDCARDS = [include("wildcard")];

const flow = (begin, closer) => ({ begin, end: orNextKey(closer), patterns: [include("in-flow")] });

/** The `like` key and the one scalar after it. */
const like = (plain) => ({
  begin: re`(like)(:)\s+(?=[^\s#])`,
  beginCaptures: captures(KEY, COLON),
  end: re`(?!\G)`,
  patterns: scalars(plain, WILDCARDS),
});

export const grammar = {
  scopeName: "source.casefile",
  patterns: [
    include("block"),
    include("comment"),
    { name: "entity.other.document.casefile", match: re`^(?:---|\.\.\.)(?=\s|$)` },
    { name: DASH, match: re`-(?=\s|$)` },
    like(PLAIN),
    { match: re`(${ANY_KEY})\s*(:)(?=\s|$)`, captures: captures(KEY, COLON) },
    include("node"),
    ...scalars(PLAIN, []),
  ],
  repository: {
    block: {
      patterns: [
        ...Object.entries(LANGUAGES).map(fixture),
        block("like", { contentName: BLOCK_TEXT, patterns: WILDCARDS }),
        block(ANY_KEY, { contentName: BLOCK_TEXT }),
        block(ANY_KEY, { contentName: BLOCK_TEXT }, "- "),
        {
          begin: re`^( *)(-)\s+${BLOCK_HEADER}`,
          while: re`^(?=\1 |\s*$)`,
          beginCaptures: captures(null, DASH, PROPERTY, BLOCK_STYLE, COMMENT),
          contentName: BLOCK_TEXT,
        },
      ],
    },
    comment: { name: COMMENT, match: re`(?<!\S)#.*` },
    wildcard: {
      name: "constant.character.format.placeholder.casefile",
      match: re`\{\{(?:\*|\.\.\.|cwd|/.*?/)\}\}`,
    },
    node: {
      patterns: [
        { name: PROPERTY, match: re`[&*!][^\s,\[\]{}]+` },
        flow(re`\[`, re`\]`),
        flow(re`\{`, re`\}`),
      ],
    },
    "in-flow": {
      patterns: [
        include("comment"),
        like(PLAIN_IN_FLOW),
        { match: re`(${QUOTED})\s*(:)`, captures: captures(KEY, COLON) },
        include("node"),
        { match: re`((?!["'])${PLAIN_IN_FLOW})(:)(?=\s)`, captures: captures(KEY, COLON) },
        ...scalars(PLAIN_IN_FLOW, []),
      ],
    },
  },
};

export const embeddedLanguages = Object.fromEntries(
  Object.keys(LANGUAGES).map((id) => [embeddedScope(id), id]),
);
