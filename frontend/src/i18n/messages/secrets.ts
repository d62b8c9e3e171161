import type { Messages } from '../catalogue';

export default {
  'secrets.hidden': ['{n} secret hidden|{n} secrets hidden', '已隐藏 {n} 个密钥'],
  'secrets.inFile': [
    'Agents see a mask in place of the {n} secret marked in this file.|Agents see masks in place of the {n} secrets marked in this file.',
    '此文件中标出的 {n} 个密钥，智能体只能看到掩码。',
  ],
  'secrets.list': ['Secrets hidden from agents', '对智能体隐藏的密钥'],
  'secrets.line': ['Line {n}', '第 {n} 行'],
  'secrets.more': ['and {n} more', '还有 {n} 个'],
  'secrets.falseAlarm': ['Not a secret', '不是密钥'],
  'secrets.falseAlarm.on': ['Not a secret: line {n}', '不是密钥：第 {n} 行'],
  'secrets.falseAlarm.done': [
    'Agents now see that value, wherever it is. To take this back, delete {id} in Settings → Protected files.',
    '智能体现在可以在任何地方看到该值。想收回，请在“设置 → 受保护的文件”中删除 {id}。',
  ],
  'secrets.exempt': ['Show agents this whole file', '让智能体看到整个文件'],
  'secrets.exempted': [
    'This file is exempt: agents see all of it, secrets included.',
    '此文件已列为例外：智能体能看到全部内容，包括其中的密钥。',
  ],
  'secrets.exemptions': ['Change in Settings', '在设置中更改'],
  'survey.running': [
    'Looking for secrets in this folder… You needn’t wait.',
    '正在此文件夹中查找密钥……无需等待。',
  ],
  'survey.none': ['No secrets were found in this folder.', '此文件夹中没有发现密钥。'],
  'survey.found': [
    '{n} file holds secrets, which reads and searches won’t show|{n} files hold secrets, which reads and searches won’t show',
    '{n} 个文件含有密钥，读取和搜索不会显示这些密钥',
  ],
  'survey.unconfined': [
    'A command outside the sandbox can still read them. Only keys and passwords are masked in its output.',
    '沙箱之外的命令仍能读取这些文件。它的输出里只有密钥和密码会被遮住。',
  ],
  'survey.partial': [
    'The folder is too large to list them all. The rest are hidden too, as they are read.',
    '文件夹太大，无法全部列出。其余的密钥在被读取时同样会被隐藏。',
  ],
  'survey.whole': ['Protected whole', '整体受保护'],
  'settings.not_secret': ['False alarms', '误报'],
  'settings.not_secret.help': [
    'Values that you marked “Not a secret”, by the number in their mask, the latest last. Delete a line to hide its value again.',
    '你标为“不是密钥”的值，以其掩码中的数字表示，最新的在最后。删除一行即可重新隐藏对应的值。',
  ],
  'event.secrets.hidden': ['Secrets hidden', '已隐藏密钥'],
} satisfies Messages;
