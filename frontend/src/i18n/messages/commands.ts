import type { Messages } from '../catalogue';

export default {
  'sandbox.serving': [
    'This agent has a server running in its sandbox.',
    '此智能体在沙箱中运行着一个服务器。',
  ],
  'sandbox.outside': [
    'In your browser its page runs outside the sandbox, where it can reach the network and your other local servers.',
    '在你的浏览器中打开后，页面将在沙箱之外运行，可以访问网络和你本机的其他服务器。',
  ],
  'sandbox.open': ['Open port {port} in my browser', '在浏览器中打开端口 {port}'],
  'command.whileItRan': ['Changed while it ran', '运行期间的改动'],
  'command.whileItRan.help': [
    'If you saved a file in that time, it is here too.',
    '如果你在此期间保存过文件，也会列在这里。',
  ],
  'command.notUndone': ['{n} change can’t be undone|{n} changes can’t be undone', '{n} 处改动无法撤销'],
  'command.notUndone.help': [
    'No copy is kept of ignored folders, of .git, or of files over 64 MiB.',
    '被忽略的文件夹、.git 以及超过 64 MiB 的文件不会保留副本。',
  ],
  'event.sandbox.browsed': ['Sandboxed server opened', '已打开沙箱中的服务器'],
} satisfies Messages;
