import { CountersignError } from '../../countersign-error.ts';
import { endingAt, toLf, withEndingsOf } from '../../workspace/line-endings.ts';
import { maxFileBytes, tooLarge } from '../../workspace/read-state.ts';
import { describeNearMatch, lineNumbers } from './near-match.ts';

export interface Edit {
  old_string: string;
  new_string: string;
  replace_all?: boolean;
}

const listedMatches = 50;

/** Applies one edit. `label` names its `old_string` in an error. */
export function replaceText(text: string, edit: Edit, label: string): string {
  const { old_string, new_string } = edit;
  // An edit that changes nothing but line endings, or that cuts one in half, means them literally.
  const literal =
    (old_string !== new_string && toLf(old_string) === toLf(new_string)) || old_string.endsWith('\r');
  const searched = literal ? text : toLf(text);
  const wanted = literal ? old_string : toLf(old_string);
  // Where CRLF has stood for the file's own ending in the old text, it does so in the new.
  const replacement = wanted === old_string ? new_string : toLf(new_string);
  // Two matches that overlap are still two places that the model may have meant.
  const matches = edit.replace_all
    ? offsetsOf(searched, wanted, wanted.length, Number.POSITIVE_INFINITY)
    : offsetsOf(searched, wanted, 1, listedMatches + 1);

  if (matches.length === 0) {
    const advice =
      describeNearMatch(searched, wanted) ??
      (/^ *\d+\t/.test(wanted)
        ? 'Leave out the line numbers that read_file shows.'
        : 'Read the file again and copy the text exactly.');
    throw new CountersignError('no-match', `${label} was not found, so nothing was changed. ${advice}`);
  }
  if (matches.length > 1 && !edit.replace_all) {
    const lines = [...new Set(lineNumbers(searched, matches.slice(0, listedMatches)))];
    const times = matches.length > listedMatches ? `more than ${listedMatches}` : matches.length;
    throw new CountersignError(
      'ambiguous-match',
      `${label} matches ${times} times, at line${lines.length > 1 ? 's' : ''} ${lines.join(', ')}, so nothing was changed. Include more of the text around it, or set replace_all.`,
      { data: { lines } },
    );
  }
  const size = text.length + matches.length * (replacement.length - wanted.length);
  if (size > maxFileBytes) throw tooLarge('the edited file', size);

  const hasCrlf = searched.length < text.length;
  const offsetIn = hasCrlf ? offsetsWithCr(text) : (offset: number): number => offset;
  const adapts = hasCrlf && replacement.includes('\n');
  let result = '';
  let done = 0;
  for (const match of matches) {
    const [start, end] = [offsetIn(match), offsetIn(match + wanted.length)];
    result += text.slice(done, start);
    result += adapts ? withEndingsOf(text.slice(start, end), replacement, endingAt(text, end)) : replacement;
    done = end;
  }
  return result + text.slice(done);
}

function offsetsOf(text: string, wanted: string, step: number, most: number): number[] {
  const offsets: number[] = [];
  for (
    let at = text.indexOf(wanted);
    at >= 0 && offsets.length < most;
    at = text.indexOf(wanted, at + step)
  ) {
    offsets.push(at);
  }
  return offsets;
}

/** Turns rising offsets in the LF form of a text into offsets in the text itself. */
function offsetsWithCr(text: string): (offset: number) => number {
  let passed = 0;
  let next = text.indexOf('\r\n');
  return (offset) => {
    for (; next >= 0 && next - passed < offset; next = text.indexOf('\r\n', next + 2)) passed++;
    return offset + passed;
  };
}
