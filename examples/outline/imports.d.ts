// The imports of the world `tools`. extension.wit explains them.

declare module 'jawb:extension/page@0.1.0' {
  export function send(command: string, fields: string): string;
}

declare module 'jawb:extension/output@0.1.0' {
  export function writeFile(name: string, bytes: Uint8Array): string;
  export function log(text: string): void;
}
