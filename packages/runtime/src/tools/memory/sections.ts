interface Section {
  /** Indexes of its heading, and of the line after its last. */
  start: number;
  end: number;
  /** A heading of this level or above ends it. */
  level: number;
}

/** A top heading is the title of the file, and does not own the sections under it. */
const topSectionLevel = 2;

/** The level of each line's heading, or 0. What looks like a heading in a code block is none. */
function outlineOf(lines: string[]): { levels: number[]; openFence?: string } {
  let fence: string | undefined;
  const levels = lines.map((line) => {
    const mark = /^(`{3,}|~{3,})/.exec(line)?.[1];
    if (mark && (!fence || mark.startsWith(fence))) fence = fence ? undefined : mark;
    return (!fence && /^(#+) /.exec(line)?.[1]?.length) || 0;
  });
  return { levels, openFence: fence };
}

function findSection(lines: string[], title: string): Section | undefined {
  const { levels } = outlineOf(lines);
  // A subsection may have the same title as a section.
  const [start] = lines
    .flatMap((line, index) => (levels[index] && isHeading(line, title) ? index : []))
    .sort((a, b) => Math.max(levels[a] ?? 0, topSectionLevel) - Math.max(levels[b] ?? 0, topSectionLevel));
  if (start === undefined) return undefined;
  const level = Math.max(levels[start] ?? 0, topSectionLevel);
  const end = levels.findIndex((other, index) => index > start && other > 0 && other <= level);
  return { start, end: end === -1 ? lines.length : end, level };
}

/** Keeps a body in its section: a high heading would end it early, and an open code block would swallow the next. */
function nested(body: string, level: number): string {
  const lines = body.split('\n');
  const { levels, openFence = [] } = outlineOf(lines);
  const highest = levels.reduce((least, each) => (each ? Math.min(least, each) : least), level + 1);
  const deeper = '#'.repeat(level + 1 - highest);
  return lines
    .map((line, index) => (levels[index] ? deeper + line : line))
    .concat(openFence)
    .join('\n');
}

export function isHeading(line: string, title: string): boolean {
  return /^#+ /.test(line) && line.replace(/^#+/, '').trim().toLowerCase() === title.toLowerCase();
}

/** Changes the body of one section of a Markdown text with LF endings, or adds the section at the end. */
export function changeSection(text: string, title: string, change: (body: string) => string): string {
  const lines = text.split('\n');
  const section = findSection(lines, title);
  if (!section) {
    const gap = text === '' || text.endsWith('\n\n') ? '' : text.endsWith('\n') ? '\n' : '\n\n';
    return `${text}${gap}## ${title}\n\n${nested(change(''), topSectionLevel)}\n`;
  }
  const body = lines
    .slice(section.start + 1, section.end)
    .join('\n')
    .replace(/^\n+/, '')
    .trimEnd();
  const changed = nested(change(body), section.level);
  return [...lines.slice(0, section.start + 1), '', changed, '', ...lines.slice(section.end)].join('\n');
}
