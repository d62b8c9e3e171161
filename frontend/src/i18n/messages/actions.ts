import type { Messages } from '../catalogue';

/** Reviewing and deciding. */
export default {
  queue: ['Requests', '请求'],
  'queue.ended': ['Ended', '已结束'],
  'queue.tick': ['Select “{title}”', '选中“{title}”'],
  'queue.approve': ['Approve {n} selected…', '批准所选 {n} 项…'],
  'several.title': ['Approve {n} patch?|Approve {n} patches?', '批准 {n} 个补丁？'],
  'several.text': [
    'They are approved in this order. If one changes lines that a later one shows, the later one waits for you to look again.',
    '将按以下顺序批准。如果前面的补丁改动了后面补丁所显示的行，后者会留下来等你重新审阅。',
  ],
  'several.approve': ['Approve all', '全部批准'],
  'pending.none': ['Nothing waits for you', '没有待处理的请求'],
  'pending.none.paired': [
    'Tell the agent what to do. Its patches and commands will appear here.',
    '告诉智能体要做什么。它的补丁和命令会出现在这里。',
  ],
  'pending.none.alone': [
    'No agent is paired. Issue a code to invite one.',
    '还没有已配对的智能体。签发一个配对码即可发出邀请。',
  ],
  'pending.activity': ['See its activity', '查看它的活动'],

  'decision.approve': ['Approve', '批准'],
  'decision.deny': ['Deny', '拒绝'],
  'decision.reason': ['Tell the agent why, then press Enter to deny', '告诉智能体原因，按 Enter 拒绝'],
  'decision.revised': [
    'Its files or the branch changed, so it was computed again. Look it over anew.',
    '相关文件或分支发生了变化，补丁已重新计算。请重新审阅。',
  ],
  'decision.stale': [
    'Changed on disk since this was proposed: {paths}.',
    '补丁提出之后，这些文件在磁盘上已被改动：{paths}。',
  ],
  'decision.stale.reason': [
    '{paths} changed meanwhile. Read it again, and propose the patch anew.',
    '{paths} 已被改动。请重新读取，再重新提交补丁。',
  ],
  'diff.pickEncoding': ['Not UTF-8: pick its encoding', '不是 UTF-8：请选择编码'],
  'decision.stale.next': [
    'It no longer fits. Take that change back, or deny it and the agent can propose it again.',
    '补丁已无法套用。可以撤回那次改动，或拒绝补丁让智能体重新提交。',
  ],
  'decision.once': [
    'It was approved this once, but could not be allowed for good.',
    '本次已批准，但未能设为始终允许。',
  ],
  'decision.preview': [
    'This is a preview. If you approve it, it is written when the agent asks to apply it.',
    '这是预览。批准后，要等智能体请求应用时才会写入。',
  ],

  'standing.previewed': [
    'A preview at the Plan tier. It can never be applied.',
    '这是规划级别的预览，永远不会被写入。',
  ],
  'standing.approved': [
    'Nothing is written yet: it waits for the agent to apply it.',
    '尚未写入：正在等待智能体应用。',
  ],
  'standing.running': ['Running.', '运行中。'],
  'standing.done': ['Done.', '已完成。'],
  'standing.undone': ['Its changes were taken back.', '其改动已被撤销。'],
  'standing.denied': ['Nothing was done.', '未执行。'],
  'standing.expired': ['It expired, and nothing was done.', '已过期，未执行。'],
  'standing.conflict': ['The files had changed, so nothing was written.', '文件已有变动，因此没有写入。'],
  'standing.cancelled': ['Cancelled.', '已取消。'],
  'standing.failed': ['It failed.', '执行失败。'],
  'standing.unknown': ['A crash left its outcome unsure.', '程序意外中断，结果不明。'],
  'standing.approvedBy': ['Approved by {who} at {time}.', '{time} 由{who}批准。'],
  'standing.deniedBy': ['Denied by {who} at {time}.', '{time} 由{who}拒绝。'],
  'standing.withdraw': ['Withdraw approval', '撤回批准'],
  'standing.next': ['Next', '下一个'],

  'pairing.headline': ['“{name}” asks to pair', '“{name}”请求配对'],
  'pairing.name': [
    'The agent chose that name itself, so it proves nothing.',
    '名字是智能体自己起的，不能证明其身份。',
  ],
  'pairing.check': [
    'Approve only if your agent shows these same digits.',
    '只有当你的智能体显示相同的数字时才批准。',
  ],
  'pairing.redirect': ['Access will be handed to', '访问权将交给'],
  'pairing.unfamiliar': [
    'ArenaBridge doesn’t know this address. Deny unless you expected it.',
    'ArenaBridge 不认识这个地址。如果不是你预期的，请拒绝。',
  ],
  'pairing.tier': ['Let it in at', '授予级别'],

  'patch.files': ['{n} file|{n} files', '{n} 个文件'],
  'patch.sensitive': [
    'This touches a sensitive file: one that other programs run or obey, or that you listed. Read it with care.',
    '此补丁涉及敏感文件（其他程序会执行或遵从的文件，或你列为敏感的文件）。请仔细审阅。',
  ],
  'patch.hidden': [
    'This adds characters that are normally invisible. They are marked in red.',
    '此补丁加入了通常不可见的字符，已用红色标出。',
  ],
  'flag.create': ['New', '新建'],
  'flag.rename': ['Renamed', '重命名'],
  'flag.delete': ['Deleted', '删除'],
  'flag.overwrite': ['Overwrites a file', '覆盖已有文件'],
  'flag.sensitive': ['Sensitive', '敏感'],
  'flag.mode': ['Mode {mode}', '权限 {mode}'],
  'flag.hardLink': ['Splits a hard link', '会断开硬链接'],
  'flag.binary': ['Binary', '二进制'],

  'diff.layout': ['Layout of the diff', '差异布局'],
  'diff.unified': ['Unified', '内联'],
  'diff.split': ['Side by side', '并排'],
  'diff.unchanged': ['{n} unchanged line|{n} unchanged lines', '{n} 行未改动'],
  'diff.showAll': ['Show all', '全部展开'],
  'diff.unterminated': ['no final newline', '末尾无换行'],
  'diff.binary': ['A binary file: its content is not shown.', '二进制文件，不显示内容。'],
  'diff.large': ['Its lines are left out, as the change is very large.', '改动过大，不显示此文件的内容。'],
  'diff.moved': ['Edits to the moved file:', '对被移动文件的改动：'],
  'diff.more': ['Show more ({n} file left)|Show more ({n} files left)', '显示更多（还有 {n} 个文件）'],
  'flag.link': ['Symbolic link', '符号链接'],
  'flag.folder': ['Folder', '文件夹'],
  'diff.noLines': ['No line changes.', '没有改动任何行。'],
  'diff.pruned': ['The diff was pruned, by the limits in Settings.', '差异内容已按设置中的保留限制清理。'],
  'versions.differ': [
    'This file differs from what the patch would have left. It was not touched.',
    '此文件与补丁应写入的内容不同，它没有被改动。',
  ],
  'versions.patch': ['The patch’s version', '补丁的版本'],
  'patch.pruned': ['Its backup was pruned, so it can’t be undone', '备份已被清理，无法撤销'],
  'versions.current': ['On disk now', '当前磁盘上的内容'],

  'command.folder': ['Runs in', '运行位置'],
  'command.limit': ['At most {n} s', '最多 {n} 秒'],
  'command.escape': [
    'It asks to leave the sandbox. It could then use the network, and do anything that you can.',
    '它请求离开沙箱。那样它就能联网，并做你能做的一切。',
  ],
  'command.root': ['the project folder', '项目文件夹'],
  'command.terminal': ['Terminal', '终端'],
  'command.sandboxed': ['Sandboxed', '沙箱内'],
  'command.unconfined': ['No sandbox', '无沙箱'],
  'command.reach': [
    'It can do anything that you can, also outside this folder. An undo takes back only its changes to the project’s files, and none in .git or in a folder that git ignores.',
    '它能做你能做的一切，不限于此文件夹。撤销只能恢复它对项目文件的改动，不包括 .git 和被 Git 忽略的文件夹。',
  ],
  'command.hidden': [
    'This holds characters that are normally invisible. They are marked in red.',
    '其中含有通常不可见的字符，已用红色标出。',
  ],
  'command.lines': ['{n} lines', '共 {n} 行'],
  'command.output': ['Output', '输出'],
  'command.exit': ['Exit {code}', '退出码 {code}'],
  'command.kill': ['Kill', '终止'],
  'command.changes': [
    '{n} file changed while it ran|{n} files changed while it ran',
    '运行期间有 {n} 个文件发生变化',
  ],
  'command.noChanges': [
    'No file changed while it ran, ignored folders aside.',
    '除被忽略的文件夹外，运行期间没有文件发生改动。',
  ],
  'command.changesUnknown': ['What it changed is unknown.', '无法得知它改动了哪些文件。'],
  'command.protected': [
    'A protected name appeared while it ran. Look before you run anything in this folder.',
    '运行期间出现了受保护的文件。在此文件夹中运行任何程序之前，请先检查。',
  ],
  'change.created': ['Created', '新建'],
  'change.changed': ['Changed', '修改'],
  'change.deleted': ['Deleted', '删除'],
  'input.to': ['To be typed into the terminal of', '将输入到以下命令的终端'],
} satisfies Messages;
