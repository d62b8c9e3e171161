import type { Messages } from '../catalogue';

/** Settings. */
export default {
  'section.general': ['General', '通用'],
  'section.clients': ['Local clients', '本机客户端'],
  'section.tunnel': ['Tunnel', '隧道'],
  'section.protected': ['Protected files', '受保护的文件'],
  'section.commands': ['Commands', '命令'],
  'section.retention': ['Retention', '数据保留'],
  'section.doctor': ['Doctor', '诊断'],
  'settings.discard': ['Discard', '放弃更改'],
  'settings.mendFirst': [
    'Nothing can be changed here until the settings file is mended.',
    '设置文件修复之前，无法在这里更改任何设置。',
  ],
  'settings.reread': ['Read it again', '重新读取'],
  'settings.unsaved': ['Not saved yet', '尚未保存'],
  'settings.example': ['For example: {example}', '例如：{example}'],
  'settings.keptIn': ['Kept in {path}', '保存在 {path}'],

  'settings.language': ['Language', '语言'],
  'settings.theme': ['Theme', '主题'],
  'settings.system': ['System', '跟随系统'],
  'settings.light': ['Light', '浅色'],
  'settings.dark': ['Dark', '深色'],
  'settings.notify': ['Notifications', '通知'],
  'settings.notify.help': [
    'The browser can tell you of waiting work while this tab is in the background.',
    '当此标签页在后台时，浏览器可以通知你有待处理的请求。',
  ],
  'settings.notify.allow': ['Allow notifications', '允许通知'],
  'settings.commandLine': ['Approvals from outside the window', '在窗口之外批准'],
  'settings.commandLine.help': [
    'While a window is open, only it can approve requests or widen an agent’s reach.',
    '窗口打开期间，只有窗口可以批准请求或扩大智能体的权限。',
  ],
  'settings.commandLine.allow': [
    'Let the command line and the console do so too',
    '也允许命令行和控制台这样做',
  ],
  'settings.commandLine.ask': ['Let the command line approve?', '允许命令行批准请求？'],
  'settings.commandLine.risk': [
    'Any program that runs as you can use the command line, an agent in your editor included. It could then approve its own patches.',
    '任何以你的身份运行的程序都能使用命令行，包括编辑器里的智能体。这样它就可以批准自己的补丁。',
  ],

  'settings.clients': [
    'An editor on this computer needs no tunnel. Give it the configuration below; its requests appear in Pending like any other.',
    '本机的编辑器不需要隧道。把下面的配置交给它即可，它的请求同样会出现在“待处理”中。',
  ],
  'settings.clients.noFolder': [
    'Pick a folder first: each folder has a configuration of its own.',
    '请先选择文件夹：每个文件夹都有自己的配置。',
  ],
  'settings.client': ['Client', '客户端'],
  'settings.client.space': [
    'TRAE can’t start a program whose path has a space in it, as this one’s does, so this configuration uses HTTP.',
    'TRAE 无法启动路径中含有空格的程序，而此程序的路径含有空格，因此这份配置使用 HTTP。',
  ],
  'settings.transport': ['Transport', '传输方式'],
  'transport.stdio': [
    'Holds no token, and still works if the port changes.',
    '不含令牌，端口变化后仍然可用。',
  ],
  'transport.http': [
    'Holds this folder’s token: keep it out of version control.',
    '包含此文件夹的令牌，请勿提交到版本库。',
  ],
  'settings.client.copy': ['Copy configuration', '复制配置'],
  'settings.localTier': ['What local clients may do', '本机客户端可以做什么'],

  'settings.via': ['How agents reach this computer', '智能体如何连到这台电脑'],
  'via.quick': ['Quick tunnel', '快速隧道'],
  'via.named': ['Named Cloudflare tunnel', 'Cloudflare 命名隧道'],
  'via.external': ['Your own tunnel', '自备隧道'],
  'via.quick.text': ['Needs no account. Its address is new each time.', '无需账号，每次的地址都不同。'],
  'via.named.text': [
    'An address that lasts, so connectors keep working. Needs a Cloudflare account and a domain.',
    '地址固定，连接器可以一直使用。需要 Cloudflare 账号和域名。',
  ],
  'via.external.text': [
    'ArenaBridge starts no tunnel. You aim ngrok, frp or Tailscale at it.',
    'ArenaBridge 不启动隧道，由你把 ngrok、frp 或 Tailscale 指向它。',
  ],
  'settings.via.later': ['A change takes effect the next time that you connect.', '更改将在下次连接时生效。'],
  'settings.publicURL': ['Public address', '公网地址'],
  'settings.publicURL.help': ['Where agents will reach the tunnel.', '智能体访问隧道所用的地址。'],
  'settings.token': ['Tunnel token', '隧道令牌'],
  'settings.token.help': [
    'From Cloudflare’s dashboard. It goes into the system’s keyring, never into a file.',
    '可在 Cloudflare 控制台获取。它保存在系统密钥环中，不会写入文件。',
  ],
  'settings.token.saved': ['Saved. Paste another to replace it', '已保存，粘贴新令牌即可替换'],
  'settings.token.environment': [
    'The token comes from ARENABRIDGE_TUNNEL_TOKEN.',
    '令牌来自环境变量 ARENABRIDGE_TUNNEL_TOKEN。',
  ],
  'settings.token.store': ['Store token', '保存令牌'],
  'settings.token.remove': ['Remove', '移除'],

  'settings.protected': [
    'One pattern a line. They hold in every folder that you open, and add to the built-in names, such as .git, .env and *.pem.',
    '每行一个模式，对你打开的每个文件夹都有效。它们是对 .git、.env、*.pem 等内置名单的补充。',
  ],
  'settings.secret': ['Secret', '机密'],
  'settings.secret.help': [
    'Agents can never read, search or write these.',
    '智能体永远不能读取、搜索或写入这些文件。',
  ],
  'settings.sensitive': ['Sensitive', '敏感'],
  'settings.sensitive.help': [
    'A patch to these always waits for you, even in unattended mode.',
    '对这些文件的补丁总是需要你批准，无人值守时也不例外。',
  ],
  'settings.exempt': ['Exempt', '例外'],
  'settings.exempt.help': [
    'Files that agents may use although they look protected, and in which no secret is hidden.',
    '看起来像受保护文件、但允许智能体使用的文件；其中的密钥也不会被隐藏。',
  ],

  'settings.sandboxWorks': ['The sandbox works on this computer.', '沙箱在这台电脑上可用。'],
  'settings.shell': ['Shell', 'Shell 程序'],
  'settings.shell.help': [
    'The program that runs commands. Leave it empty for the system’s.',
    '用来运行命令的程序。留空则使用系统默认。',
  ],
  'settings.readOnly': ['More folders for the sandbox', '沙箱可读的其他文件夹'],
  'settings.readOnly.help': [
    'One full path a line. Sandboxed commands can read these, but not write them.',
    '每行一个完整路径。沙箱内的命令可以读取它们，但不能写入。',
  ],

  'settings.retention': [
    'One budget covers the whole state folder, apart from the last day’s backups and the ledger’s events. Past it, whatever takes the most room loses its oldest part. Backups, diffs and output also go once they are older than the days below.',
    '除最近一天的备份和账本中的事件外，整个状态文件夹共用一个限额。超出后，先清理占用最多的一类中最旧的部分。备份、差异和输出超过下面的天数后也会被清理。',
  ],
  'settings.days': ['Days to keep', '保留天数'],
  'settings.megabytes': ['Megabytes to keep', '保留容量（MB）'],

  'doctor.text': [
    'Checks the state folder, ports, tunnel, sandbox and keyring, and says how to mend what fails. The report holds no secret.',
    '检查状态文件夹、端口、隧道、沙箱和密钥环，并给出修复办法。报告中不含任何机密。',
  ],
  'doctor.run': ['Run checks', '开始检查'],
  'doctor.save': ['Save report', '保存报告'],
  'verdict.ok': ['OK', '正常'],
  'verdict.warning': ['Warning', '警告'],
  'verdict.failed': ['Failed', '失败'],
  'verdict.skipped': ['Skipped', '已跳过'],
  'check.settings': ['Settings file', '设置文件'],
  'check.state': ['State folder', '状态文件夹'],
  'check.ledger': ['Ledger', '账本'],
  'check.ports': ['Ports', '端口'],
  'check.tunnel': ['Tunnel', '隧道'],
  'check.sandbox': ['Sandbox', '沙箱'],
  'check.keyring': ['Keyring', '密钥环'],
} satisfies Messages;
