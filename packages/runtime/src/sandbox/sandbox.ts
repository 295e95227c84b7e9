/** A process to start. */
export interface Launch {
  argv: [program: string, ...args: string[]];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** What a sandboxed command may touch. All paths are real. Anything not named is visible and read-only. */
export interface Confinement {
  workspace: string;
  writableRoots: readonly string[];
  /** The session's own `/tmp`. */
  tmp: string;
  /** `all` is the workspace, the other roots and `/tmp`. */
  writable: 'all' | 'tmp' | 'nothing';
  network: boolean;
  /** Paths that stay read-only, though they lie in a writable folder. One that is missing cannot be made. */
  locked: string[];
  hidden: string[];
  /** An empty file to show in place of hidden ones, so that a search that passes over them does not fail. */
  blank: string;
  /** Read-only files to show in place of others, by the path of the other. */
  standIns?: Record<string, string>;
  /** Writes to the workspace land in `upper`, writes to `/tmp` are thrown away, and the other roots are read-only. */
  overlay?: Overlay;
}

export interface Overlay {
  upper: string;
  /** An empty folder beside `upper`, for the kernel's own use. */
  work: string;
}

export interface Sandbox {
  /** Whether it honours `overlay`, which a trial run needs. */
  overlays: boolean;
  /** Whether it honours `standIns`. */
  standIns: boolean;
  confine(launch: Launch, confinement: Confinement): Promise<Launch>;
}
