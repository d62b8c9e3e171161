import type { Messages } from '../catalogue';

/** Carrying on after a restart, at a new address, with another agent, or behind a proxy. */
export default {
  continue: ['Continue', '继续'],
  'continue.title': ['Pick up where you left off', '接着上次继续'],
  'continue.text': [
    'These agents were paired with this folder. Continue opens the tunnel and lets them back in as they were. Until then, none of them can get in.',
    '这些智能体曾与此文件夹配对。点击“继续”会打开隧道，并让它们以原有权限回来。在此之前，它们都进不来。',
  ],
  'continue.since': ['Still connected at {time}', '截至 {time} 仍在连接'],
  'continue.same': ['It needs no new prompt', '无需新的提示词'],
  'continue.moves': ['You will paste it one line', '你只需粘贴一行给它'],
  'continue.connector': [
    'The address will change, so add its connector again',
    '地址会改变，需要重新添加它的连接器',
  ],
  'continue.interrupted': [
    'ArenaBridge ended unexpectedly while this ran.',
    '这项操作还在运行时，ArenaBridge 意外退出了。',
  ],
  'continue.interrupted.open': ['See what it did', '查看它做了什么'],
  'continue.drop': ['Revoke {name}', '吊销 {name}'],
  'continue.afresh': ['Start afresh instead', '改为重新开始'],
  'continue.afresh.text': [
    'If you connect afresh, the earlier agents lose their access for good.',
    '一旦重新开始并连接，之前的智能体将永久失去访问权。',
  ],
  'continue.back': ['Continue with them', '让它们继续'],
  'continue.done': ['Your agents can carry on.', '智能体可以继续工作了。'],
  'connect.failedAt': ['This step failed: {step}.', '这一步失败了：{step}。'],

  moved: ['The address is new.', '地址变了。'],
  'moved.text': [
    'Paste this line to each agent, and it carries on.',
    '把这一行粘贴给每个智能体，它就能继续。',
  ],
  'moved.copied': [
    'This line is on your clipboard. Paste it to each agent, and it carries on.',
    '这一行已复制到剪贴板。把它粘贴给每个智能体，它就能继续。',
  ],
  'moved.copy': ['Copy line', '复制这一行'],
  'moved.connectors': [
    'A connector in ChatGPT or claude.ai can’t follow a new address: add it again. A named tunnel keeps its address.',
    'ChatGPT 或 claude.ai 中的连接器无法跟随新地址，请重新添加。命名隧道的地址不会改变。',
  ],

  'successor.label': ['Takes over from', '接手自'],
  'successor.nobody': ['nobody', '无'],
  'successor.text': [
    'It is told that agent’s last report, to-do list and changed files. That agent’s own access stays as it is.',
    '它会得知那个智能体最近的汇报、待办事项和改过的文件。那个智能体自己的访问权不受影响。',
  ],
  'successor.start': ['Hand over…', '交接…'],

  'section.proxy': ['Proxy', '代理'],
  'tunnel.open': ['Tunnel settings', '隧道设置'],
  'proxy.open': ['Proxy settings', '代理设置'],
  'proxy.text': [
    'The way to Cloudflare, to models and to remote MCP servers, from their next connection on. This computer itself is always reached directly.',
    '用于访问 Cloudflare、模型和远程 MCP 服务器，从下一次建立连接起生效。访问本机时始终直连。',
  ],
  'proxy.system': ['The system’s proxy', '跟随系统'],
  'proxy.system.text': [
    'HTTPS_PROXY and its kin, or else Windows’ proxy settings and script. This is right for Clash’s “System Proxy”.',
    '使用 HTTPS_PROXY 等环境变量，其次是 Windows 的代理设置和脚本。Clash 开启“系统代理”时选这一项即可。',
  ],
  'proxy.manual': ['This proxy', '手动指定'],
  'proxy.manual.text': [
    'An HTTP or SOCKS5 proxy, with a password if it wants one.',
    'HTTP 或 SOCKS5 代理，可以带密码。',
  ],
  'proxy.none': ['No proxy', '不使用代理'],
  'proxy.none.text': ['Connect directly, whatever the system says.', '无论系统如何设置，一律直连。'],
  'proxy.url': ['Proxy address', '代理地址'],
  'proxy.url.help': ['For SOCKS5, begin with socks5://', 'SOCKS5 代理请以 socks5:// 开头'],
  'proxy.user': ['User name', '用户名'],
  'proxy.user.help': ['Leave it empty if the proxy has no password.', '代理没有密码时请留空。'],
  'proxy.secret': ['Password', '密码'],
  'proxy.secret.help': ['It is kept in the system’s keyring.', '密码保存在系统密钥环中。'],
  'proxy.secret.kept': ['One is in the system’s keyring.', '系统密钥环中已保存密码。'],
  'proxy.secret.remove': ['Remove password', '删除密码'],
  'proxy.secret.environment': [
    'ARENABRIDGE_PROXY_PASSWORD is set, and is used instead.',
    '已设置 ARENABRIDGE_PROXY_PASSWORD，将优先使用它。',
  ],

  'check.shell': ['Shell', 'Shell'],
  'doctor.copy': ['Copy report', '复制报告'],
} satisfies Messages;
