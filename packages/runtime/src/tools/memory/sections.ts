interface Heading {
  /** Indexes of its first line, and of the line after its last. */
  start: number;
  end: number;
  level: number;
  title: string;
}

/** A top heading is the title of the file, and does not own the sections under it. */
const topSectionLevel = 2;

const rankOf = ({ level }: Heading): number => Math.max(level, topSectionLevel);

/** `## Title`, or a title with a line under it. What is indented belongs to a list, as the lines of a note do. */
function headingAt(lines: string[], start: number): Heading | undefined {
  const [before = '', line = '', after = ''] = [lines[start - 1], lines[start], lines[start + 1]];
  const [, marks, rest = ''] = /^(#+)([ \t].*)/.exec(line.trimEnd()) ?? [];
  if (marks)
    return { start, end: start + 1, level: marks.length, title: rest.replace(/[ \t]#+$/, '').trim() };
  const isUnderlined =
    /^(=+|--+)$/.test(after.trimEnd()) && /^(?![-*+>] )\S/.test(line) && before.trim() === '';
  if (!isUnderlined) return undefined;
  return { start, end: start + 2, level: after.startsWith('=') ? 1 : 2, title: line.trim() };
}

/** What looks like a heading in a code block is none. `open` is a block that is never closed. */
function outlineOf(lines: string[]): { headings: Heading[]; open?: { fence: string; hidden: Heading[] } } {
  const headings: Heading[] = [];
  let open: { fence: string; hidden: Heading[] } | undefined;
  for (const [index, line] of lines.entries()) {
    const fence = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
    if (fence && !open) open = { fence, hidden: [] };
    else if (open && fence?.startsWith(open.fence) && fence === line.trim()) open = undefined;
    else (open?.hidden ?? headings).push(...[headingAt(lines, index) ?? []].flat());
  }
  return { headings, open };
}

const isTitled = (heading: Heading, title: string): boolean =>
  heading.title.toLowerCase() === title.toLowerCase();

/** Keeps a body in its section: a high heading would end it early, and an open code block would swallow the next. */
function nested(body: string, rank: number): string {
  const lines = body.split('\n');
  const { headings, open } = outlineOf(lines);
  const deeper = rank + 1 - headings.reduce((least, { level }) => Math.min(least, level), rank + 1);
  for (const { start, end, level, title } of deeper > 0 ? headings.toReversed() : []) {
    lines.splice(start, end - start, `${'#'.repeat(level + deeper)} ${title}`);
  }
  return lines.concat(open?.fence ?? []).join('\n');
}

/** A model may repeat the heading of the section at the start of its text. */
export function withoutHeading(text: string, title: string): string {
  const lines = text.trim().split('\n');
  const heading = headingAt(lines, 0);
  return lines
    .slice(heading && isTitled(heading, title) ? heading.end : 0)
    .join('\n')
    .trim();
}

/** Changes the body of one section of a Markdown text with LF endings, or adds the section at the end. */
export function changeSection(text: string, title: string, change: (body: string) => string): string {
  const lines = text.split('\n');
  const outline = outlineOf(lines);
  // A code block that the user forgot to close must not make all later sections a part of the one that is replaced.
  const headings = outline.headings.concat(outline.open?.hidden ?? []);
  // A subsection may have the same title as a section.
  const [heading] = headings.filter((each) => isTitled(each, title)).sort((a, b) => rankOf(a) - rankOf(b));
  if (!heading) {
    const gap = text === '' || text.endsWith('\n\n') ? '' : text.endsWith('\n') ? '\n' : '\n\n';
    return `${text}${gap}## ${title}\n\n${nested(change(''), topSectionLevel)}\n`;
  }
  const rank = rankOf(heading);
  const end =
    headings.find(({ start, level }) => start > heading.start && level <= rank)?.start ?? lines.length;
  const body = lines.slice(heading.end, end).join('\n').replace(/^\n+/, '').trimEnd();
  return [...lines.slice(0, heading.end), '', nested(change(body), rank), '', ...lines.slice(end)].join('\n');
}
