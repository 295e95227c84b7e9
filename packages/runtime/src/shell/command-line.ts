/** Words as a command line that Bash reads back as the same words. */
export function commandLineOf(words: readonly string[]): string {
  return words
    .map((word) => (/^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');
}
