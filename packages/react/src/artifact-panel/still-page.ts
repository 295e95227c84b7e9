const policy =
  "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'";

/**
 * Shows markup with no runtime, for a frame that allows no scripts. A link could still lead that frame away, so
 * the markup stands in an inner one, which the policy of this page keeps from going anywhere.
 */
export function stillPage(markup: string): string {
  const escaped = markup.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
  return (
    `<meta http-equiv="Content-Security-Policy" content="${policy}">` +
    '<style>iframe{position:fixed;inset:0;width:100%;height:100%;border:0;background:#fff}</style>' +
    `<iframe title="Artifact" sandbox srcdoc="<base target=_blank>${escaped}"></iframe>`
  );
}
