interface Section {
  /** Indexes of its heading, and of the line after its last. */
  start: number;
  end: number;
}

/** Runs up to the next heading of its level or above. What looks like a heading in a code block is none. */
function findSection(lines: string[], title: string): Section | undefined {
  let found: { start: number; level: number } | undefined;
  let fence: string | undefined;
  for (const [index, line] of lines.entries()) {
    const mark = /^(`{3,}|~{3,})/.exec(line)?.[1];
    if (mark && (!fence || mark.startsWith(fence))) fence = fence ? undefined : mark;
    const level = fence ? undefined : /^(#{1,6}) /.exec(line)?.[1]?.length;
    if (!level) continue;
    // A top heading is the title of the file, and does not own the sections under it.
    if (found && level <= Math.max(found.level, 2)) return { start: found.start, end: index };
    if (!found && isHeading(line, title)) found = { start: index, level };
  }
  return found && { start: found.start, end: lines.length };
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
    return `${text}${gap}## ${title}\n\n${change('')}\n`;
  }
  const body = lines
    .slice(section.start + 1, section.end)
    .join('\n')
    .replace(/^\n+/, '')
    .trimEnd();
  return [...lines.slice(0, section.start + 1), '', change(body), '', ...lines.slice(section.end)].join('\n');
}
