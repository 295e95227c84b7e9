import type { ShownArtifact } from './artifact.ts';

const monday = Date.UTC(2026, 0, 5, 9, 30);

function withVersions(artifact: Omit<ShownArtifact, 'versions'>, ...contents: string[]): ShownArtifact {
  const versions = contents.map((content, at) => ({
    version: at + 1,
    createdAt: monday + at * 420_000,
    content,
  }));
  return { ...artifact, versions };
}

const pricingPage = (price: string, perks: string[]): string => `<!doctype html>
<html lang="en">
<title>Pricing</title>
<style>
  body { margin: 0; padding: 40px 16px; font: 15px/1.5 system-ui; color: #1b1d22 }
  main { max-width: 260px; margin: auto; padding: 24px; border: 1px solid #dfe1e6; border-radius: 12px }
  h1 { margin: 0; font-size: 15px; color: #2f5bd7 }
  strong { font-size: 36px }
  ul { margin: 0; padding-left: 18px }
</style>
<main>
  <h1>Team plan</h1>
  <p><strong>${price}</strong> a month</p>
  <ul>
${perks.map((perk) => `    <li>${perk}</li>`).join('\n')}
  </ul>
</main>
`;

export const pricing = withVersions(
  { id: 'pricing', title: 'Pricing card', kind: 'html' },
  pricingPage('$20', ['Ten seats']),
  pricingPage('$20', ['Ten seats', 'Shared rules']),
  pricingPage('$24', ['Twenty seats', 'Shared rules', 'Audit log']),
);

export const diagram = withVersions(
  { id: 'flow', title: 'How a call is approved', kind: 'mermaid' },
  'graph LR\n  Plan --> Ask --> Run\n',
);
