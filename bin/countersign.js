#!/usr/bin/env node
// Nothing is imported before the check, because an older Node would fail on the imports with a puzzling error.
if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(
    `Countersign needs Node 26 or later, and this is ${process.version}. Get it from https://nodejs.org.`,
  );
  process.exit(1);
}

await import('../dist/demo/dist/cli/main.js');
