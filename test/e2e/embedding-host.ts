/** Every component of the kit: connected, and from props alone, which is what a server can render. */
export const app = `
  import * as Kit from '@countersign/react';
  import { StrictMode, useState, version } from 'react';
  const approval = {
    id: 'a', callId: 'c', sessionId: 's', tool: 'refund', input: { amount: 4 }, digest: 'd', summary: 'Refund an order',
    effects: [], risk: 'high', because: { text: 'It asks.' }, accepts: {}, askedAt: 0, expiresAt: 2e12,
    choices: [{ decision: 'allow' }, { decision: 'deny' }],
  };
  const versions = [{ version: 1, createdAt: 0, content: 'graph LR' }];
  const FromProps = () => <>
    <Kit.ApprovalCard id="still" approval={approval} onAnswer={() => {}} autoFocus={false} />
    <Kit.DiffPreview path="a.txt" before="one" after="two" />
    <Kit.ToolCallCard call={{ id: 'r', tool: 'build', status: 'running' }} output="Building" />
    <Kit.PermissionsPanel rules={[{ id: 'r', source: 'host', rule: { action: 'deny', command: 'rm *' } }]} onAddRule={() => {}} />
    <Kit.AuditLog page={{ rows: [{ seq: 1, time: 0, kind: 'mode', summary: 'Panic stop' }] }} />
    <Kit.PlanView steps={[{ step: 'Build', status: 'pending' }]} />
    <Kit.FullAccessBanner mode="full-access" /><Kit.ModeSwitch mode="plan" /><Kit.PanicButton onStoppedChange={() => {}} />
    <div><Kit.ArtifactPanel artifacts={[{ id: 'flow', title: 'Flow', kind: 'mermaid', versions }]} /></div>
  </>;
  function Panels() {
    const [rewinding, setRewinding] = useState(false);
    const waiting = Kit.usePendingApprovals().length > 0;
    return (
      <div id="panels">
        {!waiting && <Kit.ToolCallCard callId="edit" />}
        <Kit.PermissionsPanel />
        <Kit.AuditLog /><Kit.ModeSwitch /><Kit.PanicButton /><Kit.FullAccessBanner /><Kit.PlanView /><Kit.ArtifactPanel />
        <button onClick={() => setRewinding(true)}>Go back</button>
        <Kit.RewindDialog open={rewinding} onClose={() => setRewinding(false)} />
      </div>
    );
  }
  const App = ({ token, dialog }) => (
    <StrictMode>
      <Kit.CountersignProvider url="/countersign" token={() => token} sessionId="main">
        {dialog ? <Kit.ApprovalDialog /> : <Kit.ApprovalCard />}
        <Kit.AttentionPill />
        <Panels />
      </Kit.CountersignProvider>
      <p id="version">{version}</p>
      <FromProps />
    </StrictMode>
  );`;

export const client = `${app}
  import '@countersign/react/styles.css';
  import { createRoot, hydrateRoot } from 'react-dom/client';
  const has = (name) => new URLSearchParams(location.search).has(name);
  let root = document.getElementById('root');
  const element = <App token={root.dataset.token} dialog={has('dialog')} />;
  if (has('shadow')) {
    const shadow = root.attachShadow({ mode: 'open' });
    shadow.innerHTML = '<link rel="stylesheet" href="/style.css"><div data-cs-theme="dark" dir="rtl"></div>';
    root = shadow.lastChild;
    await new Promise((resolve) => shadow.firstChild.addEventListener('load', resolve));
  }
  if (has('hydrate')) hydrateRoot(root, element);
  else createRoot(root).render(element);`;
