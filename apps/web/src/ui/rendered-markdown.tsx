import type { ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { OutsideLink } from './links.js';

const PLUGINS = [remarkGfm];
const COMPONENTS: Components = {
  a: ({ href, children }) => <OutsideLink href={href}>{children}</OutsideLink>,
  // An image would make each reader's browser call a host of the author's choosing.
  img: ({ src, alt }) => <OutsideLink href={src}>{alt || 'image'}</OutsideLink>,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  pre: ({ children }) => <pre className="code">{children}</pre>,
  h1: 'h3',
  h2: 'h3',
};

/** Builds React elements and never HTML, so markup in the text is shown as the text that it is. */
export default function RenderedMarkdown({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
}
