import type { Messages } from '../catalogue';

export default {
  guide: ['Guide', '使用指南'],
  'guide.open': ['Guide to this view (F1)', '此页的使用指南（F1）'],
  'guide.contents': ['Contents', '目录'],
  'guide.back': ['Previous page', '返回上一页'],
  'guide.first': ['New here? Read the guide', '第一次用？看看使用指南'],
  'guide.trouble': ['When it won’t connect', '连不上怎么办'],
} satisfies Messages;
