declare module 'folder-text:*' {
  const files: Record<string, string>;
  export default files;
}

declare module '*.css';
