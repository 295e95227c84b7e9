import { CountersignError, type ToolOutput } from '@countersign/runtime';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';

/** Providers refuse a whole request for one image of another type. */
const isViewable = ({ mimeType }: { mimeType: string }): boolean =>
  /^image\/(png|jpeg|gif|webp)$/.test(mimeType);

function textOf(block: ContentBlock): string[] {
  switch (block.type) {
    case 'text':
      return [block.text];
    case 'image':
      return isViewable(block) ? [] : [`[An image of the type ${block.mimeType} is left out.]`];
    case 'resource_link':
      return [`[${block.name}](${block.uri})`];
    case 'resource':
      return [
        'text' in block.resource
          ? block.resource.text
          : `[The binary resource ${block.resource.uri} is left out.]`,
      ];
    default:
      return [`[Content of the type ${block.type} is left out.]`];
  }
}

/** What a server returned, as the output of a tool. Its own report of a failure is thrown. */
export function toolOutputOf({ content = [], structuredContent: data, isError }: CallToolResult): ToolOutput {
  const text = content.flatMap(textOf).join('\n') || (JSON.stringify(data) ?? '');
  if (isError)
    throw new CountersignError('tool-failed', text || 'The tool failed, and gave no reason.', { data });
  const images = content.flatMap((block) =>
    block.type === 'image' && isViewable(block) ? { mediaType: block.mimeType, data: block.data } : [],
  );
  return { text, data, images: images.length > 0 ? images : undefined };
}
