// The reference pages are made from the schemas. `npm test -- -u` writes them again.
import { createAgent, scriptedModel } from '@countersign/agent';
import { protocolJsonSchema, requests } from '@countersign/protocol';
import { configJsonSchema } from '@countersign/runtime';
import { expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { fixture } from './support/fixture.ts';
import { schemaTable } from './support/schema-table.ts';

const page = (title: string, lead: string, sections: string[]) =>
  [
    `<!-- Generated from the schemas by test/reference.test.ts. -->\n\n# ${title}\n\n${lead}\n`,
    ...sections,
  ].join('\n');
const record = (text: string, name: string) => expect(text).toMatchFileSnapshot(`../docs/reference/${name}`);

it('has every tool', async () => {
  const connections = { example: { path: 'example.db' } };
  const { runtime, session } = await fixture({ toolPack: true, desktop: true, drivers: true, connections });
  const agent = createAgent(runtime, { model: scriptedModel(() => '') });
  onTestFinished(() => agent.close());
  const sections = session
    .tools()
    .map(
      ({ name, description, sideEffect, inputSchema }) =>
        `## \`${name}\`\n\n${description}\n\nSide effect: \`${sideEffect}\`.\n\n${schemaTable(inputSchema)}`,
    );
  await record(
    page(
      'Tool reference',
      'The input of every built-in tool. [Tools](../tools.md) says which are on by default.',
      sections,
    ),
    'tools.md',
  );
});

it('has every key of the configuration', async () => {
  const schema = configJsonSchema();
  const lead =
    'Every key of a [configuration file](../configuration.md). For an editor, point `$schema` at [config.schema.json](config.schema.json).';
  await record(page('Configuration reference', lead, [schemaTable(schema)]), 'configuration.md');
  await record(`${JSON.stringify(schema, null, 2)}\n`, 'config.schema.json');
});

it('has every request of the protocol', async () => {
  const sections = Object.entries(requests).map(
    ([name, { description, roles, input }]) =>
      `## \`${name}\`\n\n${description}\n\nRoles: ${roles.join(', ')}.\n\n${schemaTable(z.toJSONSchema(input, { io: 'input' }))}`,
  );
  const lead = `The requests of version ${protocolJsonSchema().version} of the [protocol](../protocol.md). \`GET /schema\` has their outputs and the frames too, as JSON Schema.`;
  await record(page('Request reference', lead, sections), 'requests.md');
});
