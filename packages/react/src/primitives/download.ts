/** Saves these parts as one file. */
export function download(name: string, parts: BlobPart[]): void {
  // A blob's URL has the host's origin, so it must not be of a type that a browser would run.
  const href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}
