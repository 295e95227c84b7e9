import { lstatSync, readdirSync } from 'node:fs';
import { sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { isSecret } from '../policy/protected.ts';

/** What the sandbox needs to know of one folder. The lists hold whole paths. */
export interface Listing {
  path: string;
  folders: string[];
  secrets: string[];
  hasGit: boolean;
}

/** Installed packages are most of a tree, and their test keys and repositories are nobody's. */
const passedOver = new Set(['.git', 'node_modules', '.venv']);
/** A folder that changed this recently could change again within the same tick of its clock. */
const clockTickMs = 2000;
const sliceMs = 8;

function list(workspace: string, path: string): Listing {
  const listing: Listing = { path, folders: [], secrets: [], hasGit: false };
  for (const entry of readdirSync(path, { withFileTypes: true })) {
    const child = (path === sep ? '' : path) + sep + entry.name;
    listing.hasGit ||= entry.name === '.git';
    if (!entry.isDirectory()) {
      if (isSecret(child.slice(workspace.length))) listing.secrets.push(child);
    } else if (!passedOver.has(entry.name)) listing.folders.push(child);
  }
  return listing;
}

/** Walks a workspace before each command. It lists again only the folders that have changed since the last time. */
export class FolderWalk {
  readonly #workspace: string;
  readonly #known = new LRUCache<string, Listing & { ctimeMs: number }>({
    maxSize: 100_000,
    sizeCalculation: ({ folders, secrets }) => 1 + folders.length + secrets.length,
  });

  constructor(workspace: string) {
    this.#workspace = workspace;
  }

  /** Nearest first, ignored folders included, and through no symlink. */
  async listings(signal: AbortSignal, limit = Infinity): Promise<Listing[]> {
    const listings: Listing[] = [];
    const queue = [this.#workspace];
    let pause = performance.now() + sliceMs;
    for (const path of queue) {
      const listing = this.#listing(path);
      if (!listing) continue;
      if (listings.push(listing) >= limit) break;
      for (const folder of listing.folders) queue.push(folder);
      if (performance.now() < pause) continue;
      await setImmediate(undefined, { signal });
      pause = performance.now() + sliceMs;
    }
    return listings;
  }

  #listing(path: string): Listing | undefined {
    try {
      const { ctimeMs } = lstatSync(path);
      const known = this.#known.get(path);
      if (known?.ctimeMs === ctimeMs) return known;
      const isSettled = Date.now() - ctimeMs > clockTickMs;
      const listing = list(this.#workspace, path);
      if (isSettled) this.#known.set(path, { ...listing, ctimeMs });
      return listing;
    } catch {
      // It is gone, or closed to this user and so to the command.
      return undefined;
    }
  }
}
