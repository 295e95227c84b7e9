import type { Argument } from './argument.ts';
import type { Step } from './step.ts';
import { isHarmless, isScriptVariable, nameOf } from './variables.ts';

const alwaysNumbers = /^(S?RANDOM|SECONDS|EPOCHSECONDS|LINENO|PPID|E?UID)$/;
const setByBash = /^(_|REPLY|OPTARG|MAPFILE)$/;

/**
 * What one script does with its variables.
 *
 * Bash evaluates a variable in arithmetic as an expression, and a subscript in it, as in `a[$(...)]`, runs
 * commands. So arithmetic is known only if the script gives its variables nothing but numbers.
 */
export class Variables {
  readonly #exported = new Set<string>();
  readonly #numbers = new Set<string>();
  readonly #texts = new Set<string>();
  readonly #uses: { name: string; step(): Step }[] = [];

  /** Whether setting a variable leaves the environment of later programs as it is. */
  isOwn(name: string): boolean {
    return isScriptVariable(name) && !this.#exported.has(name);
  }

  changeNoProgram(assignments: readonly Argument[]): boolean {
    return assignments.every((assignment) => isHarmless(assignment) || this.isOwn(nameOf(assignment)));
  }

  noteExport(assignments: readonly Argument[]): void {
    for (const assignment of assignments) this.#exported.add(nameOf(assignment));
  }

  noteAssignment(assignment: Argument): void {
    const isNumber = (assignment.known ? /^\w+=-?\d+$/ : /^\w+\+?=\$\(\([^()]*\)\)$/).test(assignment.text);
    (isNumber ? this.#numbers : this.#texts).add(nameOf(assignment));
  }

  /** `step` gives the part that is in doubt if the expression is. */
  noteExpression(source: string, step: () => Step): void {
    const plain = source.replace(/\$\{#\w+(\[[@*]\])?\}|\$[?#$]|\$\{(\w+)\}/g, (_, _all, name = '0') =>
      `$${name}`.replace('$0', '0'),
    );
    if (/[`'"\\[{]|\$[^a-z_]/i.test(plain)) step().doubt('program');
    for (const [, name = '', assigned] of plain.matchAll(/(?<![\w#])([a-z_]\w*)(\s*=(?!=))?/gi)) {
      if (assigned && this.isOwn(name)) this.#numbers.add(name);
      this.#uses.push({ name, step });
    }
  }

  /** Call it once the whole script is known, since a loop can run a later assignment first. */
  settle(): void {
    for (const { name, step } of this.#uses) {
      const isNumber = alwaysNumbers.test(name) || (this.#numbers.has(name) && !setByBash.test(name));
      if (!isNumber || this.#texts.has(name)) step().doubt('program');
    }
  }
}
