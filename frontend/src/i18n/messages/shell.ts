import type { Messages } from '../catalogue';

/** The frame of the window, and words that are used everywhere. */
export default {
  allow: ['Allow', '允许'],
  cancel: ['Cancel', '取消'],
  close: ['Close', '关闭'],
  dismiss: ['Dismiss', '忽略'],
  open: ['Open', '打开'],
  save: ['Save', '保存'],
  saved: ['Saved.', '已保存。'],
  copy: ['Copy', '复制'],
  copied: ['Copied', '已复制'],
  'copy.failed': [
    'The clipboard didn’t take the text. Select it below and copy it yourself.',
    '剪贴板没有收到这段文字。请在下方选中后自行复制。',
  ],
  'copy.byHand': ['Text to copy', '待复制的文字'],
  claim: ['The agent’s own words, not checked', '智能体的自述，未经核实'],
  bytes: ['{n} byte|{n} bytes', '{n} 字节'],
  files: ['{n} file|{n} files', '{n} 个文件'],
  hours: ['{n} hour|{n} hours', '{n} 小时'],
  minutes: ['{n} minute|{n} minutes', '{n} 分钟'],

  'ui.unexpected': ['Something went wrong in this page: {cause}.', '页面出错了：{cause}。'],
  'ui.unexpected.hint': [
    'Try again. If it keeps happening, restart ArenaBridge.',
    '请重试。如果反复出现，请重启 ArenaBridge。',
  ],
  'ui.unreachable': ['ArenaBridge is not answering.', 'ArenaBridge 没有响应。'],
  'ui.unreachable.hint': [
    'Check that it is still running. This page reconnects by itself.',
    '请确认它仍在运行。本页面会自动重连。',
  ],
  'ui.signedOut': ['This page is not signed in.', '此页面尚未登录。'],
  'ui.signedOut.hint': [
    'A console link works once. Run `arenabridge console` for a new one.',
    '控制台链接只能使用一次。请运行 `arenabridge console` 获取新链接。',
  ],

  tabs: ['Views', '视图'],
  'tab.pending': ['Pending', '待处理'],
  'tab.activity': ['Activity', '活动'],
  'tab.files': ['Files', '文件'],
  'tab.grants': ['Grants', '授权'],
  'tab.events': ['Raw events', '原始事件'],
  'tab.settings': ['Settings', '设置'],
  workspace: ['Project folder', '项目文件夹'],
  inspector: ['Inspector', '详情'],
  'resize.left': ['Width of the folder pane', '文件夹面板的宽度'],
  'resize.right': ['Width of the inspector', '详情面板的宽度'],
  notification: [
    '{n} request waits for your decision.|{n} requests wait for your decision.',
    '有 {n} 个请求等你决定。',
  ],

  'folder.none': ['No folder', '未打开文件夹'],
  'folder.pick': ['Choose a folder…', '选择文件夹…'],
  'folder.change': ['Change…', '更换…'],
  'folder.sample': ['Try the sample project', '试用示例项目'],
  'folder.recent': ['Recent', '最近打开'],
  'folder.dialog': ['Choose a project folder', '选择项目文件夹'],
  'folder.path': [
    'Its full path, on the computer that runs ArenaBridge',
    '完整路径（以运行 ArenaBridge 的电脑为准）',
  ],
  'folder.switch': ['Switch folder', '切换文件夹'],
  'folder.switch.ask': ['Switch folders and end the work here?', '切换文件夹并结束这里的工作？'],
  'closing.ask': ['Close ArenaBridge and end the work here?', '关闭 ArenaBridge 并结束当前工作？'],
  'closing.verb': ['Close and stop', '停止并关闭'],
  'live.connection': [
    'The connection closes. Paired agents are shut out until you open this folder again and press Continue.',
    '连接将关闭。在你重新打开此文件夹并点击“继续”之前，已配对的智能体都无法访问。',
  ],
  'live.waiting': [
    '{n} waiting request is cancelled.|{n} waiting requests are cancelled.',
    '{n} 个等待中的请求将被取消。',
  ],
  'live.running': [
    '{n} running command is killed.|{n} running commands are killed.',
    '{n} 条运行中的命令将被终止。',
  ],
  'live.driven': [
    '{n} task that a model works on is interrupted.|{n} tasks that models work on are interrupted.',
    '模型正在处理的 {n} 个任务将被中断。',
  ],
  'live.taken': [
    '{n} task that an agent has taken is interrupted.|{n} tasks that agents have taken are interrupted.',
    '智能体已领取的 {n} 个任务将被中断。',
  ],
  'live.relaying': [
    '{n} answer that a model is giving through the gateway is cut off.|{n} answers that models are giving through the gateway are cut off.',
    '模型正通过网关给出的 {n} 个回答将被截断。',
  ],
  'live.kept': ['The history is kept, and changes can still be undone.', '历史记录会保留，改动仍可撤销。'],

  'reach.local': ['Local clients: {tier}', '本机客户端：{tier}'],
  unwatched: [
    'Changes on disk are not being followed, so the files shown may be out of date.',
    '目前无法跟踪磁盘上的改动，显示的文件可能不是最新的。',
  ],
  watchOnly: [
    'A window is open, so this console can look and take away, but not approve. That can be changed in the window’s Settings.',
    '窗口已打开，因此控制台只能查看和收回权限，不能批准。可在窗口的设置中更改。',
  ],
  stop: ['Stop everything', '全部停止'],
  stopped: ['Everything is stopped.', '已全部停止。'],
  'stopped.text': [
    'No agent, remote or local, can do anything until you resume.',
    '在你恢复之前，任何远程或本机的智能体都无法操作。',
  ],
  resume: ['Resume', '恢复'],

  'unattended.on': ['Unattended on', '无人值守：开'],
  'unattended.off': ['Unattended off', '无人值守：关'],
  'unattended.ask': ['Apply patches without asking you?', '不经你批准就写入补丁？'],
  'unattended.risk': [
    'The agent’s patches are written at once, those already waiting too. Nobody looks at them first.',
    '智能体的补丁会立即写入，包括已在等待的补丁。没有人会事先审阅。',
  ],
  'unattended.limits': [
    'Commands and sensitive files still wait for you, and every patch can be undone. The mode ends when you disconnect, switch folders or close the window.',
    '命令和敏感文件仍需你批准，每个补丁都可以撤销。断开连接、切换文件夹或关闭窗口时，此模式即结束。',
  ],
  'unattended.for': ['Whose patches', '适用对象'],
  'unattended.everyone': ['Everyone who has access now', '当前所有已授权者'],
  'unattended.limit': ['For how long', '持续时间'],
  'unattended.untilOff': ['Until I turn it off', '直到我关闭'],
  'unattended.turnOn': ['Turn on', '开启'],
  'unattended.turnOff': ['Turn off', '关闭'],
  'unattended.banner': [
    'Patches from {names} are written without asking.',
    '来自 {names} 的补丁将不经批准直接写入。',
  ],
  'unattended.left': ['Time left:', '剩余时间：'],
  'unattended.noLimit': ['There is no time limit.', '没有时间限制。'],
} satisfies Messages;
