import type { Messages } from '../catalogue';

export default {
  'storage.title': ['In the state folder', '状态文件夹的占用'],
  'storage.counted': ['{used} of the {budget} budget is used', '限额 {budget}，已用 {used}'],
  'storage.free': ['Free {size}', '清理 {size}'],
  'storage.ask': ['Free {size}?', '清理 {size}？'],
  'storage.verb': ['Delete for good', '永久删除'],
  'storage.undo': ['Backups for undo', '撤销用的备份'],
  'storage.undo.help': [
    'The last day’s are outside the budget, and always kept.',
    '最近一天的备份不计入限额，并且始终保留。',
  ],
  'storage.undo.effect': [
    'Changes made more than a day ago, in any folder, can no longer be undone. Your project’s files are not touched.',
    '所有文件夹中一天以前的改动将无法再撤销。项目中的文件不受影响。',
  ],
  'storage.diffs': ['Diffs and command output', '差异和命令输出'],
  'storage.diffs.help': ['What you see when you open a past action.', '打开过去的操作时看到的内容。'],
  'storage.diffs.effect': [
    'The stored diffs and output of finished actions are erased, for you and for agents. Their events, undo, and whatever still waits for you all stay.',
    '已结束操作所保存的差异和输出将被清除，你和智能体都无法再查看。它们的事件记录、撤销功能以及仍在等待你处理的操作不受影响。',
  ],
  'storage.cache': ['Caches', '缓存'],
  'storage.cache.help': [
    'What sandboxed commands keep between runs, and the PDF engine. One that is in use stays.',
    '沙箱命令在多次运行之间保留的内容，以及 PDF 引擎。正在使用的缓存不会被清理。',
  ],
  'storage.cache.effect': [
    'The next sandboxed build and the next PDF will be slower, as their caches are made again.',
    '下一次沙箱构建和下一次读取 PDF 会慢一些，因为需要重新生成缓存。',
  ],
  'storage.events': ['The ledger’s events', '账本中的事件'],
  'storage.events.help': ['Outside the budget, and kept for good.', '不计入限额，永久保留。'],
  'storage.other': ['Settings, skills and logs', '设置、技能和日志'],
  'storage.other.help': ['Counted in the budget, but never pruned.', '计入限额，但不会被清理。'],
} satisfies Messages;
