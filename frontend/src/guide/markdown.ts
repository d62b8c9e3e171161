import type { SyntaxNode } from '@lezer/common';
import { parser, Table } from '@lezer/markdown';

/** A piece of a page: text, or an HTML element. No HTML in a page is ever taken as such. */
export type Piece = string | { tag: string; children: Piece[]; target?: string };

const tags: Record<string, string> = {
  ATXHeading1: 'h1',
  ATXHeading2: 'h2',
  ATXHeading3: 'h3',
  ATXHeading4: 'h4',
  Paragraph: 'p',
  Blockquote: 'blockquote',
  BulletList: 'ul',
  OrderedList: 'ol',
  ListItem: 'li',
  Emphasis: 'em',
  StrongEmphasis: 'strong',
  InlineCode: 'code',
  Link: 'a',
  Image: 'img',
};
const markup = /Mark$|^URL$|^Comment/;
const markdown = parser.configure(Table);

export function parse(source: string): Piece[] {
  const textOf = (node: SyntaxNode) => source.slice(node.from, node.to);

  /** The parser has no nodes for plain text: it is what lies between the others. */
  function inside(node: SyntaxNode): Piece[] {
    const pieces: Piece[] = [];
    let at = node.from;
    for (let child = node.firstChild; child; child = child.nextSibling) {
      pieces.push(source.slice(at, child.from), piece(child));
      at = child.to;
    }
    return [...pieces, source.slice(at, node.to)].filter((found) => found !== '');
  }

  /** An empty cell has no node either, so cells are found by the bar before each. */
  function row(node: SyntaxNode, tag: string): Piece {
    const cells = node.getChildren('TableDelimiter').flatMap(({ nextSibling: next }) => next ?? []);
    return {
      tag: 'tr',
      children: cells.map((cell) => ({ tag, children: cell.name === 'TableCell' ? inside(cell) : [] })),
    };
  }

  function piece(node: SyntaxNode): Piece {
    if (markup.test(node.name)) return '';
    if (node.name === 'Escape') return textOf(node).slice(1);
    if (node.name === 'FencedCode') return { tag: 'pre', children: node.getChildren('CodeText').map(textOf) };
    if (node.name === 'Table') {
      const head = node.getChildren('TableHeader').map((header) => row(header, 'th'));
      const body = node.getChildren('TableRow').map((line) => row(line, 'td'));
      return { tag: 'table', children: [{ tag: 'tbody', children: [...head, ...body] }] };
    }
    const tag = tags[node.name];
    const url = node.getChild('URL');
    if (!tag || (tag === 'a' && !url)) return textOf(node);
    return { tag, children: inside(node), ...(url && { target: textOf(url) }) };
  }

  return inside(markdown.parse(source).topNode);
}

export const plainText = (piece: Piece): string =>
  typeof piece === 'string' ? piece : piece.children.map(plainText).join('');

/** The pieces with one of these tags, at any depth. */
export function find(pieces: Piece[], ...wanted: string[]): Exclude<Piece, string>[] {
  return pieces.flatMap((piece) => {
    if (typeof piece === 'string') return [];
    return wanted.includes(piece.tag) ? [piece] : find(piece.children, ...wanted);
  });
}

/** A heading's anchor, as GitHub makes it. */
export const anchorOf = (heading: Piece) =>
  plainText(heading)
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');
