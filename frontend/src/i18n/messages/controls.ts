import type { Messages } from '../catalogue';

/** What a control says of its effect, before it has it. */
export default {
  'link.lost': ['Not answering', '没有响应'],
  'folder.already': ['That folder is open already.', '该文件夹已经打开。'],
  'disconnect.ask': ['Disconnect and end the agents’ work?', '断开连接并结束智能体的工作？'],
  'live.remote': ['Every remote agent loses its access.', '所有远程智能体都会失去访问权。'],
  'settings.localTier.cancels': [
    'Saving this ends what local clients have under way.',
    '保存后，本机客户端进行中的工作将被结束。',
  ],
  'invitation.ready': ['The prompt is ready.', '提示词已就绪。'],
  'covers.protects': ['Protects {n} file here|Protects {n} files here', '在此保护 {n} 个文件'],
  'covers.frees': ['Exempts {n} file here|Exempts {n} files here', '在此豁免 {n} 个文件'],
  'covers.none': ['Protects no file here', '在此未保护任何文件'],
  'covers.freesNone': ['Exempts no file here', '在此未豁免任何文件'],
  'covers.atLeast': ['{n} file so far|{n} files so far', '至少 {n} 个文件'],
} satisfies Messages;
