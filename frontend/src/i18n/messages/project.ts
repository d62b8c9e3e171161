import type { Messages } from '../catalogue';

export default {
  'kind.commit': ['Commit', 'Git 提交'],
  'commit.you': ['You', '你'],
  'commit.start': ['Commit…', '提交到 Git…'],
  'commit.message': ['Commit message', '提交说明'],
  'commit.message.empty': ['Say what this changes, and why', '说明改了什么，以及为什么'],
  'commit.branch': ['Branch', '分支'],
  'commit.detached': ['none (detached HEAD)', '无（游离的 HEAD）'],
  'commit.author': ['Author', '作者'],
  'commit.signed': ['Signed with your key', '用你的密钥签名'],
  'commit.made': ['Committed as {id}. Nothing was pushed.', '已提交为 {id}，没有推送。'],
  'commit.promise': [
    'Only the changes below are committed. Whatever else you have staged stays staged, and nothing is pushed.',
    '只提交下面的改动。你暂存的其他内容保持暂存，也不会推送。',
  ],
  'commit.noHooks': ['No hooks will run.', '不会运行任何钩子。'],
  'commit.hooks': [
    'These will run with all your rights, outside the sandbox, and may run files that an agent changed:',
    '以下程序将以你的全部权限在沙箱之外运行，并可能运行智能体改过的文件：',
  ],
  'commit.filter': ['Git filter', 'Git 过滤器'],
  'commit.output': ['What the hooks printed', '钩子的输出'],
  'picture.before': ['Before', '修改前'],
  'picture.after': ['After', '修改后'],
  'picture.before.none': ['Before, it was not an image.', '修改前不是图片。'],
  'picture.after.none': ['After, it is not an image.', '修改后不是图片。'],
  'picture.damaged': ['This image is damaged, and can’t be shown.', '图片已损坏，无法显示。'],
} satisfies Messages;
