import type { Messages } from '../catalogue';

export default {
  'remembered.span': ['How long this approval stands', '这次批准的有效范围'],
  'remembered.once': ['Just this once', '仅此一次'],
  'remembered.grant': ['Allow for this grant', '在此授权内允许'],
  'remembered.grant.help': [
    'This agent can run exactly this command again, in this folder, without asking. It asks again while unattended mode is on.',
    '此智能体可在此文件夹中再次运行这条一字不差的命令，无需询问。无人值守模式开启期间仍会询问。',
  ],
  'remembered.project': ['Always allow in this project', '在此项目中始终允许'],
  'remembered.project.help': [
    'Every agent that may run commands here, later ones too, can run exactly this one without asking, whatever its files say by then. Settings → Commands can forget it.',
    '所有可在此运行命令的智能体（包括以后配对的）都能直接运行这条一字不差的命令，即使相关文件届时已改变。可在“设置 → 命令”中取消。',
  ],
  'remembered.title': ['Commands that run without asking', '无需询问即可运行的命令'],
  'remembered.none': [
    'None in this folder. As you approve a command, you can allow it for good.',
    '此文件夹中还没有。批准命令时，可以选择始终允许它。',
  ],
  'remembered.paused': [
    'These ask again while unattended mode is on, as an unseen patch could change what they run.',
    '无人值守模式开启期间，这些命令仍会询问，因为未经审阅的补丁可能改变它们运行的内容。',
  ],
  'remembered.everyAgent': ['Always, in this project', '此项目中始终允许'],
  'remembered.only': ['Only {name}', '仅限 {name}'],
  'remembered.forget': ['Forget', '取消允许'],
  'event.command.always_allowed': ['Command always allowed', '命令已设为始终允许'],
  'event.command.forgotten': ['Remembered command forgotten', '已取消允许命令'],
} satisfies Messages;
