import type { Messages } from '../catalogue';

/** Connecting, pairing and grants. */
export default {
  'start.title': ['Let an agent work on your project', '让智能体参与你的项目'],
  'start.text': [
    'You set its reach, approve its changes, and can undo them.',
    '权限由你定，改动由你批准，改了还能撤销。',
  ],
  'start.folder': ['Pick a folder', '选择文件夹'],
  'start.tier': ['Choose what the agent may do', '选择智能体可以做什么'],
  'start.connect': ['Get a prompt for your agent', '获取给智能体的提示词'],
  'start.local': ['Using an editor on this computer?', '使用本机的编辑器？'],

  connect: ['Connect', '连接'],
  'connect.more': ['Connect…', '连接…'],
  disconnect: ['Disconnect', '断开'],
  'link.off': ['Not connected', '未连接'],
  'link.stopped': ['Stopped', '已停止'],
  'link.starting': ['Starting', '正在连接'],
  'link.online': ['Online', '在线'],
  'link.reconnecting': ['Reconnecting', '正在重连'],
  'link.failed': ['Failed', '连接失败'],

  'exposure.ask': ['Open “{name}” to a remote agent?', '向远程智能体开放“{name}”？'],
  'exposure.verb': ['I understand, connect', '我已了解，连接'],
  'exposure.read': [
    'An agent that you approve can read this whole folder,',
    '经你批准的智能体可以读取整个文件夹，',
  ],
  'exposure.read.text': [
    'except for secret files such as .env, and the keys and passwords that ArenaBridge recognises. What it reads leaves this computer.',
    '.env 等机密文件，以及 ArenaBridge 能识别的密钥和密码除外。它读到的内容会离开这台电脑。',
  ],
  'exposure.cloudflare': ['Cloudflare can see the traffic.', 'Cloudflare 能看到传输内容。'],
  'exposure.cloudflare.text': [
    'The tunnel runs through its network, where it is decrypted.',
    '隧道经过它的网络，内容会在那里解密。',
  ],
  'exposure.external': ['Your tunnel’s provider may see the traffic.', '你的隧道服务商可能看到传输内容。'],
  'exposure.external.text': ['Most providers decrypt it on the way.', '多数服务商会在中途解密。'],
  'exposure.servers': [
    'It also gets tools from your MCP servers ({names}), which can reach beyond this folder.',
    '它还会获得你的 MCP 服务器（{names}）的工具，这些工具的作用范围不限于此文件夹。',
  ],
  'exposure.arena': ['Private source doesn’t belong in Arena.', '请勿把私有源码交给 Arena。'],
  'exposure.arena.text': [
    'Arena says that Agent Mode’s data feeds a public leaderboard.',
    'Arena 声明 Agent Mode 的数据会用于公开排行榜。',
  ],

  'progress.title': ['Opening the connection', '正在建立连接'],
  'step.requesting': ['Asking Cloudflare for an address', '向 Cloudflare 申请地址'],
  'step.connecting': ['Opening the tunnel', '建立隧道'],
  'step.settling': ['Waiting for the address to spread', '等待地址生效'],
  'step.copying': ['Copying the prompt', '复制提示词'],
  'progress.settling': [
    'An agent that looked it up too early would be told for half an hour that it doesn’t exist.',
    '如果智能体过早查询，半小时内都会被告知该地址不存在。',
  ],

  'invitation.title': ['Now invite your agent', '现在邀请你的智能体'],
  'invitation.text': [
    'Its request to pair will appear here. The code works once, until {time}.',
    '它的配对请求会出现在这里。配对码只能使用一次，{time} 前有效。',
  ],
  'invitation.for': ['Kind of agent', '智能体类型'],
  'invitation.shell': ['Arena, or any agent with a shell', 'Arena 或其他能用 shell 的智能体'],
  'invitation.connector': ['ChatGPT or claude.ai', 'ChatGPT 或 claude.ai'],
  'invitation.copied': ['The prompt is on your clipboard.', '提示词已复制到剪贴板。'],
  'invitation.paste': ['Paste it into the agent’s chat.', '请把它粘贴到智能体的对话中。'],
  'invitation.copy': ['Copy prompt', '复制提示词'],
  'invitation.prompt': ['The prompt', '提示词'],
  'invitation.listen': ['Aim your tunnel at', '请把你的隧道指向'],
  'connector.text': [
    'Add a custom connector with this URL. When its sign-in page opens, enter the code.',
    '用此网址添加自定义连接器。登录页面打开后，输入配对码。',
  ],
  'connector.url': ['Connector URL', '连接器网址'],
  'connector.code': ['Pairing code', '配对码'],
  'connector.named': [
    'This address changes at each launch. A named tunnel keeps its address, which spares adding the connector again.',
    '此地址每次启动都会变。命名隧道的地址固定，不必反复添加连接器。',
  ],
  'connector.setUp': ['Set one up', '去设置'],

  newPrompt: ['A new prompt is needed.', '需要新的提示词。'],
  'newPrompt.text': [
    'The tunnel came back at another address, which your agent doesn’t know.',
    '隧道恢复后换了地址，而你的智能体并不知道。',
  ],
  'newPrompt.make': ['New prompt…', '生成新提示词…'],
  'pair.more': ['Issue another code…', '再签发一个配对码…'],
  'pair.ask': ['Invite another agent to “{name}”', '邀请另一个智能体访问“{name}”'],
  'pair.verb': ['Issue code', '签发配对码'],
  'pair.lasts': ['Access lasts', '访问权有效期'],
  'pair.untilEnd': ['until I revoke it or disconnect', '直到我吊销或断开'],

  'grants.title': ['Who has access', '谁有访问权'],
  'grants.local': ['Local clients', '本机客户端'],
  'grants.configure': ['Set up', '设置'],
  'grants.used': ['Last used {time}', '最近使用 {time}'],
  'grants.unused': ['Not used yet', '尚未使用'],
  'grants.expires': ['expires {time}', '{time} 到期'],
  'grants.lasting': ['no expiry', '不会到期'],
  'grants.none': [
    'No remote agent is paired. Give one a code to let it in.',
    '还没有远程智能体配对。给它一个配对码即可接入。',
  ],
  'grants.activity': ['Activity', '活动'],
  'grants.noFolder': ['Nobody has access', '没有任何人有访问权'],
  'grants.noFolder.next': [
    'Pick a folder in Pending, then connect an agent.',
    '请在“待处理”中选择文件夹，然后连接智能体。',
  ],
  'codes.title': ['Open codes', '未使用的配对码'],
  'codes.one': ['Pairing code', '配对码'],
  'codes.none': [
    'No code is open. A code works once, for 30 minutes.',
    '没有未使用的配对码。配对码只能使用一次，30 分钟内有效。',
  ],
  revoke: ['Revoke', '吊销'],
  'revoke.all': ['Revoke all', '全部吊销'],
} satisfies Messages;
