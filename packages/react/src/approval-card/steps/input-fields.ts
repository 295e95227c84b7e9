import { visibleString } from '../../primitives/visible-text.tsx';

/** One top-level value of a call's input, as text that a person can edit. */
export interface InputField {
  /** Undefined when the input is not an object, and so is one field. */
  name: string | undefined;
  text: string;
  json: boolean;
}

const isHidden = (character: string): boolean =>
  character !== '\n' && character !== '\t' && visibleString(character) !== character;

function escaped(character: string): string {
  const unit = (half: string): string => `\\u${half.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return isHidden(character) ? character.split('').map(unit).join('') : character;
}

const unusual = /[^ -~]/gu;

function fieldOf(name: string | undefined, value: unknown): InputField {
  // A text area hides invisible characters and turns CRLF into LF. As JSON escapes, they are seen and kept.
  if (typeof value === 'string' && !value.match(unusual)?.some(isHidden))
    return { name, text: value, json: false };
  return { name, text: JSON.stringify(value, null, 2).replace(unusual, escaped), json: true };
}

export function fieldsOf(input: unknown): InputField[] {
  const entries = input?.constructor === Object ? Object.entries(input) : [];
  return entries.length > 0
    ? entries.map(([name, value]) => fieldOf(name, value))
    : [fieldOf(undefined, input)];
}

/** Undefined when its text is not JSON. */
export function parseField({ text, json }: InputField): unknown {
  try {
    return json ? JSON.parse(text) : text;
  } catch {
    return undefined;
  }
}

/** Undefined when any field is not valid. */
export function inputOf(fields: InputField[]): unknown {
  const entries = fields.map((field) => [field.name, parseField(field)]);
  if (entries.some(([, value]) => value === undefined)) return undefined;
  return fields[0]?.name === undefined ? entries[0]?.[1] : Object.fromEntries(entries);
}
