/** The content security policy admits only the style elements that carry this, as CodeMirror's must. */
export const STYLE_NONCE = document.currentScript?.nonce ?? '';
