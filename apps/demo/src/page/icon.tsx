import type { ReactNode } from 'react';

const paths = {
  menu: 'M2.5 4h11M2.5 8h11M2.5 12h11',
  plus: 'M8 3v10M3 8h10',
  close: 'm4 4 8 8M12 4l-8 8',
  send: 'M8 13V3M3.5 7.5 8 3l4.5 4.5',
  stop: 'M4.5 4.5h7v7h-7z',
  rewind: 'M2.5 2.5v3.2h3.2M2.8 5.7A5.6 5.6 0 1 1 2.5 9',
  artifacts: 'M2 3h12v10H2zM2 6h12',
  console: 'm3 4.5 3.5 3.5L3 11.5M8.5 12H13',
  permissions: 'M8 2 3 3.8V8c0 2.9 2 4.9 5 6 3-1.1 5-3.1 5-6V3.8z',
  audit: 'M3.5 2h9v12h-9zM6 5.5h4M6 8h4M6 10.5h2',
  pin: 'M6 2h4M6.5 2v4.5L4 9.5h8l-2.5-3V2M8 9.5V14',
};

export function Icon({ name }: { name: keyof typeof paths }): ReactNode {
  return (
    <svg className="cs-icon" viewBox="0 0 16 16" fill="none" stroke="currentColor" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}

export function IconButton({
  name,
  label,
  onClick,
}: {
  name: keyof typeof paths;
  label: string;
  onClick(): void;
}): ReactNode {
  return (
    <button
      type="button"
      className={`cs-button ${name}-button`}
      data-variant="ghost"
      data-icon
      aria-label={label}
      title={label}
      onClick={onClick}
    >
      <Icon name={name} />
    </button>
  );
}
