/**
 * Simplified Chinese, written by a model and not reviewed by a native speaker. What each entry is for is
 * said in `en/`, and the compiler holds this file to the same entries and arguments.
 *
 * One term for each thing:
 *   task 任务        brief 任务说明     plan 计划         stage 阶段       step 步骤       round 轮
 *   gate 关卡        check 检查         review 评审       screen 初筛      finding 问题    criterion 标准
 *   approve 批准     accept 验收        reject 驳回       send back 退回   overrule 强制放行
 *   not shown 未证实 stuck 受阻         lesson 经验       action 操作      connection 连接 schedule 定时任务
 *   requester 发起人 approver 审批人    operator 管理员   worker 执行者    answer 回答     budget 预算
 *   thread 消息列 and channel 频道, as in Slack           repository 仓库  pull request PR base 基线
 *
 * Punctuation is full-width, and a space sets off Latin letters and digits.
 */
import type { Amount } from "./en/amounts.js";
import type { Catalog } from "./en/index.js";
import { bold, code, date, type Inline, italic, joined, rich, type Span } from "./rich.js";

/** A name that is not listed, such as a team's own role, stays as it is. */
function names(table: Record<string, string>): (name: string) => string {
  const known = new Map(Object.entries(table));
  return (name) => known.get(name) ?? name;
}

const stageName = names({
  frame: "立项",
  explore: "调研",
  define: "需求",
  design: "设计",
  build: "实施",
  verify: "验证",
  deliver: "交付",
  reflect: "复盘",
});
const roleName = names({
  analyst: "分析",
  architect: "架构设计",
  coder: "开发",
  researcher: "调研",
  tester: "测试",
  writer: "撰稿",
  navigator: "规划",
  reviewer: "评审",
  "code-reviewer": "代码评审",
  "pull-request-reviewer": "PR 评审",
  screener: "初筛",
  sceptic: "风险排查",
  acceptor: "结果核验",
  digester: "摘要",
  quick: "问答",
  "reply-reader": "阅读回复",
});
const severityName = names({ high: "严重", medium: "一般", low: "轻微" });
const unitName = names({ words: "个词", characters: "个字符", lines: "行" });
const checkName = names({
  format: "格式",
  sections: "章节",
  fields: "字段",
  syntax: "语法",
  length: "篇幅",
  occurrences: "出现次数",
  command: "命令",
  tests: "测试",
});
const roundOutcome = names({
  passed: "通过",
  checks: "未通过检查",
  screen: "未通过初筛",
  review: "未通过评审",
  merge: "遇到合并冲突",
});

const list = (items: (string | number)[]): string => items.join("、");
const quoted = (items: string[]): string => items.map((item) => `“${item}”`).join("");
const anyOf = (people: Inline[]): Span[] => joined(people, " 或 ");
const grouped = (count: number): string => count.toLocaleString("zh-CN");
const megabytes = (bytes: number): string => `${Math.ceil((bytes / 2 ** 20) * 100) / 100} MB`;
const version = (number: number): string => (number > 1 ? `（第 ${number} 版）` : "");
const labelled = (label: string, value: Inline): Span[] => rich`${bold(`${label}：`)}${value}`;
const did =
  (what: string) =>
  ({ by }: { by: Inline }): Span[] =>
    rich`${by} ${what}。`;

function range({ min, max }: { min: number; max: number | null }): string {
  if (max === null) return `至少 ${min}`;
  if (min === max) return `正好 ${min}`;
  return min <= 0 ? `最多 ${max}` : `为 ${min}～${max}`;
}

const language: Catalog["language"] = {
  tag: "zh-CN",
  names: /^zh(?![a-z])|chinese|mandarin|中文|汉语|漢語|简体|普通话/i,
  isUsedIn(prose) {
    const count = (pattern: RegExp): number => prose.match(pattern)?.length ?? 0;
    const characters = count(/\p{sc=Han}/gu);
    // Japanese uses these characters too, among its kana.
    if (count(/[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu) * 10 >= characters) return false;
    const otherWords = count(/[^\P{L}\p{sc=Han}]+/gu);
    // A word has about two characters. A message that opens in Chinese may borrow more English terms.
    return /^\P{L}*\p{sc=Han}/u.test(prose) ? characters >= otherWords : characters > 2 * otherWords;
  },
};

const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const tokens = new Intl.NumberFormat("zh-CN", { notation: "compact", maximumSignificantDigits: 3 });

const amounts: Catalog["amounts"] = {
  spend(spend: Amount, inUse: Amount = spend) {
    const { microUsd, unpricedTokens } = spend;
    const parts: string[] = [];
    if (inUse.microUsd > 0)
      parts.push(microUsd > 0 && microUsd < 5000 ? "<$0.01" : dollars.format(microUsd / 1e6));
    if (inUse.unpricedTokens > 0) parts.push(`${tokens.format(unpricedTokens)} token`);
    return parts.join(" 和 ") || "0";
  },
  exact({ microUsd, unpricedTokens }) {
    const cents = microUsd === 0 || microUsd >= 100_000;
    const usd = microUsd > 0 && microUsd < 100 ? "<$0.0001" : `$${(microUsd / 1e6).toFixed(cents ? 2 : 4)}`;
    if (unpricedTokens === 0) return usd;
    const unpriced = `${grouped(unpricedTokens)} 个未计价 token`;
    return microUsd === 0 ? unpriced : `${usd} + ${unpriced}`;
  },
  duration(ms) {
    if (ms < 1000) return `${Math.round(ms)} 毫秒`;
    if (ms < 60_000) return `${(ms / 1000).toFixed(1)} 秒`;
    return ms < 3_600_000 ? `${(ms / 60_000).toFixed(1)} 分钟` : `${(ms / 3_600_000).toFixed(1)} 小时`;
  },
};

const action: Catalog["action"] = {
  target: ({ repository, commit, changed }) =>
    labelled(
      "对象",
      rich`${code(repository)}${commit === null ? "" : rich` 的提交 ${code(commit)}`}，${changed ? "含本任务的改动" : "未作改动"}`,
    ),
  lastFailed: "上次执行失败。",
  lastUnknown: "上次已开始执行，但结果不明。再次批准前，请先确认是否已经生效。",
  pullRequestTitle: "创建 PR",
  pullRequestAsk: "请批准创建 PR，或跳过。",
  pullRequestEffect: "将推送一个 tiller/… 分支，并创建草稿 PR。",
  pullRequestNote: "发起人或本频道的审批人均可批准。",
  title: "执行操作",
  askApprovers: "请批准此操作，或跳过。",
  askRequester: "请找审批人批准此操作，或跳过。",
  described: ({ name, description }) => rich`${bold(name)}${description && `：${description}`}`,
  exactly: "将原样执行以下命令，仅执行一次：",
  note: "只有 tiller.yml 中为此操作指定的审批人才能批准。发起人可以跳过。",
};

const agent: Catalog["agent"] = {
  outsideNotApproved: "模型要用的工具会改动 Tiller 之外的内容，但未获批准，因此这批调用均未执行。",
  repeatedCall: ({ call }) => `模型反复发起同一个失败的调用，已被叫停：${call}`,
};

const awaited: Catalog["awaited"] = {
  answers: () => "回答问题",
  repository: "选择仓库",
  planApproval: ({ stage }) => `批准${stageName(stage)}计划`,
  planEdits: ({ stage }) => `修改${stageName(stage)}计划`,
  fork: "批准运行复刻仓库的代码",
  feedback: "决定如何处理 PR 反馈",
  review: "决定是否发布评审意见",
  risky: "批准高风险步骤",
  call: "批准调用连接",
  fault: "失败后重试",
  budget: "追加预算",
  limit: "确认是否超限继续",
  noPlan: "确认规划结论",
  diagnosis: "处理受阻步骤",
  gate: ({ stage }) => `${stageName(stage)}关卡的决定`,
  result: "验收结果",
  pullRequest: "批准 PR",
  action: "批准操作",
};

const buttons: Catalog["buttons"] = {
  choices: {
    assume: "按假设继续",
    approve: "批准",
    approveAll: "批准所有阶段",
    skip: "跳过",
    retry: "重试",
    continue: "继续",
    acceptBest: "采用最佳版本",
    replan: "重新规划",
    accept: "验收通过",
    acceptAnyway: "仍然验收",
    acceptAndOpen: "验收并创建 PR",
    acceptAndPush: "验收并推送",
    redo: "按完整任务重做",
    cancel: "取消任务",
    reject: "驳回",
    guide: "给出指导并重试",
    overrule: "强制放行",
    requestChanges: "要求修改",
    sendBack: "退回",
    edit: "编辑",
    pick: "选择仓库",
  },
  extendBudget: "追加预算",
  haveItFixed: "安排修复",
  pause: "暂停",
  resume: "恢复",
  handOver: "转交",
  cancelTitle: "要取消此任务吗？",
  cancelEffect: "工作将停止，已有的成果会发到消息列中。",
  cancelEffectWithoutThread: "工作将停止，不再产生费用。",
  cancelConfirm: "确认取消",
  cancelDeny: "保留任务",
};

const checks: Catalog["checks"] = {
  absent: "文件不存在。请严格按此路径写入。",
  empty: "文件是空的。请写入内容。",
  tooLarge: "文件超过此项检查的 5 MB 上限。请拆分文件，或改用命令检查。",
  notText: "这不是文本文件。请以 UTF-8 写入。",
  length: ({ count, unit, ...bounds }) =>
    `现有 ${count} ${unitName(unit)}，要求${range(bounds)} ${unitName(unit)}。`,
  nothingToCount: "此项检查没有指定要统计的文字，需要在计划中给出。",
  occurrences: ({ text, count, ...bounds }) => `“${text}”出现了 ${count} 次，要求${range(bounds)} 次。`,
  missingColumns: ({ missing }) => `请在表头补上这些列：${list(missing)}。`,
  missingFields: ({ missing }) => `请补上这些字段：${list(missing)}。`,
  noFrontMatter: "缺少文件头。请在开头的两行 --- 之间用 YAML 写出各字段。",
  invalid: ({ format, said }) => `${format} 格式有误。${said}`,
  repeatedKey: ({ key }) => `YAML 格式有误：键“${key}”在同一映射中出现了两次。`,
  invalidRow: ({ row, said }) => `CSV 格式有误。第 ${row} 行：${said}。`,
  unevenRow: ({ row, values, columns }) =>
    `第 ${row} 行有 ${values} 个值，而表头有 ${columns} 列。每行的列数须一致，含分隔符的值须加引号。`,
  noParser: ({ extensions }) => `语法检查只支持 ${list(extensions)} 文件。此文件请用编译命令检查。`,
  openFence: ({ opening, fence }) => `以“${opening}”开头的代码块没有闭合。请用 ${fence} 结束。`,
  allFenced: "整篇文档都包在一个代码块里。请去掉外层的代码块标记。",
  missingSections: ({ missing, present }) =>
    `请补上这些 Markdown 标题：${quoted(missing)}。现有标题：${quoted(present) || "无"}。`,
};

const connections: Catalog["connections"] = {
  mayUse: ({ names: used }) => labelled("可使用", list(used)),
  notUsable: ({ name, allowed }) => `用到了本频道未启用的“${name}”。可使用的有：${list(allowed) || "无"}`,
  off: ({ name }) =>
    `本频道未启用连接 ${name}。管理员可在 tiller.yml 的 connections.${name}.channels 中加入本频道。`,
  webOff: "本频道未启用联网。管理员可在 tiller.yml 的 web.channels 中加入本频道。",
  howToReach: "管理员可在 tiller.yml 的 connections 下接入服务，并通过 web.channels 启用联网。",
  title: "改动 Tiller 之外的内容",
  ask: "请批准此次调用，或跳过。",
  asks: ({ step, tool, connection }) =>
    rich`步骤“${step}”请求调用 ${bold(connection)} 的 ${code(tool)}，完整参数如下：`,
  earlier: ({ outcome }) =>
    ({
      succeeded: "本任务之前已执行过相同的调用，批准后会再执行一次。",
      failed: "本任务之前相同的调用失败了，批准后会再试一次。",
      unknown: "之前对此工具的调用可能已经生效。批准可能导致重复执行，请先到对应系统中核实。",
      declined: "本任务之前跳过了相同的调用。",
    })[outcome],
  note: "点“批准”只调用一次；点“跳过”则不调用，步骤继续。如需修改参数，请在消息列中回复。",
  ended: ({ name, outcome }) =>
    ({
      succeeded: `已调用 ${name}。`,
      failed: `调用 ${name} 失败。`,
      unknown: `无法确定调用 ${name} 是否生效。Tiller 不会重试，请到对应系统中核实。`,
      declined: `已跳过调用 ${name}。`,
    })[outcome],
  notification: "对连接的调用已结束。",
  unreachable: ({ name, detail }) => `无法访问连接 ${name}：${detail}`,
  timedOut: ({ name, seconds }) =>
    `连接 ${name} 在 ${seconds} 秒内没有响应（connections.${name}.timeoutSeconds）。`,
  brokeOff: ({ name, detail }) => `连接 ${name} 没有返回结果：${detail}`,
};

const editor: Catalog["editor"] = {
  title: "编辑步骤",
  save: "保存",
  help: "通过各步骤的菜单可以修改、移动或删除步骤，检查项和文件保持不变。保存后，计划会重新发出，等待批准。",
  fields: { title: "标题", action: "工作内容", criteria: "标准（每行一条）" },
  tooLong: ({ field }) => `${field}：内容过长，无法在此编辑，将保持原样。`,
  role: "角色",
  needs: "前置步骤",
  newStep: ({ number }) => `新步骤 ${number}`,
  add: "添加步骤",
  change: "修改",
  up: "上移",
  top: "移到最前",
  down: "下移",
  remove: "删除",
  tooLarge: "此计划的步骤太多，Slack 表单放不下。请在消息列中 @Tiller，说明要改什么。",
  atLimit: ({ steps }) => `一个计划最多 ${steps} 个步骤，请先删除一个。`,
  full: "表单已放不下更多步骤。请先保存，再在新计划上点“编辑”。",
  blank: "此项不能为空。",
  noCriteria: "请至少填写一条标准。",
  cycle: "这些步骤互相等待，都无法开始。",
  noTestCommand: "此角色负责写测试，但计划中没有运行测试的命令。请换一个角色。",
  inStep: ({ number, problem }) => `第 ${number} 步：${problem}`,
  problem: ({ problem }) => `此步骤${problem}。`,
};

const tally: Catalog["evidence"]["passed"] = ({ passed, skipped }) =>
  `${passed} 项通过${skipped > 0 ? `，${skipped} 项跳过` : ""}`;

const evidence: Catalog["evidence"] = {
  tests: "Tiller 运行的测试",
  sensitive: "有改动的脚本、CI 文件或原有测试",
  passed: tally,
  uncounted: "运行成功，但未报告测试数量",
  failingAlready: (run) => `${tally(run)}，${run.failed} 项在改动前就已失败`,
  failingUnreported: "改动前后都失败，且未报告失败项，Tiller 无法判断此次改动是否带来了新的失败。",
  failed: ({ earlier, names: failed, ...run }) =>
    `${tally(run)}${earlier > 0 ? `，${earlier} 项原本就失败` : ""}，${failed.length} 项失败：${failed.join("；")}`,
  finding: ({ severity, problem, location }) =>
    rich`${labelled(severityName(severity), problem)}${italic(location.trim() && `（${location}）`)}`,
  report: {
    title: "测试报告",
    opening: "以下测试由 Tiller 实际运行，所测代码与补丁完全一致。",
    run: ({ number }) => `第 ${number} 项`,
    counts: ({ passed, failed, skipped }) => `${passed} 项通过，${failed} 项失败，${skipped} 项跳过。`,
    passed: "通过。",
    failed: "失败。",
    broken: ({ problem }) => `失败。${problem}`,
    uncounted: "退出码为 0，但未报告测试数量。",
    failingAlready: "失败项与未改动的基线相同。",
    failingUnreported:
      "在未改动的基线上同样失败，且未报告失败项，Tiller 无法判断此次改动是否带来了新的失败。",
    noRuns: "无。",
    authorship: "由 Tiller 的模型编写，已在 Slack 中经人工验收。",
    tests: "Tiller 运行的测试",
    statuses: { met: "已达成", unmet: "未达成", unverified: "无法核实", later: "待后续阶段" },
    severity: ({ severity }) => severityName(severity),
    overruled: ({ what, subject }) =>
      ({
        step: `步骤“${subject}”未通过评审，经人工强制放行`,
        gate: `${stageName(subject)}关卡未通过，经人工强制放行`,
        criteria: `${stageName(subject)}阶段的结果有标准未达成，经人工验收`,
      })[what],
  },
};

const failures: Catalog["failures"] = {
  outOfRounds: "轮次已用完。",
  noProgress: "得分不再提高。",
  sameIssues: "返工一轮后，指出的问题一个也没解决。",
  outOfTurns: "执行者的调用次数已用完。",
  repeatedCall: "执行者反复发起同一个失败的调用。",
  tooManyGaps: "执行者多次缺少所需信息。",
  unscored: ({ failedAt }) => roundOutcome(failedAt),
  step: ({ why, scores, problems }) =>
    `${why}${scores.length > 0 ? `各轮得分：${list(scores)}。` : ""}${problems.length > 0 ? `反复出现的问题：${problems.join(" / ")}` : ""}`,
  job: ({ job, cause }) => `${job} 作业失败：${cause}`,
  stuck: ({ title, diagnosis }) => `“${title}”受阻。${diagnosis}`,
  redGate: ({ stage, problems }) => `${stageName(stage)}关卡未通过：${problems.join(" / ")}`,
  growth: ({ reached }) => `本阶段新增了 ${reached} 个步骤，已达上限。`,
  stageTime: ({ reached }) => `本阶段已工作 ${reached} 分钟，已达上限。`,
  taskTime: ({ reached }) => `任务已工作 ${reached} 分钟，已达上限。`,
};

const noData = "暂无数据";
const rate = ({ part, whole }: { part: number; whole: number }, noun: string): string =>
  whole === 0 ? noData : `${Math.round((100 * part) / whole)}%（${part}/${grouped(whole)} ${noun}）`;

const figures: Catalog["figures"] = {
  labels: {
    success: "任务成功率",
    ended: "已结束的任务",
    firstPass: "一次通过率",
    meanRounds: "平均轮次",
    stuck: "受阻率",
    passByRole: "各角色通过率",
    reused: "复用的步骤",
    defects: "发现的严重缺陷",
    cost: "费用",
    costByRole: "各角色费用",
    costByStage: "各阶段费用",
    time: "用时",
  },
  noData,
  ofTasks: (share) => rate(share, "个任务"),
  ofSteps: (share) => rate(share, "个步骤"),
  ended: (tasks) =>
    `已验收 ${tasks.accepted} 个，直接回答 ${tasks.answered} 个，已取消 ${tasks.cancelled} 个，失败 ${tasks.failed} 个`,
  meanRounds: ({ rounds, steps }) =>
    steps === 0 ? noData : `${(rounds / steps).toFixed(1)}（共 ${grouped(steps)} 个步骤）`,
  passByRole: (roles) =>
    roles.map(([role, share]) => `${roleName(role)} ${rate(share, "轮")}`).join("，") || noData,
  defects: ({ review, tests }) => `评审发现 ${review} 个，测试发现 ${tests} 个`,
  costs: (costs) =>
    costs.map(([name, cost]) => `${stageName(roleName(name))} ${amounts.exact(cost)}`).join("，") || noData,
  time: ({ workingMs, waitingMs }) =>
    `工作 ${amounts.duration(workingMs)}，等待人工处理 ${amounts.duration(waitingMs)}`,
};

const column = (place: { table: string; column: string }): string => `“${place.table}”的“${place.column}”列`;

const files: Catalog["files"] = {
  inEmail: "此文件是邮件的附件。请单独上传到本消息列。",
  notLookedUp: ({ failure }) => `Tiller 查询不到此文件：${failure}。请上传一份副本到本消息列。`,
  deleted: "文件已被删除。",
  hiddenByPlan: "文件时间太久，已因 Slack 套餐限制被隐藏。请重新上传。",
  denied: "Slack 不允许 Tiller 打开此文件。请上传一份副本到本消息列。",
  external: "文件存放在 Slack 之外。请上传一份副本到本消息列。",
  loginAsked: "Slack 没有返回文件，而是要求登录。请确认应用有 files:read 权限，再把文件上传到本消息列。",
  downloadFailed: ({ attempts }) => `从 Slack 下载了 ${attempts} 次，均未成功。请重新上传。`,
  downloadRefused: ({ status }) => `Slack 拒绝提供此文件（HTTP ${status}）。请重新上传。`,
  noAddress: "Slack 没有给出可用的下载地址。请重新上传。",
  tooLarge: ({ bytes, limitBytes }) =>
    `${bytes === null ? "文件比 Slack 标明的大" : `文件有 ${megabytes(bytes)}`}，上限是 ${megabytes(limitBytes)}。请只上传需要的部分。`,
  empty: "文件是空的。",
  unknownType:
    "Tiller 读不了这类文件。支持的有：文本、代码、CSV、JSON、PDF、Word（.docx）、Excel（.xlsx、.xls）、PowerPoint（.pptx），以及 PNG、JPEG、GIF、WebP 图片。",
  saveAsWorkbook: ({ extension }) =>
    `Tiller 读不了 .${extension} 文件。请另存为 Excel 工作簿（.xlsx）后上传。`,
  saveAsPdf: ({ extension }) => `Tiller 读不了 .${extension} 文件。请另存为 PDF 后上传。`,
  unsureEncoding:
    "文件不是 UTF-8 编码，Tiller 也无法确定是哪种编码。请另存为 UTF-8 后重新上传（Excel 中选“CSV UTF-8”，记事本中把“编码”设为 UTF-8）。",
  zeroBytes: "文件含有空字节，可能已损坏，或是未加标记的 UTF-16。请另存为 UTF-8 后重新上传。",
  otherImage: "这不是 PNG、JPEG、GIF 或 WebP 图片。请转成其中一种格式后上传。",
  imageTooHeavy: ({ bytes, limitBytes }) =>
    `图片有 ${megabytes(bytes)}，模型最多支持 ${megabytes(limitBytes)}。请压缩后上传。`,
  imageTooWide: ({ width, height, limit }) =>
    `图片为 ${width}×${height} 像素，模型最多支持单边 ${limit} 像素。请缩小后上传。`,
  noText: "文件中没有文字，可能是扫描件。请做完文字识别（OCR）再上传，或把各页作为图片上传。",
  locked: "文件设有密码。请上传一份不带密码的副本。",
  damaged: ({ format }) => `文件已损坏、被加密，或并非 ${format} 格式。请重新保存后上传。`,
  tooMuchText: ({ limitBytes }) => `文件中的文字超过 ${megabytes(limitBytes)}。请只上传需要的部分。`,
  unpacksTooLarge: ({ bytes, limitBytes }) =>
    `文件解压后有 ${megabytes(bytes)}，上限是 ${megabytes(limitBytes)}。请只上传需要的部分。`,
  tooCostly: ({ seconds, limitBytes }) =>
    `读取此文件耗时超过 ${seconds} 秒，或占用内存超过 ${megabytes(limitBytes)}。请只上传需要的部分。`,
  readerFailed: ({ format, exit }) => `${format} 读取程序未能运行（${exit}）。请直接粘贴文字。`,
  noticesHeading: "关于已读取的文件，请留意：",
  encoding: ({ encoding, firstLine, laterLine }) =>
    `已按 ${encoding} 编码读取，第一行是“${firstLine}”${laterLine === null ? "" : `，后面有一行是“${laterLine}”`}。如有乱码，请另存为 UTF-8 后重新上传。`,
  partsNotRead: ({ pages, pictures, charts, objects, passages }) => {
    const parts = [
      `${pages} 个无文字的页面`,
      `${pictures} 张图片`,
      `${charts} 个图表`,
      `${objects} 个嵌入对象`,
      `${passages} 段字体无法解码的文字`,
    ];
    return `未能读取：${list(parts.filter((part) => !part.startsWith("0 ")))}。其中如有重要内容，请截图上传。`;
  },
  formulasUnsaved: ({ table, cells, cell }) =>
    `“${table}”中有 ${cells} 个公式没有保存计算结果，第一个在 ${cell}。请用 Excel 打开并保存，再重新上传。`,
  ambiguousDate: (cell) =>
    `${column(cell)}中的日期（如第 ${cell.row} 行的 ${cell.value}）分不清日在前还是月在前，已保留原样。请说明是哪一种。`,
  ambiguousNumber: (cell) =>
    `${column(cell)}中的数字（如第 ${cell.row} 行的 ${cell.value}）分不清是千位分隔符还是小数点，已保留原样。请说明是哪一种。`,
  assumedDate: (cell) =>
    `${column(cell)}中，第 ${cell.row} 行的 ${cell.value} 已按日期 ${cell.read} 读取，其余同理。如果不是日期，请告知。`,
  assumedNumber: (cell) =>
    `${column(cell)}中，第 ${cell.row} 行的 ${cell.value} 已按 ${cell.read} 读取，其余同理。如果逗号表示小数点，请告知。`,
  mixedSpellings: (place) => `${column(place)}混用了不同的币种或写法，已保留原样。`,
  unevenTable: ({ row }) =>
    `第 ${row} 行有多余的引号，或列数多于表头，因此文件按文本读取，未作为表格处理。如果要据此计算，请先修正该行。`,
  moreNotices: ({ count }) => `另有 ${count} 条同类提示。`,
};

const gate: Catalog["gate"] = {
  title: ({ stage, red }) => `${stageName(stage)}阶段评审：关卡${red ? "未通过" : "已通过"}`,
  ask: "任务停在此关卡，请决定下一步怎么做。",
  whyRed: "未通过的原因",
  risks: "风险",
  otherRisks: "其他风险",
  caught: ({ serious, minor, bugs }) => {
    const counts = Object.entries({ 严重: serious, 轻微: minor, 测试发现: bugs }).filter(
      ([, count]) => count > 0,
    );
    return labelled("发现的问题", counts.map(([kind, count]) => `${kind} ${count} 个`).join("，") || "无");
  },
  issue: ({ problem, step, fixed }) =>
    rich`${problem}${italic(`（${step}：${fixed ? "已修复" : "可能仍存在"}）`)}`,
  bug: ({ test }) => rich`测试 ${code(test)} 失败，发现了一个缺陷`,
  cost: ({ cost }) => labelled("本阶段费用", cost),
  redNote: "点“安排修复”会重新制定计划；点“强制放行”则按现状继续，并在结果中注明。",
  greenNote: "此处无需操作。在批准下一步之前，都可以退回本阶段。",
};

const rehearsal = "当前为演练，未实际执行。正式运行时，Tiller 会";
const verdicts = { met: "已处理", unmet: "未处理", unverified: "无法核实是否已处理", later: "尚未判定" };

const github: Catalog["github"] = {
  rateLimited: "已触发 GitHub 的频率限制，稍后会自动解除。",
  unreachable: ({ said }) => `无法访问 GitHub（${said}）。请检查网络和 GITHUB_API_URL。`,
  badCredentials: ({ said }) =>
    `Tiller 登录 GitHub 失败（${said}）。请检查 GITHUB_TOKEN，或 GITHUB_APP_ID 和 GITHUB_APP_PRIVATE_KEY。`,
  notPermitted: ({ repository, said, needs }) =>
    `GitHub 拒绝了对 ${repository} 的请求（${said}）${needs && `，该请求需要 ${needs} 权限`}。请运行 tiller doctor，查看令牌或 App 缺少哪些权限。`,
  refused: ({ said }) => `GitHub 拒绝了请求（${said}）。`,
  notInstalled: ({ repository }) => `${repository} 尚未安装 GitHub App。请到 GitHub 上该 App 的设置页安装。`,
  notSignedIn: "请设置 GITHUB_TOKEN，或 GITHUB_APP_ID 和 GITHUB_APP_PRIVATE_KEY，Tiller 才能写入 GitHub。",
  notOnGitHub: ({ repository }) =>
    `要处理 PR，请在 tiller.yml 中把 repositories.${repository}.github 设为 owner/name。`,
  workingOn: ({ repository, commit, branch, pullRequest, foreign }) =>
    rich`基于 ${code(repository)} 的提交 ${code(commit)}${branch === null ? "" : rich`，分支 ${code(branch)}`}${pullRequest === null ? "" : `，PR #${pullRequest}`}${foreign ? "，来自复刻仓库" : ""}`,
  locating: "正在查找起始提交",
  notFound: ({ name, repository }) =>
    `${repository} 中找不到名为“${name}”的分支、提交或 PR。是否还没推送？Tiller 应该从哪里开始？`,
  noPullRequest: ({ name }) => `“${name}”没有处于打开状态的 PR。要评审哪个 PR？`,
  noRepository: "本频道没有可用的仓库，无法处理分支或 PR。管理员可在 tiller.yml 中授权。",
  assumeBase: "从仓库的基线分支开始。",
  nameThePullRequest: "评审需要在 `startFrom` 中写明 PR。如果没人指定，请先询问。",
  reviewElsewhere: "本消息列的任务已有自己的改动。请另开消息列发起评审。",
  oneRepository: ({ others }) =>
    `一个任务只改一个仓库，因此本任务不会改动 ${list(others)}。如有需要，请另开消息列。`,
  forkTitle: "要运行复刻仓库的代码吗？",
  forkAsk: "请先查看改动，确认可信后再批准。",
  forkEffect: ({ repository, commit }) =>
    rich`提交 ${code(commit)} 不在 ${code(repository)} 的任何分支上，可能出自任何人。批准后，将在沙箱中运行它的环境准备命令（带有相应的网络权限）和各项检查。`,
  forkNote: "此次批准仅限这一个提交。Tiller 不会向复刻仓库推送，改动将以补丁形式交付。",
  openEffect: ({ branch, against }) =>
    rich`将推送分支 ${code(branch)}，并向${against === null ? "基线分支" : rich` ${code(against)} `}发起草稿 PR。`,
  pushEffect: ({ branch, pullRequest, replies }) =>
    rich`将向 ${code(branch)} 推送一个提交，并把这些依据补充到 PR #${pullRequest} 的描述中。${replies > 0 ? `同时回复 ${replies} 条评审意见，各附对应标准的依据。` : ""}如果分支已有更新，Tiller 会先合并、检查，再重新请你确认。`,
  repliesEffect: ({ pullRequest, replies }) =>
    `没有文件改动，因此不会推送。将把这些依据补充到 PR #${pullRequest} 的描述中，并回复 ${replies} 条评审意见。`,
  pushTitle: "推送到 PR",
  pushAsk: "请批准推送，或跳过。",
  opened: ({ number }) => `已创建草稿 PR #${number}。`,
  pushed: ({ commit, branch, number, replies }) =>
    `PR #${number} 的分支 ${branch} 已包含提交 ${commit}。${replies > 0 ? `已回复 ${replies} 条意见。` : ""}`,
  movedOn: ({ branch }) => `文件检查完之后，${branch} 或其 PR 又有变动，因此没有推送。`,
  checkingAgain: ({ why }) => `${why}Tiller 会先合并并运行检查，再重新请你确认。`,
  conflicts: ({ paths }) =>
    `本任务的改动与他人推送的内容在 ${list(paths)} 中有冲突，需要在下一个计划中解决。`,
  resolveGoal: "解决与他人推送内容的冲突，保留双方的本意。",
  recheckGoal: "把已验收的成果与他人推送的内容合在一起检查。",
  isBaseBranch: ({ branch }) => `${branch} 是基线分支，Tiller 不会向它推送。`,
  nothingToPush: "本任务没有改动代码或测试，无需创建 PR。",
  pushRefused: ({ branch, said }) =>
    `无法推送 ${branch}（${said}）。请运行 tiller doctor，查看令牌或 App 是否有 contents 和 workflows 的写权限。`,
  pushedButNotDone: ({ branch, cause }) =>
    `${branch} 已推送，但 PR 尚未更新。${cause}再次批准不会重复已完成的操作。`,
  cannotMerge: ({ said }) => `无法与该分支合并（${said}）。合并需要 git 2.38 或更高版本。`,
  wouldRun: ({ command }) => `${rehearsal}执行：${command}`,
  wouldPush: ({ branch, title, opens }) =>
    `${rehearsal}推送 ${branch}${opens ? `，并创建草稿 PR“${title}”` : ""}。`,
  wouldReview: ({ number }) => `${rehearsal}把评审意见发布到 PR #${number}。`,
  stillRed: ({ command }) => `本任务要修复 CI，但 ${command} 仍然失败。`,
  notReproduced: "在 CI 失败的那个提交上，各项检查都能通过，因此无法证实此次改动修复了 CI。",
  ciNotRun: "撰写此结果时，CI 尚未在这些文件上运行，结论仅依据 Tiller 自己运行的检查。",
  noFailedJobs: ({ commit }) =>
    `没有找到 ${commit} 上失败的 CI 作业（使用细粒度令牌时，看不到其他应用的检查）。Tiller 将以仓库的检查和消息列中的描述为准。`,
  merged: ({ number }) => `PR #${number} 已合并。`,
  closed: ({ number }) => `PR #${number} 已关闭，未合并。`,
  followedEnough: ({ number }) => `Tiller 已停止跟进 PR #${number}。如需继续修改，请在这里 @Tiller。`,
  standingBack: ({ number }) =>
    `有人向 PR #${number} 推送了提交，Tiller 不再主动提议修改。如有需要，请在这里 @Tiller，它会从对方的提交接着做。`,
  failsOnBase: ({ number, job }) => `CI 作业“${job}”在 PR #${number} 及其基线分支上都失败，Tiller 不作处理。`,
  news: "本任务的仓库有新动态。",
  feedbackTitle: ({ pullRequest }) => `PR #${pullRequest} 收到的反馈`,
  feedbackAsk: "请批准跟进（每条反馈作为一条标准），或跳过。",
  feedback: {
    comment: ({ number, from, where }) =>
      rich`${bold(`${number}. ${from} 的意见`)}${where && rich`，位于 ${code(where)}`}`,
    failure: ({ number, from }) => labelled(`${number}. CI 失败`, code(from)),
  },
  feedbackCost: ({ estimate, budget }) =>
    rich`${labelled("预估费用", estimate)}。${labelled("批准后的预算", budget)}`,
  feedbackNote: ({ rounds }) =>
    `批准后直接开工，计划不再另行审批。点“后续反馈一并批准”，可在此预算内处理之后的 ${rounds} 轮反馈。每次推送仍需你点击确认。`,
  nothingChanged: "PR 中没有任何文件改动，因此无法证实评审意见已处理。",
  neverPushed: ({ path }) => `${path} 只会发到消息列，不会进入 PR。请交给编写代码的角色。`,
  approveRounds: "后续反馈一并批准",
  approvedRounds: did("已批准本轮及后续几轮反馈"),
  roundTitle: ({ number }) => `处理 #${number} 的反馈`,
  roundGoal: ({ number }) => `处理 PR #${number} 收到的反馈，不作其他改动。`,
  commentCriterion: ({ number, from, where }) =>
    `第 ${number} 条反馈（${from} ${where && `对 ${JSON.stringify(where)} `}的评审意见）已处理。`,
  failureCriterion: ({ number, from }) =>
    `第 ${number} 条反馈（CI 作业 ${JSON.stringify(from)} 失败）已由一项检查复现，且该检查现已通过。`,
  reviewDone: "PR 已评审",
  reviewing: "正在评审 PR",
  misplaced: ({ number }) => `问题 ${number} 的引文不在差异中所标的那一行。请更正路径、行号和引文。`,
  tooManyFindings: ({ maxFindings }) => `最多列出最严重的 ${maxFindings} 个问题。`,
  reviewTitle: ({ pullRequest, findings }) => `PR #${pullRequest} 评审：发现 ${findings} 个问题`,
  reviewAsk: "请确认发布到 GitHub，或跳过。",
  postReview: "发布评审意见",
  reviewed: ({ commit }) => labelled("评审的提交", code(commit)),
  notShown: "未证实",
  noChecks: "此仓库没有配置检查，因此未运行检查。",
  leftOut: ({ files: count }) =>
    `运行检查时略去了 ${count} 个有改动的文件：链接、子模块、超过 5 MB 的文件，或前 500 个之后的文件。`,
  dropped: ({ findings }) => `有 ${findings} 个问题所指的行不在差异中，已略去。`,
  finding: ({ severity, place }) => rich`${code(place)} · ${bold(severityName(severity))}`,
  shownByTest: ({ path, command, failed }) =>
    rich`${bold("已由测试证实。")}加入 ${code(path)} 后，${code(command)} 失败：${list(failed)}`,
  notShownByTest: "没有测试证实此问题。",
  reviewNote: "这些问题将作为评论发布到对应的代码行。Tiller 不会批准、阻止或合并 PR。",
  reviewPosted: ({ number }) => `评审意见已发布到 PR #${number}。`,
  reviewEnded: ({ posted }) => (posted ? "评审意见已发布。" : "未能确认评审意见已发布。"),
  posted: {
    verdict: ({ status, comment }) => `**${verdicts[status]}**${comment === null ? "" : `：${comment}`}`,
    asOf: ({ commit }) => `截至 ${commit}：`,
    followUp: "后续跟进",
    checks: "Tiller 运行的检查：",
    review: "由 Tiller 的模型撰写，经人工在 Slack 中确认发布。",
    test: "Tiller 在 PR 的最新提交上加入了以下测试，运行结果为失败：",
  },
};

const help: Catalog["help"] = {
  summary:
    "把需求交给 Tiller，它会交付经过评审的文档或经过测试的代码改动，每个阶段开始前都会先征得你的同意。",
  start: "发起任务",
  waysToStart: [
    rich`输入 ${code("/tiller <需求>")}，在新消息列中发起任务。`,
    rich`在消息列中 ${code("@Tiller")}，或输入 ${code("/tiller <消息列链接>")}，让它接手该消息列。`,
    rich`也可以私信 Tiller，或在任意消息的菜单中选择 ${bold("Start a Tiller task")}。`,
  ],
  otherCommands: "其他命令",
  commands: [
    rich`${code("/tiller list")}：查看你的任务。`,
    rich`${code("/tiller schedules")}：查看、暂停或删除定时任务。`,
    rich`${code("/tiller stats")}：查看本频道的任务统计。`,
    rich`${code("/tiller lessons")}：查看或删除 Tiller 在本频道积累的经验。`,
    rich`${code("/tiller failures")}：查看本频道受阻的工作及原因。`,
    rich`${code("/tiller help")}：显示本帮助。`,
  ],
  formSubmit: "开始",
  formClose: "取消",
  formLabel: "需要做什么？",
  formHint: "Tiller 会在本频道新开一个消息列，你可以在那里补充文件。",
  formEmpty: "请填写需求。",
  otherWays: "其他发起方式",
};

const hold: Catalog["hold"] = {
  ask: ({ deciders, ask }) => rich`${anyOf(deciders)}，${ask}`,
  notification: ({ title, ask }) => `${title}${title.endsWith("？") ? "" : "。"}${ask}`,
  settledTitle: ({ title }) => `${title}（已处理）`,
  outdatedTitle: ({ title }) => `${title}（已失效）`,
  shortened: ({ file }) => `篇幅所限，[…] 处有省略。全文见附件 ${file}。`,
  decided: {
    assume: did("已让 Tiller 按假设继续"),
    approve: did("已批准"),
    approveAll: did("已批准本阶段及后续所有阶段"),
    skip: did("已跳过"),
    retry: did("已要求重试"),
    continue: did("已选择继续"),
    acceptBest: did("已强制放行，采用最佳版本"),
    replan: did("已要求重新规划"),
    accept: did("已验收"),
    acceptAnyway: did("已验收，但仍有内容未证实"),
    acceptAndOpen: did("已验收，并批准创建 PR"),
    acceptAndPush: did("已验收，并批准推送"),
    redo: did("已要求按完整任务重做"),
    cancel: did("已取消任务"),
    reject: did("已驳回"),
    guide: did("已给出指导并要求重试"),
    overrule: did("已强制放行此关卡"),
    requestChanges: did("已要求修改"),
    sendBack: did("已退回"),
    edit: did("已编辑步骤"),
    pick: did("已选定仓库"),
  },
  approvedInAdvance: did("已提前批准"),
  movedOn: "任务已继续推进，此卡片无需再处理。",
  outdated: "任务已有变化，此卡片已失效。",
};

const home: Catalog["home"] = {
  title: "我的任务",
  membersOnly: "只有本工作区的正式成员才能使用 Tiller。",
  waiting: "待我处理",
  noneWaiting: "没有待处理的事项。",
  running: "进行中",
  noneRunning: "没有进行中的任务。",
  finished: "最近结束",
  noneFinished: "暂无。",
  more: ({ count }) => `另有 ${count} 项。`,
  approvers: ({ approvers }) => rich`可由 ${anyOf(approvers)} 批准。`,
  untitled: "任务",
  task: ({ link, channel, state, spent }) =>
    rich`${link}${channel && `（#${channel}）`}\n${state}。已花费 ${spent}。`,
};

const interruptions: Catalog["interruptions"] = {
  repositoryTitle: "使用哪个仓库？",
  repositoryAsk: "请选择要处理的仓库。",
  repositories: ({ repositories }) => rich`本频道可使用：${joined(repositories.map(code), "、")}。`,
  riskyTitle: "下一步是高风险步骤",
  ungrantedTitle: "新增步骤超出了已批准的范围",
  riskyAsk: "此步骤需要你批准后才能开始。",
  riskyNote: "点“跳过”会连同依赖它的步骤一起跳过，关卡也将判为未通过。",
  faultTitle: {
    read: "Tiller 未能读取消息列",
    digest: "Tiller 未能生成消息列摘要",
    intake: "Tiller 未能理清需求",
    quick: "Tiller 未能写出回答",
    listen: "Tiller 未能读取回复",
    answer: "Tiller 未能写出回答",
    replies: "Tiller 未能读取回复",
    recheck: "Tiller 未能按新要求复查已有成果",
    mention: "Tiller 未能读取提及它的消息",
    smallPlan: "Tiller 未能制定计划",
    prepare: "Tiller 未能准备好仓库",
    locate: "Tiller 未能找到分支或 PR",
    compare: "Tiller 未能检查 PR",
    critique: "Tiller 未能评审 PR",
    prove: "Tiller 未能运行评审中的测试",
    plan: "Tiller 未能制定计划",
    work: "Tiller 未能完成步骤",
    check: "Tiller 未能运行步骤的检查",
    screen: "Tiller 未能完成步骤的初筛",
    review: "Tiller 未能完成步骤的评审",
    merge: "Tiller 未能合并步骤的成果",
    grow: "Tiller 未能判断步骤还缺什么",
    compensate: "Tiller 未能为受阻步骤找到其他办法",
    test: "Tiller 未能运行测试",
    doubt: "Tiller 未能完成关卡的风险排查",
    assess: "Tiller 未能核验结果",
    act: "Tiller 未能执行操作",
    call: "Tiller 未能发起调用，没有发出任何内容",
  },
  faultAsk: "请重试或取消任务。已完成的工作不会丢失。",
  faultNote: "如果提示涉及配置或账户，请先联系 Tiller 管理员再重试。",
  budgetTitle: "需要追加预算",
  budgetAsk: ({ extension }) => `请追加 ${extension}，或取消任务。`,
  spent: ({ spent, budget }) => labelled("已花费", `${spent}（预算 ${budget}）`),
  extended: ({ budget }) => labelled("追加后的预算", budget),
  budgetNote: "剩余预算够付一次调用的最高费用时，才会发起该调用。",
  limitTitle: {
    growth: ({ reached }) => `本阶段已新增 ${reached} 个步骤`,
    stageTime: ({ reached }) => `本阶段已工作 ${reached} 分钟`,
    taskTime: ({ reached }) => `本任务已工作 ${reached} 分钟`,
  },
  limitAsk: "请确认是否继续。",
  limitReached: "已达上限，再往下做需要你同意。目前已有的文件都在本消息列中。",
  limitNote: "点“继续”会再给同样多的额度。",
  stuckTitle: "有步骤受阻",
  stuckAsk: "请决定下一步怎么做。",
  brakes: {
    outOfRounds: "轮次已用完，仍未通过。",
    noProgress: "得分不再提高。",
    sameIssues: "返工后，指出的问题一个也没解决。",
    outOfTurns: "执行者还没做完就用完了调用次数，最新的文件未经检查和评审。",
    repeatedCall: "执行者反复发起同一个失败的调用，已被叫停，最新的文件未经检查和评审。",
    tooManyGaps: "多次因信息不足而做不下去。",
  },
  stuck: ({ why, bestScore }) =>
    bestScore === null
      ? `${why}各版本均未评分，以最新版本为最佳版本。`
      : `${why}最佳版本得 ${bestScore} 分。`,
  stillFailing: "反复出现的问题",
  triedLast: "最近一次尝试",
  rounds: "各轮情况",
  round: ({ round, outcome, score }) =>
    `第 ${round} 轮${roundOutcome(outcome)}${score === null ? "" : `，${score} 分`}`,
  dependants: "会被一并跳过的步骤",
  stuckNote: "采用最佳版本即不顾评审结论强制放行，结果中会注明。",
};

const lesson =
  (what: string): Catalog["lessons"]["answer"] =>
  ({ title, body }) =>
    `“${title}”中${what}：${body}`;

const lessons: Catalog["lessons"] = {
  answer: lesson("的决定"),
  rejection: lesson("计划被驳回"),
  sendBack: lesson("成果被退回"),
  change: lesson("提出的修改"),
  stuck: lesson("有步骤受阻"),
  guidance: lesson("对受阻步骤的指导"),
  reflection: lesson("总结的经验"),
};

const modals: Catalog["modals"] = {
  close: "关闭",
  nothingToDo: "无需操作",
  closed: "此卡片已处理或已失效。任务的最新进展请看消息列。",
  reasons: {
    reject: {
      title: "驳回计划",
      submit: "驳回",
      label: "哪些地方需要调整？",
      hint: "本任务之后的计划都会遵照你的意见。",
    },
    guide: {
      title: "给出指导并重试",
      submit: "重试",
      label: "这次应该怎么做？",
      hint: "此步骤的轮次将重新计算。",
    },
    overrule: {
      title: "强制放行",
      submit: "放行",
      label: "为什么可以继续？",
      hint: "结果中会显示你的姓名和这条理由。",
    },
    requestChanges: {
      title: "要求修改",
      submit: "提交",
      label: "需要修改什么？",
      hint: "Tiller 会修改一次，经评审后给出前后差异。改用其他格式（如 Word）需要批准新计划。",
    },
    sendBack: {
      title: "退回",
      submit: "退回",
      label: "哪些地方需要调整？",
      hint: "该阶段及后续阶段将从头再做，只带上这条理由。",
    },
  },
  noReason: "请简单写几句，让 Tiller 知道原因。",
  stage: "退回到哪个阶段？",
  noStage: "请选择阶段。",
  handOver: "转交",
  handOverTo: "转交给谁？",
  handOverHint: "对方将成为发起人，此后由其决定本任务的各项事宜。",
  noPerson: "请选择一位成员。",
  repositoryTitle: "选择仓库",
  repositorySubmit: "确定",
  repository: "仓库",
  repositoryHint: "请按卡片上的名称填写。",
  unlistedRepository: "请从卡片列出的仓库中选择。",
};

const models: Catalog["models"] = {
  spendCap: ({ provider }) => `${provider} 账户已达消费上限或余额不足，请到该平台调整。`,
  keyRejected: ({ name, setting }) => `${name} 不接受此密钥，请检查 ${setting}。`,
  keyMissing: ({ name, setting }) => `${name} 需要密钥，请检查 ${setting}。`,
  denied: ({ name, said, setting }) => `${name} 拒绝访问（${said}），请检查 ${setting} 的权限。`,
  notFound: ({ name, said, setting }) => `找不到 ${name}（${said}），请检查模型名称和 ${setting}。`,
  rateLimited: ({ name }) => `${name} 正在限流。`,
  unreachable: ({ name, said, setting }) => `无法访问 ${name}（${said}）。如果一直如此，请检查 ${setting}。`,
  rejected: ({ name, said }) => `${name} 拒绝了请求（${said}）。`,
  brokeOff: ({ name, said }) => `${name} 的回答中途断开${said === null ? "" : `（${said}）`}。`,
  failing: ({ name, said, status }) => `${name} 过载或出现故障（HTTP ${status}：${said}）。`,
  redirected: ({ name, setting }) => `${name} 返回了重定向，请在 ${setting} 中填写最终地址。`,
  cutOff: ({ name }) => `${name} 还没答完就达到了输出上限。`,
  refused: ({ name }) => `${name} 拒绝回答，请换个说法或换一个模型。`,
  tooLong: ({ name }) => `内容精简后仍超出 ${name} 的上下文窗口，请调大窗口，或换用更大的模型。`,
  offSchema: ({ name }) => `${name} 未能按要求的格式回答。`,
  stopped: ({ name }) => `对 ${name} 的调用已中止。`,
  unbuildable: ({ name, said }) => `无法生成发给 ${name} 的请求（${said}）。`,
  silent: ({ name, seconds }) => `${name} 已有 ${seconds} 秒没有响应。`,
  slow: ({ name, seconds }) => `${name} 未能在 ${seconds} 秒内完成。`,
  promptCut: ({ name, tokens: read, provider }) =>
    `${name} 只读取提示词中约 ${read} 个 token，其余会被丢弃，因此未采用它的回答。${provider === "ollama" ? "请设置 OLLAMA_CONTEXT_LENGTH=32768 或更大的值后重启 Ollama" : "请把其服务端的上下文窗口设为至少 32768 个 token（Ollama 中为 OLLAMA_CONTEXT_LENGTH）"}，并把该值填入 models.windows。`,
  tooComplex: ({ name }) => `输出结构过于复杂，${name} 无法强制遵循，Tiller 已改用文字说明。`,
  capLowered: ({ name, tokens: limit }) =>
    `${name} 达不到设定的输出上限，Tiller 已改为最多请求 ${limit} 个 token。`,
  fieldDropped: ({ name, field }) => `${name} 不支持 ${field}，Tiller 已不再发送该字段。`,
};

const noPlan: Catalog["noPlan"] = {
  title: { alreadyDone: "这件事似乎已经完成", impossible: "Tiller 没有找到可行的办法" },
  ask: "请决定下一步怎么做。",
  note: "这是规划时得出的结论，未经评审。如有不对，请指出遗漏了什么。",
  continueNote: "点“继续”会对现有成果进行检查。",
  noReason: "请在 summary 中说明原因。",
  noMoreQuestions: "不能再提问了。请按最合理的假设制定计划，并在 risks 中写明。",
};

const outcomes = {
  succeeded: "执行成功",
  rehearsed: "仅作了演练",
  failed: "执行失败",
  unknown: "已开始执行，但结果不明",
};

const notices: Catalog["notices"] = {
  outage: ({ hours }) => `模型暂时没有响应。Tiller 会持续重试，最长 ${hours} 小时，恢复后自动继续。`,
  replied: "Tiller 已回复。",
  dispute: ({ person, question }) => rich`${person}，大家对第 ${question} 个问题意见不一，请你定夺。`,
  steered: {
    nothing: "收到。工作照常进行，此后会遵照以下要求：",
    plan: "收到。将按以下要求重新制定计划，再请你批准：",
    brief: "收到。Tiller 将按以下要求重新梳理需求：",
  },
  proposal: ({ person }) => rich`${person}，有同事提出了修改建议。如要采纳，请在本消息列中说明。`,
  proposed: ({ by, change }) => rich`${by}：${change}`,
  unreadable: ({ files: count }) => `以下 ${count} 个文件无法读取，Tiller 将略过并继续：`,
  unreadableFile: ({ name, reason }) => rich`${code(name)}：${reason}`,
  growth: ({ steps }) => `Tiller 为本阶段新增了 ${steps} 个步骤。`,
  barred: "有一条命令在文件未变的情况下失败了两次，文件改动前不再重试。",
  reminder: ({ person, awaited: what }) => rich`${person}，本任务仍在等待${what ?? "你的决定"}。`,
  expired: ({ person }) =>
    rich`${person}，因长时间无人处理，本任务已暂停。请处理待办的卡片，或在状态卡片上点“恢复”。`,
  handedOver: ({ person }) => rich`${person}，本任务已转交给你，此后由你决定。`,
  handedOverBy: ({ by }) => rich`转交人：${by}`,
  pullRequestEnded: ({ outcome }) =>
    outcome === "succeeded" ? "PR 已就绪。" : `PR 操作${outcomes[outcome]}。`,
  actionEnded: ({ name, outcome }) => `操作${name === null ? "" : ` ${name} `}${outcomes[outcome]}。`,
  cancelled: "任务已取消。",
  cancelledBy: ({ by }) => rich`${by} 已取消本任务。已生成的文件都在本消息列中。`,
  threadLost: "Tiller 无法在任务的消息列中发消息，你的任务已暂停。",
  threadLostTask: ({ title, channel }) => rich`${bold(title)}（#${channel}）`,
  threadLostRemedy: ({ command }) =>
    rich`如果问题能解决，请解决后恢复任务；否则请取消，管理员仍可用 ${code(command)} 导出已有成果。`,
};

const switched =
  (quality: string) =>
  (on: boolean): string =>
    `${on ? "改为" : "不再"}${quality}`;

const plan: Catalog["plan"] = {
  title: ({ stage, version: number, place, stages }) =>
    `${stageName(stage)}计划${version(number)}${stages > 1 ? ` · 第 ${place}/${stages} 阶段` : ""}`,
  ask: ({ withBrief, passesGate, stage }) =>
    `请批准${withBrief ? "任务说明和" : ""}本计划。${passesGate ? `批准即表示通过${stageName(passesGate)}关卡，并开始${stageName(stage)}阶段。` : ""}`,
  askToEdit: "计划多次被驳回，Tiller 不再重新规划。请直接编辑步骤。",
  approveAllNote: "点“批准所有阶段”会一并批准后续的计划，其他事项仍由你决定。",
  goal: "目标",
  criteria: "验收标准",
  constraints: "约束条件",
  assumptions: "假设",
  outOfReach: "Tiller 做不到的部分",
  repository: ({ repository }) => labelled("仓库", code(repository)),
  actions: ({ actions }) => labelled("操作（需逐项批准）", joined(actions.map(code), "、")),
  route: "阶段安排",
  stageGoal: ({ stage, goal }) => labelled(stageName(stage), goal),
  heading: ({ steps }) => `计划：共 ${steps} 步`,
  minScore: ({ minScore }) => `每个步骤须达到 ${minScore} 分才能通过关卡。`,
  kept: "已通过并保留的步骤",
  risks: "风险",
  lessons: "参考的经验",
  stageEstimate: ({ stage }) => labelled("本阶段预估费用", stage),
  taskEstimate: ({ task, stage }) =>
    labelled("预估费用", `${task}${stage === null ? "" : `，其中本阶段 ${stage}`}`),
  budget: ({ budget }) => labelled("批准后的预算", budget),
  changes: "本次变更",
  added: ({ step }) => rich`新增：${step}`,
  removed: ({ step }) => rich`删除：${step}`,
  changed: ({ step, fields }) => rich`修改：${step}（${list(fields)}）`,
  reordered: "步骤顺序有调整。",
  unchanged: "步骤没有变化。",
  fields: {
    title: "标题",
    role: "角色",
    action: "工作内容",
    needs: "前置步骤",
    inputs: "输入",
    outputs: "产出",
    criteria: "标准",
    checks: "检查项",
    tests: "预期的测试",
    uses: "可访问范围",
    serves: "对应的验收标准",
    critical: switched("列作关键步骤"),
    risky: switched("列作高风险"),
    secondReview: switched("双重评审"),
    deliver: switched("对外交付"),
  },
};

const questions: Catalog["questions"] = {
  title: ({ count, fromStep }) => `${fromStep ? "执行中" : "制定计划前"}有 ${count} 个问题要确认`,
  ask: ({ suggested }) => `请在本消息列中回答${suggested ? "，或点选建议的答案" : ""}。其他同事也可以回答。`,
  forStep: ({ title }) => rich`来自步骤“${bold(title)}”。不依赖它的步骤照常进行。`,
  option: ({ letter }) => `选项 ${letter}`,
  optionInFull: ({ letter, text }) => labelled(`选项 ${letter}`, text),
  assumption: ({ assumption }) => rich`${italic("Tiller 的默认假设：")}${assumption}`,
  disputed: ({ positions }) => labelled("意见不一", positions),
};

const unread: Catalog["reading"]["failed"] = ({ failure }) => `Tiller 未能读取消息列：${failure}。`;

const reading: Catalog["reading"] = {
  slackLimited: "已触发 Slack 的频率限制",
  slackRefused: ({ error }) => `Slack 返回 ${error}`,
  slackSilent: ({ cause }) => `Slack 没有响应（${cause}）`,
  stopped: "已停止读取消息列。",
  tooManyFiles: ({ files: count, limit }) =>
    `本消息列有 ${count} 个文件，Tiller 最多读取 ${limit} 个。请删掉一些，或另开消息列，只放需要的文件。`,
  tooManyMessages: ({ limit }) =>
    `本消息列的消息超过了 ${grouped(limit)} 条的读取上限。请另开消息列，把需要的消息转发过去。`,
  failed: unread,
  notInvited: (args) => `${unread(args)}请邀请 Tiller 加入频道后重试。`,
  threadGone: (args) => `${unread(args)}消息列可能已被删除，请另开一个重新发起。`,
  missingScope: (args) => `${unread(args)}请按 \`tiller manifest\` 列出的权限重新安装应用。`,
  refused: (args) => `${unread(args)}请联系管理员运行 \`tiller doctor\`。`,
  channelUnknown: ({ failure }) => `Tiller 未能查询频道信息：${failure}。`,
};

const people = ({ named, more }: { named: Inline[]; more: number }): Span[] =>
  rich`${anyOf(named)} ${more > 0 ? `或另外 ${more} 人` : ""}`;

const refusals: Catalog["refusals"] = {
  withDetail: ({ why, detail }) => rich`${why}${detail}`,
  notMember: "只有本工作区的正式成员才能发起任务、回答问题或作出决定。",
  notDecider: "你无权作此决定，本次操作未生效。",
  deciders: (deciders) => rich`可由 ${people(deciders)}决定。`,
  actionOrElse: ({ approvers, deciders }) =>
    rich`待批的操作可由 ${people(approvers)}批准，其他事项${deciders}`,
  notActionApprover: "此操作须由指定的审批人批准。",
  askApprovers: (approvers) => rich`请找 ${people(approvers)}审批。`,
  noApprovers: "审批人由管理员在 tiller.yml 中指定。",
  cannotTakeOver: "任务只能转交给本工作区的正式成员。",
  closed: "本次操作未生效。",
  invalid: "操作未成功。",
  tooManyTasks: ({ limit }) => `你进行中的任务已达上限（${limit} 个）。请先完成或取消一个，再重新发起。`,
  tooManyMessages: "这里待读的消息太多，Tiller 没有接收这一条。请等任务有进展后再发一次。",
  ended: "本任务已结束。如需跟进，请在其消息列中 @Tiller。",
  ignored: "没有需要更改的内容。",
};

const replies: Catalog["replies"] = {
  notInvited: "Tiller 不在此对话中，无法在这里工作。",
  notInvitedDetail: rich`请在频道中输入 ${code("/invite @Tiller")} 后重新发起，或直接私信 Tiller。`,
  trouble: "Tiller 未能处理，本次操作未生效。请重试。",
  troubleDetail: ({ failure }) => `（${failure ?? "发生内部错误，详见日志"}）`,
  taskDeleted: "该任务已被删除。",
  youAsked: "你的需求：",
  archived: "本频道已归档，Tiller 无法在此发消息。",
  otherChannel: "该链接指向其他频道。请到那个频道运行命令，或在那个消息列中 @Tiller。",
  deadLink: "找不到该链接对应的消息，可能已被删除。",
  passedOn: "该消息列已有任务，Tiller 已把这条内容转给该任务。",
  takeUpThread: "请接手这个消息列。",
  takenUp: "Tiller 已接手该消息列。",
  resumed: "任务已恢复。",
  resumedDetail: ({ title }) => rich`如果仍无法在“${bold(title)}”的消息列中发消息，Tiller 会通知你。`,
  cancelled: "任务已取消。",
  cancelledDetail: ({ title, command }) =>
    rich`管理员仍可用 ${code(command)} 导出“${bold(title)}”的已有成果。`,
  stats: "本频道的任务统计",
  noStats: "本频道还没有运行过任务。",
  figure: ({ label, value }) => labelled(label, value),
  lessons: "本频道最新的经验",
  noLessons: "Tiller 在本频道还没有积累经验。",
  deleteLesson: "删除",
  lessonDeleted: "这条经验已删除。",
  lessonAlreadyDeleted: "这条经验之前已被删除。",
  failures: "本频道最近的失败记录",
  noFailures: "本频道没有失败记录。",
  failure: ({ task, step, id }) => rich`${task}${step === null ? "" : `，步骤“${step}”`}（${id}）`,
};

const score = ({ met, criteria }: { met: number; criteria: number }): string =>
  `${criteria} 条标准达成 ${met} 条`;

const result: Catalog["result"] = {
  title: (counts) => `结果：${score(counts)}`,
  titleChanged: (counts) => `修改后的结果：${score(counts)}`,
  titleSoFar: (counts) => `阶段性结果：${score(counts)}`,
  ask: ({ proven, final }) =>
    `${proven ? "请验收，或提出修改要求。" : "请先查看未证实的内容，再决定要求修改还是仍然验收。"}${final ? "" : "验收后将继续其余阶段。"}`,
  notShown: "未证实",
  findings: "遗留问题",
  criterion: { met: "✓ ", unmet: "✕ 未达成：", unverified: "? 无法核实：", later: "○ 待后续阶段：" },
  overruled: "此前的强制放行",
  overrule: {
    step: ({ by, subject }) => rich`${by} 采用了未通过评审的“${subject}”`,
    gate: ({ by, subject }) => rich`${by} 强制放行了未通过的${stageName(subject)}关卡`,
    criteria: ({ by, subject }) => rich`${by} 在有标准未达成的情况下验收了${stageName(subject)}阶段的结果`,
  },
  withReason: ({ decision, reason }) => rich`${decision}：${reason}`,
  pullRequest: "PR（可选）",
};

const listed = ({ count, first }: { count: number; first: string[] }): string =>
  first.join("；") + (count > first.length ? `；另有 ${count - first.length} 项` : "");
const because = ({ reason }: { reason: string }): string => reason && `执行者给出的理由：${reason}`;

const rules: Catalog["rules"] = {
  lost: (tests) =>
    `有 ${tests.count} 项测试在改动前会运行，现在没有运行：${listed(tests)}。${because(tests)}`,
  outdated: (tests) =>
    `有 ${tests.count} 项测试按改动前的写法，在新代码上无法通过：${listed(tests)}。${because(tests)}`,
  outdatedCommand: "使用改动前的测试、脚本和配置时，它在新代码上会失败。",
  notGreen: (tests) => `计划要求必须通过的测试中，有 ${tests.count} 项未通过或未运行：${listed(tests)}。`,
  notReproduced: (tests) => `新增的测试在修复前也能通过，没有复现该缺陷：${listed(tests)}。${because(tests)}`,
  noTestOfFix: "没有任何测试在修复前失败，因此无法证实缺陷已消除。",
  uncompared: (paths) => `原有测试被改动，且没有检查按原样运行过它们：${listed(paths)}。`,
  installAltered: (paths) => `此次改动变更了安装依赖时运行的内容，或依赖的来源：${listed(paths)}。`,
  failingAlready: (tests) => `有 ${tests.count} 项测试在改动前后都失败：${listed(tests)}。`,
  failingUncounted: "改动前后都失败，且未列出具体测试，无法据此判断此次改动。",

  giveReason: "请填写理由。",
  choiceNotOffered: "此卡片上没有该选项。",
  answerNotOffered: "此卡片上没有该答案。",
  repositoryNotOffered: "此卡片上没有该仓库。",
  stageNotOffered: "请选择本阶段或之前的阶段。",

  stoppedMidway: "这项工作进行到一半时，Tiller 被停止了。",
  noAnswerInTime: "模型用完了调用次数，仍未给出回答。",
  unusableTwice: ({ cause }) => `模型两次给出的回答都无法使用。${cause}`,
  cutOffTwice: ({ cause }) => `${cause}如果反复出现，请 @Tiller，让它把步骤拆小。`,
  dailyBudgetUsed: ({ setting }) =>
    `Tiller 今天的总预算已用完。请在 UTC 零点（北京时间 8 点）后重试，或请管理员调高 limits.dailyBudget${setting}。`,
  repositoryNotGranted: ({ repository }) =>
    `本频道不能使用仓库“${repository}”。管理员可在 tiller.yml 的 repositories 下授权。`,
  needsNative: ({ nativeMissing }) => `这项工作需要原生沙箱。${nativeMissing}`,
  otherRepository: ({ inUse, repository }) =>
    `本任务已在“${inUse}”上开展工作。要处理“${repository}”，请另开消息列。`,
  problems: ({ problems }) => problems.join(""),

  notJson: ({ said }) => `回答不是单个 JSON 对象：${said ?? "内容为空"}。`,
  offSchema: ({ issues }) => ["回答不符合规定的结构：", ...issues].join("\n"),
  noGoal: "任务说明缺少目标。",
  noCriteria: "任务说明缺少验收标准。",
  noStages: "没有安排任何阶段。",
  noMoreQuestions: "不能再提问了。请写出任务说明，并列明假设。",
  needsBrief: "这需要按完整任务处理，请写出任务说明。",
  emptyAnswer: "回答是空的。",
  emptyDigest: "摘要是空的。",
  incompleteQuestion: "每个问题都要写明内容和默认假设。",
  unfoundedAnswer: "已回答的问题要写明答案，以及给出答案的消息编号。",
  noReply: "提问需要答复。",
  noConstraint: "修改要写明对应的约束条件。",
  questionsOrSteps: "提问和新增步骤只能二选一。",
  gapUnanswered: "请提问、新增步骤，或给执行者指导。",
  questionsForBug: "处理缺陷时可以新增步骤，但不要提问。",
  noGuidance: "请在指导中说明这次应该怎么做。",
  scoreRange: "得分须在 0～100 之间。",
  noImprovement: "即使通过，也要至少指出一处可改进的地方。",
  minScoreRange: "minScore 须在 0～100 之间。",
  routeOrder: ({ stages }) => `每个阶段最多安排一次，且须按此顺序：${list(stages.map(stageName))}。`,
  unknownAction: ({ name }) => `没有名为“${name}”的操作。`,
  questionCount: ({ maxQuestions }) => `问题须有 1～${maxQuestions} 个。`,
  suggestionCount: ({ maxSuggestions }) => `每个问题最多给出 ${maxSuggestions} 个建议答案。`,
  questionsUnheard: ({ count }) => `请给出第 1～${count} 个问题各自的状态。`,
  roleNotAPeer: ({ peers }) => `角色须是以下之一：${list(peers.map(roleName))}。`,
  criteriaUnjudged: ({ count }) => `第 1～${count} 条标准须各判定一次，并给出依据。`,
  misquoted: ({ numbers }) =>
    `第 ${list(numbers)} 条标准的引文在成果中找不到。请照原文摘录；如果没有内容能证明达标，请重新判定。`,
  issuesUnmarked: ({ unmarked }) => `之前的每个问题都要标明是否已修复。尚缺：${list(unmarked)}。`,

  noSteps: "计划中没有步骤。",
  tooManySteps: ({ stepsPerStage }) => `一个计划最多 ${stepsPerStage} 个步骤。`,
  stepProblem: ({ id, problem }) => `步骤“${id}”${problem}。`,
  badId: "的 ID 只能由小写字母、数字或连字符组成，且不超过 40 个字符",
  repeatedId: "的 ID 与其他步骤重复",
  cycle: "存在循环依赖",
  noAction: "缺少标题或工作内容",
  noStepCriteria: "至少要有一条标准，且标准不能为空",
  noOutputs: "须在产出中写明要生成的文件",
  noTestsCheck: "缺少测试检查",
  unknownNeed: ({ id }) => `依赖的“${id}”不是本阶段的步骤`,
  unknownRole: ({ role, roles }) => `使用了未知角色“${role}”，可用的角色有 ${roles}`,
  noCommand: ({ kind }) => `的${checkName(kind)}检查没有给出命令`,
  maxBelowMin: ({ kind }) => `的${checkName(kind)}检查上限小于下限`,
  unparsable: ({ path, parsable }) =>
    `要对 ${path} 做语法检查，但语法检查只支持 ${list(parsable)}，请改用命令`,
  unwritable: ({ path }) => `无法写入“${path}”，请使用普通的相对路径`,
  missingInput: ({ path }) => `的输入“${path}”不存在，也不是其前置步骤的产出`,
  checksOtherFile: ({ path }) => `要检查的“${path}”不在其产出之中`,
  needsBlockedStep: ({ id, other }) => `步骤“${id}”不能依赖“${other}”，因为后者无法先于它通过。`,

  stoppedAtLimit: "因达到时间或内存上限而被终止。",
  exited: ({ exitCode }) => `退出码为 ${exitCode}。`,
  noTestsCounted: "没有运行任何可计数的测试。",
  testsFailed: ({ count, names: failed }) => `${count} 项失败：${failed.join("；")}`,
  conflict:
    "同时进行的另一个步骤改了相同的行，文件中现有 git 冲突标记。如果文件名以 ~conflict 结尾，说明原文件名已被占用，这是本步骤的版本：请把需要的内容移到新文件，再删除它。",
  failedAt: ({ location, problem }) => `${location}：${problem}`,
  codeNotGranted: "此步骤只获准修改文档，而此文件是代码。请恢复原样，新建的则删除。如果确需修改，请上报。",
  brokeEarlierCheck: ({ problem }) =>
    `之前步骤的检查不再通过：${problem}请修复；如果需求本就如此，可按现状完成，Tiller 会告知相关人员。`,
  earlierCheckFails: ({ failure }) => `之前步骤的检查不再通过。${failure}`,
  untested: "这些代码没有运行过任何测试或检查。",
  quoteNotInWork: ({ number, quote }) => `第 ${number} 条标准据以通过的引文在成果中找不到：“${quote}”`,
  criterionUnmet: ({ number }) => `第 ${number} 条标准未达成。`,
  criterionMisquoted: ({ number }) => `第 ${number} 条标准未达成：所附引文在成果中找不到。`,
  criterionUnverified: ({ number }) => `第 ${number} 条标准无法核实。`,
  stepSkipped: ({ title }) => `“${title}”已跳过。`,
  stepSetAside: ({ title }) => `“${title}”已搁置。`,
  scoredLow: ({ title, score: got, minScore }) => `“${title}”得 ${got} 分，计划要求 ${minScore} 分。`,
};

const formatName = names({ docx: "Word 文档", xlsx: "Excel 工作簿", png: "图表图片" });

const rendering: Catalog["rendering"] = {
  formats: ({ formats }) => `交付格式：${list(formats.map(formatName))}`,
  inFile: ({ path, problem }) => `${path}：${problem}`,
  failed: ({ said }) => `无法生成文件（${said}）。请修正或简化内容。`,
  tooCostly: ({ seconds }) => `生成文件耗时超过 ${seconds} 秒，或占用内存过多。请精简内容或数据。`,
  writeTheSource: ({ path }) =>
    `不能直接写入 ${path}。请写成 Markdown（.md）或 CSV（.csv），由 Tiller 转换为任务说明要求的格式。`,
  notInWorkspace: ({ path }) =>
    `文中插入的 ${path} 不是工作目录中的文件。生成时不会下载任何内容，请写入该文件，或改为链接。`,
  notEmbeddable: ({ path }) =>
    `${path} 无法插入文档。可插入的有 .csv 表格、.vl.json 图表，以及 PNG、JPEG、GIF 图片。`,
  embeddedInCell: "单元格中不能插入图表、图片或另一个表格。请放到表格下方。",
  documentTooLong: "文档或其中的表格超过 500 KB。请拆分，或把表格作为单独的文件交付。",
  tooManyEmbedded: ({ maxEmbedded }) => `表格、图表和图片合计超过 ${maxEmbedded} 个。请拆分文档。`,
  tableTooLarge: ({ rows, columns }) =>
    `文档中的表格最多 ${rows} 行、${columns} 列。请只放汇总，完整表格作为单独的文件交付。`,
  beyondExcel: "行数、列数或单元格长度超出了 Excel 的上限。请拆分。",
  chartNeedsData: '图表须根据数据文件绘制。请写明 "data": {"url": "name.csv"}，不要内嵌数值。',
  chartImage: "图表中不能包含图片或链接，请删除。",
  chartTooLarge: ({ maxSide }) => `图表的宽或高超过 ${maxSide} 像素。请缩小尺寸，或减少分组。`,
  unknownField: ({ field, columns }) => `图表数据中没有“${field}”列。现有的列：${list(columns)}。`,
  unreadValues: "图表中有字段的值与类型不符。数值型须为纯数字，时间型须为 ISO 日期。",
  nothingDrawn: "图表中没有数据。请检查数据文件、筛选条件和字段类型。",
  missingGlyphs: ({ characters }) =>
    `图表字体无法显示 ${characters.join(" ")}。标签请使用拉丁字母、西里尔字母、中文或日文。`,
};

const recomputing: Catalog["recomputing"] = {
  heading: "数据（经 Tiller 复算）",
  headingWithout: "数据",
  ran: ({ path }) => rich`✓ 已用原始文件重新运行 ${code(path)}`,
  recomputed: (found) => `✓ 文中 ${found.count} 个数字与复算结果一致：${listed(found)}`,
  tables: (found) => `✓ 以下表格及据此绘制的图表均出自复算：${listed(found)}`,
  typed: (found) => `○ 未复算：${listed(found)}`,
  ignoresData: ({ path }) =>
    `去掉附件中一半的数据后，${path} 运行失败或得出的数字不变，因此无法证明这些数字是根据附件算出的。`,
  scriptFailed: ({ said }) =>
    `Tiller 在工作目录的根目录下运行此脚本时失败（只提供附件，不含其他文件）：${said}`,
  wroteNothing:
    "脚本没有生成任何文件。请把数字写入 .figures.json 文件，把表格写入 CSV 文件，每个不超过 5 MB。",
  notKept: ({ path }) => `脚本会生成 ${path}，但提交的文件中没有它。请重新运行。`,
  fileDiffers: ({ path, line, kept, fresh }) =>
    `${path} 第 ${line} 行是“${kept}”，而脚本算出的是“${fresh}”。请只修改脚本，不要用当前时间或随机数，然后重新运行。`,
  wrongFigure: ({ shown: written, name, value }) =>
    `文中 ${name} 写的是 ${written}，而脚本算出的是 ${value}。请改用该值，保留正负号，并把 % 或数量单位写在方括号内。`,
  unknownFigure: ({ name }) =>
    `没有脚本算出名为 ${name} 的数字。请用 .figures.mjs 脚本把它写入对应的 .figures.json 文件。`,
  brokenMark: ({ text }) => `“${text}”无法识别为数字标记。请写成 [显示值](=名称)，名称中不能有空格。`,
  unmarked: (found) =>
    `以下数字既非脚本算出，也没有来源：${listed(found)}。请用 .figures.mjs 脚本计算，并写成 [显示值](=名称)；不是由数据算出的，写成 [显示值](=)。`,
  typedTable: (found) =>
    `此表格不是脚本生成的，其中这些数字没有来源：${listed(found)}。请用 .figures.mjs 脚本生成。`,
};

const runtime: Catalog["runtime"] = {
  interrupted: "工作被中断。",
  internalError: "Tiller 发生内部错误，详见日志。",
  roleGone: ({ role }) => `角色“${role}”的提示词文件已不存在。请恢复该文件，或修改计划。`,
  inputTooLarge: ({ role, tokens: limit }) =>
    `本次调用的输入超过 ${limit} 个 token。请调高提示词文件 ${role}.md 中的 inputTokens。`,
};

interface Moment {
  atMs: number;
  zone: string;
}

const time = ({ atMs, zone }: Moment): string =>
  new Intl.DateTimeFormat("zh-CN", { dateStyle: "full", timeStyle: "short", timeZone: zone }).format(atMs);
const shown = (moment: Moment): Span => date(moment.atMs, `${time(moment)}（${moment.zone}）`);

const schedules: Catalog["schedules"] = {
  time: shown,
  badTiming:
    "schedule 须是能对应到实际时间的五个 cron 字段（如“0 9 * * 1”），后面可跟一个 IANA 时区。最多每小时运行一次，所以分钟只能填一个数。",
  zoneUnknown: ({ failure }) => `无法获取发起人的时区：${failure}。`,
  oneStage: "定时任务只能有一个阶段，且不能是 PR 评审。",
  workUnderWay:
    "本任务还有未完成的工作，不能转为定时任务。请把 schedule 留空，并在 outOfReach 中说明定时任务需要另开消息列。",
  title: ({ version: number }) => `定时任务${version(number)}`,
  ask: "请批准本计划，此后每次运行都按它执行。",
  nextRuns: "接下来的运行时间（按你的时区）",
  pattern: ({ cron, zone }) => rich`之后依此类推，规则为 ${code(cron)}（${zone} 时区）。`,
  replaces: "它将取代本消息列中之前批准的定时任务。",
  estimate: ({ estimate }) => labelled("每次预估费用", estimate),
  cap: ({ cap }) => labelled("每次费用上限", cap),
  smallPrint: "每次运行都会新开消息列，经检查和评审后等待验收。凡是改动 Tiller 之外的内容，仍需单独批准。",
  approved: "定时任务已批准。输入 /tiller schedules 可立即运行、暂停或删除",
  run: (moment) =>
    `${time(moment)}（${moment.zone}，${moment.offset}）的定时运行。请以该时间为准，执行一次。`,
  caughtUp: (moment) => `本次一并补上 ${time(moment)} 以来错过的内容。`,
  askedAs: "设置定时任务时的原始需求：",
  heading: "定时任务",
  none: "暂无。直接说出需求即可创建，例如“每周一 9 点汇总上周的故障”。",
  row: ({ link, channel, owner, state, cap }) =>
    rich`${link}${channel && `（#${channel}）`}，负责人 ${owner}\n${state}每次费用上限 ${cap}。`,
  next: (moment) => rich`下次运行：${shown(moment)}。`,
  paused: "已暂停。",
  stopped: {
    ownerGone: "已停止：负责人已退出频道，或不再是正式成员。",
    channelGone: "已停止：频道已归档或删除，或 Tiller 已不在频道中。",
    wastedRuns: "已停止：最近三次运行均失败，或无人验收、回复。",
    noMoreTimes: "已停止：按规则已没有后续的运行时间。",
  },
  buttons: { run: "立即运行", pause: "暂停", resume: "恢复", delete: "删除" },
  deleteTitle: "要删除此定时任务吗？",
  deleteEffect: "删除后不再运行，已开始的不受影响。",
  keep: "保留",
  done: {
    run: "已在新消息列中开始运行。",
    pause: "定时任务已暂停。",
    resume: "定时任务已恢复。",
    delete: "定时任务已删除。",
  },
  gone: "该定时任务已被删除。",
  notInChannel: "加入定时任务所在的频道后，才能运行或恢复它。",
  notYours: "只有定时任务的负责人或所在频道的审批人才能这样做。",
  hasStopped: "有一个定时任务已停止。",
  stopNotice: ({ owner, link, state }) =>
    rich`${owner}，定时任务 ${link} ${state}可通过 ${code("/tiller schedules")} 恢复或删除。`,
  skipped: "有一次定时运行未能开始。",
};

const sender: Catalog["sender"] = {
  archived: "频道已归档。",
  removed: "Tiller 已不在该频道中。",
  barred: "Tiller 已无权在该频道发消息。",
  threadDeleted: "消息列已被删除。",
  threadLocked: "消息列已被锁定。",
  keepsFailing: ({ error }) => `Slack 多次发送失败（${error}）。`,
  uploadRefused: ({ error }) =>
    `Tiller 未能把文件上传到本消息列（${error}）。管理员可用“tiller export”导出文件，并用“tiller doctor”检查应用权限。`,
  cardRefused: ({ error }) => `Tiller 有一张卡片未能在本消息列中显示（${error}）。请告知管理员。`,
  holdRefused: ({ error }) =>
    `Tiller 有一张待处理的卡片未能在本消息列中显示（${error}）。请 @Tiller 询问详情或调整方向，并告知管理员。`,
};

const size: Catalog["size"] = {
  smallPlanTitle: ({ version: number }) => `小任务${version(number)}`,
  small: "小任务：只有一个步骤，由程序检查，评审一次。",
  full: "完整任务：每个步骤都经过检查和评审，最终结果另行核验。",
  raised: {
    scope: "内容超出小任务的范围，按完整任务处理。",
    ci: "需要根据 CI 日志制定计划，按完整任务处理。",
    replanned: "计划已重新制定，按完整任务处理。",
    large: "实际工作量较大，已升级为完整任务。",
    sensitive: "改动涉及敏感文件，已升级为完整任务。",
    failedRound: "有一轮未通过，已升级为完整任务。",
  },
};

const status: Catalog["status"] = {
  notification: ({ state }) => `任务状态：${state}`,
  requester: ({ person }) => rich`发起人：${person}`,
  pausedBy: ({ by }) => rich`已由 ${by} 暂停`,
  stage: ({ stage }) => stageName(stage),
  onlyStage: ({ stage }) => rich`阶段：${stage}`,
  spent: ({ spent, budget }) => `已花费 ${spent}（预算 ${budget}）`,
  nothingSpent: "尚未产生费用",
  taskId: ({ id }) => `任务 ${id}`,
  tooManySteps: "步骤太多，这里显示不全。完整内容见本消息列中的计划。",
  reading: "正在阅读需求",
  answering: "正在准备回答",
  preparing: "正在准备仓库",
  planning: ({ stage }) => `正在制定${stageName(stage)}计划`,
  working: ({ stage, done, steps }) => `${stageName(stage)}阶段进行中：已完成 ${done}/${steps} 步`,
  testing: "正在运行测试",
  atGate: ({ stage }) => `已到${stageName(stage)}关卡`,
  assessing: "正在对照标准核验结果",
  acting: "正在执行已批准的操作",
  ended: { accepted: "已验收", answered: "已回答（未经评审）", cancelled: "已取消" },
  paused: { asked: "已暂停", expired: "长时间无人处理，已暂停", threadLost: "无法访问消息列，已暂停" },
  waiting: ({ awaited: what, others }) => `等待${what}${others > 0 ? `，另有 ${others} 项待处理` : ""}`,
};

const steps: Catalog["steps"] = {
  heading: "步骤",
  named: ({ title }) => rich`步骤：${title}`,
  role: ({ role }) => roleName(role),
  byTitle: ({ title }) => `“${title}”`,
  byNumber: ({ number }) => `第 ${number} 步`,
  after: ({ steps: earlier }) => `前置步骤：${list(earlier)}`,
  writes: ({ paths }) => `产出 ${list(paths)}`,
  twoReviewers: "双重评审",
  risky: "高风险，需单独批准",
  check: ({ check }) => rich`${italic("检查：")}${check}`,
  checks: {
    format: ({ path, format }) =>
      rich`${code(path)} 符合 ${format === "markdown" ? "Markdown" : format.toUpperCase()} 格式`,
    sections: ({ path, headings }) => rich`${code(path)} 包含章节${quoted(headings)}`,
    fields: ({ path, fields }) => rich`${code(path)} 包含字段${quoted(fields)}`,
    syntax: ({ path }) => rich`${code(path)} 语法正确`,
    length: (check) => rich`${code(check.path)} 的篇幅${range(check)} ${unitName(check.unit)}`,
    occurrences: (check) => rich`${code(check.path)} 中“${check.text}”的出现次数${range(check)} 次`,
    command: ({ command }) => rich`${code(command)} 运行成功`,
    tests: ({ command }) => rich`${code(command)} 测试通过`,
  },
  mustPass: ({ names: tests }) => rich`${italic("必须通过的测试：")}${tests.join("；")}`,
  changing: ({ names: tests }) => rich`${italic("将修改或删除的原有测试：")}${tests.join("；")}`,
  fixesBug: () => rich`${italic("检查：")}有测试在修复前失败、修复后通过`,
  facts: ({ facts }) => facts.join("，"),
  working: "进行中",
  inReview: "评审中",
  round: ({ round }) => `第 ${round} 轮`,
  best: ({ score: best }) => `最高 ${best} 分`,
  score: ({ score: got }) => `${got} 分`,
  hasQuestion: "有问题待确认",
  stuck: ({ rounds }) => `${rounds} 轮后受阻`,
  setAside: ({ rounds }) => `${rounds} 轮后搁置`,
  skipped: "已跳过",
  passed: {
    reviewed: ({ rounds }) => `第 ${rounds} 轮通过`,
    reused: () => "复用已有成果",
    overruled: ({ rounds }) => `${rounds} 轮后强制放行`,
  },
  stopped: "已停止",
  paused: "已暂停",
  awaitsRetry: "等待重试",
};

const talk: Catalog["talk"] = {
  unfoundedChange: ({ count }) => `每项修改都要写明约束条件，以及对应回复的编号（1～${count}）。`,
  againstChange: ({ location, problem }) => `已有成果不符合后来提出的要求。${location}：${problem}`,
  useFiles: ({ names }) => `请使用新上传的 ${list(names)}；如有旧版本，以新文件为准。`,
  answerBudgetUsed: ({ setting }) =>
    `费用可能超出单条消息的上限。请分几次问，或请管理员调高 limits.answerBudget${setting}。`,
  hint: ({ person }) => rich`${person}，文字回复不算作决定，请点击卡片上的按钮。`,
  clickWaits: "Tiller 正在阅读你点击之前的回复。如果没有新的要求，就会照常执行。",
  repliesUnread: ({ person }) =>
    rich`${person}，Tiller 未能读取你点击之前的回复，因此尚未执行。再点一次即可忽略这些回复，直接执行。`,
  unanswered: ({ person }) => rich`${person}，Tiller 未能回答你的问题，可以再问一次。`,
  unreadableAnswer: "以下文件无法读取，不能算作回答。请换一种格式上传，或直接输入答案：",
  answerTitle: "回答（未经评审）",
  answerNote: "此回答未经第二个模型评审，也没有改动任何内容。",
  sources: "来源（经 Tiller 核对）",
  messageBy: ({ author }) => `${author} 的消息`,
  notFound: ({ source }) => rich`未证实，${code(source)} 中找不到这段内容`,
  citation: ({ number, source, quote }) => rich`[${number}] ${source}：“${quote}”`,
  noSuchCommit: ({ name, repository, similar }) =>
    `${repository} 中找不到名为“${name}”的分支、提交或 PR。${similar.length > 0 ? `是指 ${similar.join(" 或 ")} 吗？` : "是否还没推送？"}`,
  whichRepository: ({ name, repositories }) =>
    `“${name}”在哪个仓库${repositories.length > 0 ? `：${repositories.join(" 还是 ")}` : ""}？`,
  forkNotRun: "Tiller 只阅读了代码。回答问题时不会运行复刻仓库的代码。",
  spentOnTalk: ({ spent }) => `消息和问答花费 ${spent}`,
};

const attachInstead = "请另存为 PDF 后上传。";

const web: Catalog["web"] = {
  unreadLinks: ({ links, files: count }) =>
    `以下 ${links} 个链接${count > 0 ? `和 ${count} 个文件` : ""}无法读取，Tiller 将略过并继续：`,
  notAnAddress: "它指向的不是普通的 http 或 https 网址。",
  unknownHost: ({ host }) => `无法解析 ${host}，请检查拼写。`,
  privateHost: ({ host }) => `${host} 是内网地址。管理员可在 tiller.yml 的 web.privateHosts 中允许访问。`,
  unreachable: ({ cause }) => `无法访问其服务器（${cause}）。`,
  tooSlow: ({ seconds }) => `未能在 ${seconds} 秒内加载完。`,
  tooLarge: ({ megabytes: limit }) => `内容超过 ${limit} MB。请把需要的部分作为附件上传。`,
  tooManyRedirects: ({ limit }) => `重定向超过 ${limit} 次。`,
  forbidden: ({ status: http }) =>
    `服务器拒绝访问（HTTP ${http}），而 Tiller 不会登录任何网站。${attachInstead}`,
  status: ({ status: http }) => `服务器返回 HTTP ${http}。`,
  noText: `页面要运行脚本才有文字，而 Tiller 不运行网页脚本。${attachInstead}`,
  unparsed: ({ cause }) => `无法解析其 HTML（${cause}）。${attachInstead}`,
  searchFailed: ({ name, cause, remedy }) => `${name} 搜索失败（${cause}）。${remedy}`,
  notResults: ({ name }) => `服务器的响应不是 ${name} 的格式。请检查 tiller.yml 中的 web.search.url。`,
  enableJson: "请在其 settings.yml 的 search.formats 中加入 json。",
  checkBraveKey: "请检查 BRAVE_API_KEY。",
  vendorDidNotSearch: ({ error }) =>
    error ? `模型服务商的搜索失败（${error}）。` : "服务商的模型没有执行搜索。",
  queriesCanLeak: ({ title }) =>
    `步骤“${title}”既能联网搜索，又能读取仓库或连接，读到的内容可能随搜索词发给搜索服务商。`,
  unknownSource: ({ number, source }) =>
    `脚注 ${number} 引用的 ${source} 不是 Tiller 读过的来源，本任务自己写的文档也不算来源。请引用读过的内容，或删去该说法。`,
  noQuotation: ({ number, source }) =>
    `脚注 ${number} 引用了 ${source}，但没有引文。请在地址后用双引号附上原文。`,
  misquoted: ({ number, source, quote }) =>
    `脚注 ${number} 的引文“${quote}”在 ${source} 中找不到。请照原文摘录，并使说法与原文相符。`,
  sources: "来源",
  checked: ({ found, count }) =>
    count === 0
      ? "查阅过来源，但文档中没有引文，因此未作核对。"
      : `共 ${count} 处引文，Tiller 在读到的来源中核实了 ${found} 处。`,
  partlyChecked: ({ found, count }) =>
    `共 ${count} 条脚注，Tiller 核实了 ${found} 条。只有引用了已读来源原文的脚注才能核对。`,
  unchecked: ({ number, note }) => `未核对：[${number}] ${note}`,
  quoted: ({ source, count }) => rich`${source}：${count} 处引文`,
  otherSources: ({ count }) => `另有 ${count} 个来源。`,
  readAt: ({ source, atMs }) => rich`${source}（读取于 ${date(atMs)}）`,
  resultOf: ({ name }) => rich`${code(name)} 返回的结果`,
};

const workspace: Catalog["workspace"] = {
  noGit: ({ said }) => `无法启动 git（${said}）。请安装 git 并加入 PATH。`,
  unknownRepository: ({ name }) => `没有名为 ${name} 的仓库。请在 tiller.yml 的 repositories 下添加。`,
  noDefaultBranch: ({ name }) =>
    `仓库 ${name} 没有默认分支。请先提交一次，或在 tiller.yml 中设置 repositories.${name}.base。`,
  commitGone: ({ name, commit }) =>
    `本任务的起始提交 ${commit} 已不在 ${name} 中。请恢复该提交，或重新发起任务。`,
  otherOwner: ({ name }) =>
    `仓库 ${name} 属于其他用户，git 拒绝访问。请把所有者改为运行 Tiller 的用户，或在 tiller.yml 的 repositories.${name} 下设置 url。`,
  notFetched: ({ name, said }) =>
    `无法拉取仓库 ${name}（${said}）。请检查 tiller.yml 中 repositories.${name} 下的 url 或 path，以及 base；如果是私有仓库，还要确认 GITHUB_TOKEN 有读取权限。`,
  submoduleNotFetched: ({ name, path, said }) =>
    `无法拉取 ${name} 的子模块 ${path}（${said}）。请确认其提交已推送；如果是私有仓库，还要确认 GITHUB_TOKEN 有读取权限。`,
  setupVariableUnset: ({ name, variable }) =>
    `tiller.yml 中的 repositories.${name}.setupEnv 要求设置 ${variable}。`,
  setupVariableShort: ({ name, variable, minLength }) =>
    `${variable} 不足 ${minLength} 个字符，太短，无法保密。如果它不是机密，请从 tiller.yml 的 repositories.${name}.setupEnv 中移除，改在 setup 命令中设置。`,
  setupCopies: ({ name, path }) =>
    `${name} 的 setup 命令安装的是 ${path} 的副本，测试会跑在基线上，测不到改动。请在 tiller.yml 的 repositories.${name}.setup 中改用可编辑安装（pip install -e）。`,
  setupBuilds: ({ name, path }) =>
    `setup 从基线构建的代码（如 ${path}）不会提供给检查，否则改动有错，测试也能通过。如果检查需要这些代码，请在 tiller.yml 的 repositories.${name}.checks 中先构建，再测试。`,
  setupFailed: ({ name, setup, exitCode, said }) =>
    `${name} 的 setup 命令 \`${setup}\` ${exitCode === null ? "被终止" : `失败，退出码为 ${exitCode}`}。请检查 tiller.yml 中 repositories.${name} 下的 setup，并确认 setupHosts 列出了所需的全部主机。命令输出：${said || "无"}`,
  shuttingDown: "Tiller 正在关闭，命令已终止。",
  printedNothing: "命令没有任何输出。",
  exitedWith: ({ output, exitCode }) => `${output}\n[退出码 ${exitCode}]`.trim(),
  installPrograms: ({ programs }) =>
    `请安装 ${list(programs)}（Debian 或 Ubuntu：sudo apt-get install ${programs.join(" ")}），然后重启 Tiller。`,
  sandboxFailed: ({ said }) => `原生沙箱试运行失败（${said || "响应超时"}）。`,
  needsOtherSystem: ({ cause }) => `${cause}它需要 Linux，或允许使用 sandbox-exec 的 macOS。`,
  needsNamespaces: ({ cause }) =>
    `${cause}请允许非特权用户命名空间：在 Ubuntu 24.04 及以上版本中，运行 sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0；在 Docker 中，用 --security-opt 分别传入 seccomp=unconfined、apparmor=unconfined 和 systempaths=unconfined。`,
  amongInstalled: "此文件属于已安装的依赖，任何步骤都不得改动。请删除；如需其他版本，请修改依赖清单。",
};

export const zh: Catalog = {
  action,
  agent,
  amounts,
  awaited,
  buttons,
  checks,
  connections,
  editor,
  evidence,
  failures,
  figures,
  files,
  gate,
  github,
  help,
  hold,
  home,
  interruptions,
  language,
  lessons,
  modals,
  models,
  noPlan,
  notices,
  plan,
  questions,
  reading,
  recomputing,
  refusals,
  rendering,
  replies,
  result,
  rules,
  runtime,
  schedules,
  sender,
  size,
  status,
  steps,
  talk,
  web,
  workspace,
};
