import { lazy, Suspense, type ReactNode } from 'react';

const RenderedMarkdown = lazy(() => import('./rendered-markdown.js'));

/** The plain text stands in while the renderer loads. */
export function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      <Suspense fallback={<p className="pre-line">{text}</p>}>
        <RenderedMarkdown text={text} />
      </Suspense>
    </div>
  );
}
