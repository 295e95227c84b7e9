/** How we introduce ourselves to the other side. */
export const implementation = { name: 'countersign', version: '0.1.0' };
