const patienceMs = 10_000;

/** Closes in good order on Ctrl+C or a request to stop. Gives a function that does the same at once. */
export function closeOnSignal(close: () => Promise<void>): () => void {
  let closing = false;
  function shutDown(): void {
    // npm and the terminal each pass the signal on, so one Ctrl+C arrives several times.
    if (closing) return;
    closing = true;
    setTimeout(() => process.exit(1), patienceMs);
    close().then(
      () => process.exit(0),
      (error) => {
        console.error(error);
        process.exit(1);
      },
    );
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, shutDown);
  return shutDown;
}
