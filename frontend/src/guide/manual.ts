/** The guide and the reference, which the build takes from docs, so that they open with no network. */

const belowDocs = <T>(files: Record<string, T>): Record<string, T | undefined> =>
  Object.fromEntries(Object.entries(files).map(([path, file]) => [path.replace('../../../docs/', ''), file]));

export const pages = belowDocs(
  import.meta.glob<string>('../../../docs/{guide,reference}/**/*.md', {
    query: '?raw',
    import: 'default',
    eager: true,
  }),
);

/** The address in this build of each picture. */
export const pictures = belowDocs(
  import.meta.glob<string>('../../../docs/guide/**/*.png', { query: '?url', import: 'default', eager: true }),
);

export const pageOf = (address: string) => address.replace(/#.*/, '');

/** Where a link on a page leads, as a path below docs. One to a web site has none. */
export function resolve(page: string, link: string): string | undefined {
  const { protocol, pathname, hash } = new URL(link, `file:///docs/${page}`);
  return protocol === 'file:' ? decodeURIComponent(pathname.replace('/docs/', '') + hash) : undefined;
}
