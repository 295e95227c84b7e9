const askEveryMs = 1000;
/** Questions are counted, not time, so that a tab which slept does not blame its artifact. */
const mostUnanswered = 3;

/** Reports whether the artifact in a page of the runtime has stopped answering. Returns what ends the watch. */
export function watchFrame(frame: HTMLIFrameElement, report: (stalled: boolean) => void): () => void {
  let unanswered = 0;
  let started = false;
  let port: MessagePort | undefined;
  const onLoad = (): void => {
    started = true;
  };
  frame.addEventListener('load', onLoad);
  const timer = setInterval(() => {
    const outer = frame.contentWindow;
    const inner = outer?.length ? outer[0] : undefined;
    // A page that is still on its way has no inner frame yet. One that has crashed has lost it.
    started ||= !!inner;
    if (!started) return;
    if (unanswered++ === mostUnanswered) report(true);
    const { port1, port2 } = new MessageChannel();
    port?.close();
    port = port1;
    port.onmessage = () => {
      if (unanswered > mostUnanswered) report(false);
      unanswered = 0;
    };
    inner?.postMessage('countersign-artifact', '*', [port2]);
  }, askEveryMs);
  return () => {
    clearInterval(timer);
    frame.removeEventListener('load', onLoad);
    port?.close();
    if (unanswered > mostUnanswered) report(false);
  };
}
