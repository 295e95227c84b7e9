export { PermissionsPanel, type PermissionsPanelProps } from './permissions-panel.tsx';
export { type Permissions, type PermissionsOptions, type ToolSwitches, usePermissions } from './root.tsx';
export { permissionsPanelStrings } from './strings.ts';
