import { z } from 'zod';
import { CountersignError } from '../countersign-error.ts';
import { type CheckedDefinition, definitionOf } from './define-tool.ts';
import type { Tool } from './tool.ts';

const versionOrder = new Intl.Collator('en', { numeric: true });

export interface JsonSchemas {
  inputSchema: Record<string, unknown>;
  outputSchema?: Record<string, unknown>;
}

const schemas = new WeakMap<CheckedDefinition, JsonSchemas>();

export function jsonSchemasOf(tool: CheckedDefinition): JsonSchemas {
  return schemas.get(tool) ?? describe(tool);
}

function describe(tool: CheckedDefinition): JsonSchemas {
  const described = {
    inputSchema: tool.inputSchema ?? z.toJSONSchema(tool.input, { io: 'input', unrepresentable: 'any' }),
    outputSchema: tool.output && z.toJSONSchema(tool.output, { unrepresentable: 'any' }),
  };
  schemas.set(tool, described);
  return described;
}

/** The tools of a runtime, by name and version. */
export class Catalogue {
  /** Newest first. */
  readonly #versions = new Map<string, CheckedDefinition[]>();

  /** Adds all or none, and gives a function that takes them out again. */
  add(tools: readonly Tool[]): () => void {
    const added: CheckedDefinition[] = [];
    const remove = (): void => {
      for (const tool of added) {
        const rest = this.#versions.get(tool.name)?.filter((other) => other !== tool) ?? [];
        if (rest.length > 0) this.#versions.set(tool.name, rest);
        else this.#versions.delete(tool.name);
      }
    };
    for (const tool of tools.map(definitionOf)) {
      if (this.find(tool.name, tool.version)) {
        remove();
        throw new CountersignError(
          'invalid-tool',
          `There is already a tool ${tool.name}, version ${tool.version}.`,
        );
      }
      const versions = [...(this.#versions.get(tool.name) ?? []), tool];
      this.#versions.set(
        tool.name,
        versions.sort((a, b) => versionOrder.compare(b.version, a.version)),
      );
      added.push(tool);
    }
    return remove;
  }

  find(name: string, version?: string): CheckedDefinition | undefined {
    return this.#versions.get(name)?.find((tool) => version === undefined || tool.version === version);
  }

  get(name: string, version?: string): CheckedDefinition {
    const tool = this.find(name, version);
    if (tool) return tool;
    const versions = this.#versions.get(name)?.map((known) => known.version);
    throw new CountersignError(
      'unknown-tool',
      versions
        ? `${name} has no version ${version}. Its versions are: ${versions.join(', ')}.`
        : `There is no tool named ${name}. The tools are: ${this.list()
            .map((known) => known.name)
            .join(', ')}.`,
    );
  }

  names(): string[] {
    return [...this.#versions.keys()];
  }

  /** The newest version of each, but for those that are unlisted. */
  list(): CheckedDefinition[] {
    return [...this.#versions.values()].flatMap(([newest]) => (newest && !newest.unlisted ? [newest] : []));
  }
}
