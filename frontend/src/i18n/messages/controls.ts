import type { Messages } from '../catalogue';

/** What a control says of its effect, before it has it. */
export default {
  'link.lost': ['Not answering', '没有响应'],
  'folder.already': ['That folder is open already.', '该文件夹已经打开。'],
  'disconnect.ask': ['Disconnect and end the agents’ work?', '断开连接并结束智能体的工作？'],
  'disconnect.cost': [
    '{n} agent loses its access for good, and must pair again. To pause, close the window instead.|{n} agents lose their access for good, and must pair again. To pause, close the window instead.',
    '{n} 个智能体将永久失去访问权，必须重新配对。只想暂停的话，请直接关闭窗口。',
  ],
  'revoke.ask': ['Revoke {name} and end its work?', '吊销 {name} 并结束它的工作？'],
  'revoke.all.ask': ['Revoke all access and end all work?', '吊销全部访问权并结束所有工作？'],
  'settings.localTier.cancels': [
    'Saving this ends what local clients have under way.',
    '保存后，本机客户端进行中的工作将被结束。',
  ],
  'invitation.ready': ['The prompt is ready.', '提示词已就绪。'],
  'covers.protects': ['Protects {n} file here|Protects {n} files here', '保护此文件夹中的 {n} 个文件'],
  'covers.frees': [
    'Exempts {n} protected file here|Exempts {n} protected files here',
    '放行此文件夹中 {n} 个受保护的文件',
  ],
  'covers.none': ['Protects no file here', '此文件夹中没有匹配的文件'],
  'covers.freesNone': [
    'Exempts no protected file here, but may lift masks',
    '此文件夹中没有受保护的文件与它匹配；匹配的普通文件将不加掩码',
  ],
  'covers.atLeast': ['{n} file so far|{n} files so far', '至少 {n} 个文件'],

  // The reasons that the bridge records with an event.
  'reason.revoked': ['revoked', '已吊销'],
  'reason.expired': ['expired', '已过期'],
  'reason.stopped': ['stopped', '已全部停止'],
  'reason.disconnected': ['disconnected', '已断开连接'],
  'reason.the tunnel failed': ['the tunnel failed', '隧道出现故障'],
  'reason.the workspace was closed': ['the folder was closed', '文件夹已关闭'],
  "reason.the local clients' access was changed": [
    'the local clients’ access was changed',
    '本机客户端的权限已更改',
  ],
  'reason.the operator connected without it': ['you connected without it', '你在连接时没有保留它'],
  'reason.its pairing was cancelled': ['its pairing was cancelled', '它的配对已取消'],
  'reason.its task was cancelled': ['its task was cancelled', '它的任务已取消'],
  'reason.its task could not start': ['its task could not start', '它的任务未能开始'],
  'reason.its task ended': ['its task ended', '它的任务已结束'],
  'reason.its lines are the same': ['its lines are the same', '改动的内容没有变化'],
  'reason.remembered for this grant': ['remembered for this grant', '已为此授权记住'],
  'reason.settled after a crash': ['settled after a crash', '崩溃后已核定'],
} satisfies Messages;
