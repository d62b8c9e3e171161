import type { Messages } from '../catalogue';

export default {
  'tab.skills': ['Skills', '技能'],
  'skills.count': ['{n} skill|{n} skills', '{n} 个技能'],
  'skills.about': [
    'Every agent can read these, in any folder. A skill grants nothing, and its scripts are only files.',
    '所有智能体在任何文件夹中都能读取这些技能。技能不授予任何权限，其中的脚本也只是文件。',
  ],
  'skills.none': ['No skills yet', '还没有技能'],
  'skills.none.next': [
    'A skill is a folder of instructions that agents can read. Install one, or mount another tool’s folder of them.',
    '技能是一个装有说明的文件夹，供智能体阅读。可以安装一个，或挂载其他工具的技能文件夹。',
  ],
  'skills.noneLoaded': [
    'No skill has loaded. Install one, or put its folder in a mounted one.',
    '没有加载到任何技能。请安装一个，或把它的文件夹放进已挂载的文件夹。',
  ],
  'skills.filter': ['Filter by name or description', '按名称或描述筛选'],
  'skills.noMatch': ['No skill matches. Try fewer words.', '没有匹配的技能，请减少关键词。'],
  'skills.rescan': ['Read the folders again', '重新读取文件夹'],
  'skills.read': ['Preview', '预览'],
  'skills.back': ['All skills', '全部技能'],
  'skills.folder': ['Location', '位置'],
  'skills.file': ['File to show', '要显示的文件'],
  'skills.body': ['Instructions (the body of SKILL.md)', '说明（SKILL.md 的正文）'],
  'skills.empty': ['It is empty.', '内容为空。'],
  'skills.allowedTools': [
    'allowed-tools is information only. It allows nothing here.',
    'allowed-tools 仅供参考，在这里不会放行任何操作。',
  ],
  'skills.withheld': [
    '{n} link, special file or secret file is kept from agents.|{n} links, special files or secret files are kept from agents.',
    '有 {n} 个链接、特殊文件或机密文件不会提供给智能体。',
  ],
  'skills.truncated': [
    'It has more files than are listed. Agents can read only those listed.',
    '文件过多，未全部列出。智能体只能读取已列出的文件。',
  ],
  'skills.skipped': ['Skipped', '已跳过'],
  'skills.remove': [
    'Its installed copy is deleted. What you installed it from is left alone.',
    '将删除已安装的副本，安装来源不受影响。',
  ],
  'skills.install': ['Install…', '安装…'],
  'skills.install.title': ['Install a skill', '安装技能'],
  'skills.install.verb': ['Install', '安装'],
  'skills.source': ['Folder or zip', '文件夹或 zip'],
  'skills.source.help': [
    'Its full path on the computer that runs ArenaBridge. You see what it holds before anything is copied.',
    '完整路径（以运行 ArenaBridge 的电脑为准）。复制之前会先显示其内容。',
  ],
  'skills.choose': ['It holds {n} skills. Choose one to see it.', '其中有 {n} 个技能，请选择一个查看。'],
  'skills.installed': ['Installed.', '已安装。'],
  'skills.browse.zip': ['Zip…', '选择 zip…'],
  'skills.pick.folder': ['Choose a skill’s folder', '选择技能文件夹'],
  'skills.pick.zip': ['Choose a zipped skill', '选择技能压缩包'],
  'skills.mount': ['Mount a folder…', '挂载文件夹…'],
  'skills.mount.title': ['Mount a folder of skills', '挂载技能文件夹'],
  'skills.mount.verb': ['Mount', '挂载'],
  'skills.mount.path': ['Full path', '完整路径'],
  'skills.mount.help': [
    'Every agent can read each skill in it, and any that is put there later. ArenaBridge only reads the folder.',
    '所有智能体都能读取其中的每个技能，包括以后放入的。ArenaBridge 对此文件夹只读不写。',
  ],
  'skills.fromMount': ['Mounted', '已挂载'],
  'skills.mounts': ['Mounted folders', '已挂载的文件夹'],
  'skills.unmount': ['Unmount', '取消挂载'],

  'tool.list_skills': ['Listed skills', '列出技能'],
  'tool.read_skill': ['Read a skill', '读取技能'],
  'event.skill.installed': ['Skill installed', '技能已安装'],
  'event.skill.removed': ['Skill removed', '技能已移除'],
} satisfies Messages;
