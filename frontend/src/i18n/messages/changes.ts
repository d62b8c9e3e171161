import type { Messages } from '../catalogue';

export default {
  'tab.changes': ['Changes', '改动'],
  'changes.whose': ['Whose changes', '谁的改动'],
  'changes.all': ['All agents, since this work began', '所有智能体，自本次工作开始以来'],
  'changes.committed': ['These are committed', '这些改动已提交'],
  giveBack: ['It’s mine: put it back', '是我写的，放回原处'],
  'giveBack.done': ['{path} is back in its place.', '{path} 已放回原处。'],
  'changes.undoFile': ['Undo the changes to {path}', '撤销对 {path} 的改动'],
  'changes.none': ['No changes', '没有改动'],
  'changes.none.next': [
    'What patches and commands change adds up here, to look over before you commit. For an earlier agent’s, choose it above.',
    '补丁和命令造成的改动会汇总在这里，供你在提交前查看。要看之前某个智能体的改动，请在上方选择。',
  ],

  undo: ['Undo', '撤销'],
  undoRun: ['Undo all', '全部撤销'],
  'undo.since': ['Go back to here', '回退到此处'],
  'undo.since.help': [
    'Undo this and every later change, of any agent',
    '撤销此操作及其后任何智能体的所有改动',
  ],
  'undo.askPatch': ['Undo this patch?', '撤销此补丁？'],
  'undo.askCommand': ['Undo what changed while this command ran?', '撤销此命令运行期间发生的改动？'],
  'undo.askInput': [
    'Undo what changed from this input until the next?',
    '撤销从此输入到下一次输入之间的改动？',
  ],
  'input.typed': ['Typed into the terminal of', '已输入到以下命令的终端'],
  'undo.askSince': ['Undo this and every later change?', '撤销此操作及其后的所有改动？'],
  'undo.askRun': ['Undo all that “{name}” changed?', '撤销“{name}”的所有改动？'],
  'undo.askAll': [
    'Undo all that agents changed since this work began?',
    '撤销本次工作开始以来智能体的所有改动？',
  ],
  'undo.askFile': ['Undo the changes to {path}?', '撤销对 {path} 的改动？'],
  'undo.loading': ['Working out what would change…', '正在计算将要发生的改动…'],
  'undo.several': ['This takes back {n} actions as one change.', '这会把 {n} 个操作作为一次改动撤销。'],
  'undo.text': [
    'Exactly this will be written. Later edits elsewhere stay, the agent is told, and Redo in Activity brings it back.',
    '将写入的正是以下内容。其他位置后来的修改会保留，智能体会收到通知，之后可在“活动”中重做。',
  ],
  'undo.uncovered': [
    '{n} change is not taken back, because no copy was kept:|{n} changes are not taken back, because no copy was kept:',
    '有 {n} 处改动没有保留副本，不会被撤销：',
  ],
  'undo.already': [
    'The files are like that already, so nothing will be written.',
    '文件已是该状态，不会写入任何内容。',
  ],
  'undo.overlap': [
    'Nothing can be written, because the same place has been changed since. Undo the later change first, or edit the file by hand.',
    '无法写入任何内容，因为同一位置后来又被改动过。请先撤销较晚的改动，或手动编辑文件。',
  ],
  'undo.side.undo': ['What would be written', '本应写入的改动'],
  'undo.side.since': ['What has changed since', '此后发生的改动'],
  'undo.moreConflicts': ['And {n} more file.|And {n} more files.', '另有 {n} 个文件。'],
  'undo.done': ['{n} action is undone.|{n} actions are undone.', '已撤销 {n} 个操作。'],
  'undo.fileDone': ['The changes to that file are undone.', '已撤销对该文件的改动。'],

  redo: ['Redo', '重做'],
  'redo.ask': ['Bring back what was undone?', '恢复被撤销的内容？'],
  'redo.several': [
    '{n} actions were undone together, and come back together.',
    '这 {n} 个操作是一起撤销的，也会一起恢复。',
  ],
  'redo.text': [
    'Exactly this will be written. Later edits elsewhere stay, and the agent is told.',
    '将写入的正是以下内容。其他位置后来的修改会保留，智能体会收到通知。',
  ],
  'redo.done': ['What was undone is back.', '已恢复被撤销的内容。'],
} satisfies Messages;
