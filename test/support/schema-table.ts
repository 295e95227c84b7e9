const cell = (text = '') =>
  String(text)
    .replaceAll('|', '\\|')
    .replaceAll('\n', ' ')
    .replace(/<(?=\w)/g, '&lt;');

export const table = (header: string[], rows: string[][]) =>
  [header, header.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |\n`).join('');

const isBound = (value?: number) => value !== undefined && Math.abs(value) < Number.MAX_SAFE_INTEGER;

function typeOf(schema): string {
  const options = schema.enum ?? ('const' in schema ? [schema.const] : undefined);
  if (options) return options.map((option) => `\`${option}\``).join(', ');
  const union = schema.anyOf ?? schema.oneOf;
  if (union) return [...new Set(union.map(typeOf))].join(' or ');
  if (schema.type === 'array') return `list of ${typeOf(schema.items ?? {})}`;
  const most = [schema.maximum, schema.maxLength].find(isBound);
  return `${schema.type ?? 'any'}${most === undefined ? '' : ` ≤ ${most.toLocaleString('en')}`}`;
}

function rowsOf(schema, prefix: string): string[][] {
  if (schema.items) return rowsOf(schema.items, prefix.replace(/\.$/, '[].'));
  const nested = schema.anyOf?.find((option) => option.properties);
  if (nested) return rowsOf(nested, prefix);
  return Object.entries(schema.properties ?? {}).flatMap(([name, field]) => {
    const given =
      field.default === undefined || field.properties ? '' : `\`${JSON.stringify(field.default)}\``;
    const row = [
      `\`${prefix}${name}\``,
      typeOf(field),
      schema.required?.includes(name) ? 'required' : given,
      field.description,
    ];
    return [row, ...rowsOf(field, `${prefix}${name}.`)];
  });
}

/** The fields of an object's JSON Schema, nested ones included, as a Markdown table. */
export function schemaTable(schema): string {
  const rows = rowsOf(schema, '');
  return rows.length > 0 ? table(['Field', 'Type', 'Default', 'Meaning'], rows) : 'It takes no input.\n';
}
