/** The address has been printed too, so a machine with no browser loses nothing. */
export async function openBrowser(url: string): Promise<void> {
  const { default: open } = await import('open');
  await open(url).then(
    (child) => child.on('error', () => {}),
    () => {},
  );
}
