import {
  type Command,
  forEachChild,
  type ParsedScript,
  parse,
  type Redirection,
  type SyntaxNode,
} from 'unbash';
import {
  type Argument,
  argumentsOf,
  assignmentOf,
  literal,
  supplied,
  wholeValueOf,
  wordsOf,
} from './argument.ts';
import type { Found } from './behaviour.ts';
import { addFileUse } from './file-effects.ts';
import { either, type Flow, reachable, staying, union } from './folders.ts';
import { hiddenCodeIn } from './hidden-code.ts';
import { invoke } from './invoke.ts';
import { checkNesting, limits, TooLarge } from './limits.ts';
import { fileTest } from './programs/builtins.ts';
import { discardsErrors, filesOf, inputOf, turnsStreamRound, writesNoFile } from './redirection.ts';
import { Variables } from './script-variables.ts';
import { type Changed, type Folders, Step, type Surroundings } from './step.ts';

/** Where a node stands. */
interface Place {
  /** The text that its positions point into. */
  source: string;
  depth: number;
  /** The part whose inline script it belongs to. Its commands are no parts of their own. */
  owner?: Step;
  /** The part whose words it is among. */
  step?: Step;
  input?: Argument;
}

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  forEachChild(node, (child) => void children.push(child));
  return children;
}

/** Goes through a script in the order in which it runs, and makes a step of each command. */
export class Walk {
  readonly steps = new Map<SyntaxNode, Step>();
  readonly variables = new Variables();
  readonly #surroundings: Surroundings;
  /** The commands that print nothing but paths. */
  readonly #listings = new Map<SyntaxNode, Found | undefined>();
  readonly #left: Folders[] = [];
  #changed: Changed;
  #words = 0;
  #changesOfFolder = 0;

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
  }

  script(source: string, folders: Folders, place: Partial<Place> = {}): Promise<Flow> {
    checkNesting(source);
    return this.#node(parse(source), folders, { depth: 0, ...place, source });
  }

  #stepOf(node: SyntaxNode, { owner, source }: Place): Step {
    const step =
      owner ?? this.steps.getOrInsertComputed(node, () => new Step(source.slice(node.pos, node.end)));
    if (this.steps.size > limits.parts) throw new TooLarge();
    return step;
  }

  #counted<Item>(words: Item[]): Item[] {
    this.#words += words.length;
    if (this.#words > limits.words) throw new TooLarge();
    return words;
  }

  async #sequence(nodes: readonly SyntaxNode[], folders: Folders, place: Place): Promise<Flow> {
    let flow = staying(folders);
    // What follows an `exit` is judged all the same, as if the exit had not happened.
    for (const node of nodes) flow = await this.#node(node, reachable(either(flow), folders), place);
    return flow;
  }

  /** A loop that changes folder may be anywhere in its second round. */
  async #loop(nodes: readonly SyntaxNode[], folders: Folders, place: Place): Promise<Flow> {
    const before = this.#changesOfFolder;
    await this.#sequence(nodes, folders, place);
    if (this.#changesOfFolder === before || !folders) return staying(folders);
    await this.#sequence(nodes, undefined, place);
    return staying(undefined);
  }

  /** Whatever runs in a subshell leaves this shell where it is. */
  async #apart(nodes: readonly SyntaxNode[], folders: Folders, place: Place): Promise<Flow> {
    const before = this.#changesOfFolder;
    await this.#sequence(nodes, folders, place);
    this.#changesOfFolder = before;
    return staying(folders);
  }

  async #node(node: SyntaxNode, folders: Folders, outer: Place): Promise<Flow> {
    if (outer.depth > limits.depth) throw new TooLarge();
    await this.#surroundings.budget.pause();
    const place = { ...outer, depth: outer.depth + 1 };
    const step = (): Step => place.step ?? this.#stepOf(node, place);
    switch (node.type) {
      case 'Script':
        return this.#script(node, folders, {
          ...place,
          source: node.source ?? place.source,
          step: undefined,
        });
      case 'Statement':
        return node.background
          ? this.#apart([node.command], folders, { ...place, input: place.input && supplied('<') })
          : this.#node(node.command, folders, place);
      case 'Command':
        return this.#command(node, folders, place);
      case 'Subshell':
        return this.#apart([node.body], folders, place);
      case 'CompoundList':
      case 'BraceGroup':
        return this.#sequence(childrenOf(node), folders, place);
      case 'AndOr': {
        let flow = staying(folders);
        for (const [at, command] of node.commands.entries()) {
          const isOr = node.operators[at - 1] === '||';
          const from = isOr ? flow.failed : flow.ok;
          const next = await this.#node(command, reachable(from, folders), place);
          if (at === 0) flow = next;
          else if (from?.length === 0) continue;
          else if (isOr) flow = { ok: union(flow.ok, next.ok), failed: next.failed };
          else flow = { ok: next.ok, failed: union(flow.failed, next.failed) };
        }
        return flow;
      }
      case 'Pipeline': {
        if (node.commands.length === 1)
          return staying(either(await this.#sequence(node.commands, folders, place)));
        let { input } = place;
        for (const [at, command] of node.commands.entries()) {
          await this.#apart([command], folders, { ...place, input });
          const isTakenWhole = node.commands[at + 1]?.type === 'Command';
          input = { ...supplied('|'), among: isTakenWhole ? this.#listings.get(command) : undefined };
        }
        return staying(folders);
      }
      case 'Redirected': {
        for (const redirection of node.redirects) {
          await this.#redirect(redirection, folders, { ...place, step: undefined });
        }
        const input = node.redirects.some(inputOf) ? supplied('<') : place.input;
        const flow = await this.#node(node.command, folders, { ...place, input });
        return { ok: flow.ok, failed: union(flow.failed, folders) };
      }
      case 'For':
      case 'Select': {
        await this.#sequence(node.wordlist ?? [], folders, place);
        const values = node.wordlist?.flatMap((word) => this.#counted(argumentsOf(word))) ?? [supplied('$@')];
        const isCount = values.every(({ text }) => /^(\d+|\$\(seq[ \d]+\))$/.test(text));
        const head = (): Step =>
          this.#stepOf(node, {
            ...place,
            source: place.source.slice(0, (node.wordlist?.at(-1) ?? node.name).end),
          });
        this.#assign(node.name.value, isCount, head);
        for (const file of values.filter(({ glob }) => glob !== undefined)) {
          await addFileUse(head(), { file, access: 'read' }, folders, this.#surroundings);
        }
        return this.#loop([node.body], folders, place);
      }
      case 'ArithmeticFor':
        for (const expression of [node.initialize, node.test, node.update]) {
          await this.#evaluate(expression, folders, place);
        }
        return this.#loop([node.body], folders, place);
      case 'While':
        return this.#loop([node.clause, node.body], folders, place);
      case 'Function':
      case 'Coproc':
        // A function can take any program's name, and is called from anywhere with any arguments.
        this.#stepOf(node, place).doubt('program');
        await this.#apart([node.body], folders, place);
        return staying(folders);
      case 'ArithmeticCommand':
      case 'ArithmeticExpansion':
        await this.#evaluate(node.expression, folders, place);
        return staying(folders);
      case 'TestCommand': {
        const test = this.#stepOf(node, place);
        test.does ??= 'test';
        test.run ??= { kind: 'run', argv: ['[['], readOnly: true, stem: 1 };
        return this.#node(node.expression, folders, { ...place, step: test });
      }
      case 'CommandExpansion':
      case 'ArithmeticCommandExpansion':
      case 'ProcessSubstitution': {
        const input = node.text.startsWith('>') ? supplied('|') : place.input;
        // It could take the start of a path from the pipe, and leave another path there.
        if (place.input?.among) step().doubt('file');
        // `${ command; }` runs in this very shell, in the middle of a word.
        if (!node.script || node.text.startsWith('${')) step().doubt('program');
        return this.#apart(node.script ? [node.script] : [], folders, { ...place, input });
      }
      default: {
        await this.#inspect(node, folders, step);
        // Of the branches of an `if` or a `case`, any may have run.
        let reached = folders;
        for (const child of childrenOf(node)) {
          const flow = await this.#node(child, reached, place);
          if (flow.ok !== reached || flow.failed !== reached) reached = union(reached, either(flow));
        }
        return staying(reached);
      }
    }
  }

  async #script(script: ParsedScript, folders: Folders, place: Place): Promise<Flow> {
    if (script.errors?.length) this.#stepOf(script, place).doubt('syntax');
    return this.#sequence(script.commands, folders, place);
  }

  #assign(name: string, isNumber: boolean, step: () => Step): void {
    this.variables.noteAssignment(literal(`${name}=${isNumber ? 0 : ''}`));
    if (!this.variables.isOwn(name)) step().doubt('program');
  }

  async #evaluate(expression: SyntaxNode | undefined, folders: Folders, place: Place): Promise<void> {
    if (!expression) return;
    const text = place.source.slice(expression.pos, expression.end);
    this.variables.noteExpression(text, () => place.step ?? this.#stepOf(expression, place));
    await this.#node(expression, folders, place);
  }

  async #inspect(node: SyntaxNode, folders: Folders, step: () => Step): Promise<void> {
    const { unknown, evaluates = [], sets } = hiddenCodeIn(node);
    if (unknown) step().doubt('program');
    if (sets) this.#assign(sets, false, step);
    for (const word of evaluates)
      if (word) this.variables.noteExpression(word.text.replace(/^"(.*)"$/, '$1'), step);
    if (node.type === 'TestUnary' && fileTest.test(node.operator)) {
      await addFileUse(
        step(),
        { file: wholeValueOf(node.operand), access: 'read' },
        folders,
        this.#surroundings,
      );
    }
  }

  async #redirect(redirection: Redirection, folders: Folders, place: Place): Promise<void> {
    await this.#node(redirection, folders, place);
    const step = (): Step => place.step ?? this.#stepOf(redirection, place);
    if (!writesNoFile(redirection)) this.#changed ??= 'files';
    if (turnsStreamRound(redirection)) step().doubt('file');
    for (const use of this.#counted(filesOf(redirection))) {
      // Bash opens a connection for these, to an address that no rule on paths speaks of.
      if (/^\/dev\/(tcp|udp)\//.test(use.file.start)) step().doubt('program');
      await addFileUse(step(), use, folders, this.#surroundings);
    }
  }

  async #command(node: Command, folders: Folders, outer: Place): Promise<Flow> {
    const step = this.#stepOf(node, outer);
    const place = { ...outer, step };
    const words = [
      ...node.prefix.filter((item) => item.type === 'Assignment'),
      ...(node.name ? [node.name] : []),
      ...node.args,
    ];
    const command: Argument[] = [];
    const here = folders?.length === 1 ? folders[0]?.path : undefined;
    for (const word of words) {
      await this.#node(word, folders, place);
      const args = word.type === 'Word' ? argumentsOf(word, here) : [assignmentOf(word, here)];
      command.push(...this.#counted(args));
    }
    for (const redirection of node.redirects) await this.#redirect(redirection, folders, place);
    if (command.length === 0) return staying(folders);

    step.run ??= { kind: 'run', argv: [] };
    const { run } = step;
    const inputs = node.redirects.flatMap((redirection) => inputOf(redirection) ?? []);
    const input = inputs.length > 1 ? supplied('<') : (inputs[0] ?? place.input);
    const invoked = await invoke(command, folders, {
      step,
      run,
      input,
      surroundings: this.#surroundings,
      left: this.#left,
      changed: this.#changed,
      walkScript: (script, from) =>
        this.script(script, from, { depth: place.depth + 10, owner: step, input: input && supplied('<') }),
      variables: this.variables,
    });
    if (!invoked.readOnly) this.#changed ??= 'files';
    if (/^git (add|stage|update-index)$/.test(invoked.does ?? '')) this.#changed = 'index';
    if (node.redirects.every(discardsErrors)) this.#listings.set(node, invoked.lists);
    if (invoked.flow.ok !== folders && invoked.flow.ok?.length !== 0) this.#changesOfFolder++;
    if (place.owner) return invoked.flow;

    // The code in a here-document is as much a part of an exact command as the code after `-c`.
    const isFed = input && node.redirects.some(({ type }) => type !== 'Redirect');
    const fed = isFed && invoked.stem === undefined && !invoked.readOnly ? [literal('<<'), input] : [];
    const forms = invoked.bare.length === command.length ? [command] : [command, invoked.bare];
    step.does = invoked.does;
    Object.assign(run, {
      argv: command.map(({ text }) => text),
      forms: forms.map((form) => wordsOf([...form, ...fed])),
      stem: invoked.stem,
      readOnly: invoked.readOnly,
      inert: invoked.inert,
    });
    // A redirection that fails keeps the command from running.
    return node.redirects.length > 0
      ? { ...invoked.flow, failed: union(invoked.flow.failed, folders) }
      : invoked.flow;
  }
}
