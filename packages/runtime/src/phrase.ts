import { fillTemplate, type Phrase } from '@countersign/protocol';

export interface Sentence {
  text: string;
  phrase: Phrase;
}

/** A sentence in English and as a key with values: `say('file.create', 'Create {path}', { path })`. */
export function say(key: string, template: string, values: Phrase['values'] = {}): Sentence {
  return { text: fillTemplate(template, values), phrase: { key, values } };
}
