# Model-written answers, on made-up data. Only the model is played back: the script, the checks and
# the rendering really run. The first draft mistypes the total, and code sends it back.
title: 写一份销售分析报告
answers:
  - role: navigator-intake
    attached: false
    json:
      decision:
        kind: answer
        text: 我没有看到销售明细。请点击这个示例的 Run this example，或者另发一条消息 @Tiller，写上同样的请求，并附上 `examples/sales-report/attachments/` 里的工作簿。斜杠命令不能带附件。

  - role: navigator-intake
    json:
      decision:
        kind: brief
        brief:
          title: 第三季度销售分析
          language: Simplified Chinese
          goal: 一份给管理层的第三季度销售分析报告，带图表，另附按月份、区域和产品的汇总表。
          constraints: [已退货的订单不计入销售额。]
          criteria:
            - 报告先给出结论，包括销售额、走势以及主要的区域和产品。
            - 报告有一张月度销售额的图表。
            - 汇总表按月份、区域和产品列出订单数、销售额和占比。
            - 销售额不含已退货的订单，报告说明了这一口径。
          assumptions: [金额的单位是元。]
          outOfReach: []
          result: document
          formats: [docx, xlsx, png]
          usesRepository: false
          repository: ""
          sandbox: any
          actions: []
          route: []
        step:
          role: writer
          action: 用脚本从销售明细算出各项数字和汇总表，再据此写报告。
          inputs: []
          outputs: [第三季度销售分析.md, 销售汇总/按月份.csv, 销售汇总/按区域.csv, 销售汇总/按产品.csv]
          checks: []

  - role: writer
    round: 1
    turn: 1
    tools:
      - { name: write, input: { path: 销售.figures.mjs, content: { file: files/销售.figures.mjs } } }
      - { name: run, input: { command: node 销售.figures.mjs } }

  - role: writer
    round: 1
    tools:
      - { name: write, input: { path: 月度销售额.vl.json, content: { file: files/月度销售额.vl.json } } }
      - { name: write, input: { path: 第三季度销售分析.md, content: { file: files/第三季度销售分析.md } } }
      - { name: finish, input: { summary: 报告、月度图表和三张汇总表，数字都来自脚本，不含已退货的订单。 } }

  - role: writer
    tools:
      - { name: edit, input: { path: 第三季度销售分析.md, oldText: 132.1 万元, newText: 131.3 万元 } }
      - { name: finish, input: { summary: 销售额抄错了，已改为脚本算出的 131.3 万元。 } }

  - role: screener
    json: { faults: [] }

  - role: reviewer
    json:
      criteria:
        - { number: 1, met: true, evidence: 第一节给出销售额，并各用一句话说明走势、区域和产品。, quote: 销售逐月上升。 }
        - { number: 2, met: true, evidence: 柱状图列出三个月的销售额，标有单位和数值。, quote: 销售额逐月上升，9 月最高 }
        - { number: 3, met: true, evidence: 三张表的列相同，销售额的合计一致。, quote: "区域,订单数,销售额（元）,占比" }
        - { number: 4, met: true, evidence: 脚本先去掉已退货的订单，最后一节写明了口径。, quote: 不计入销售额 }
      earlierIssues: [{ id: "1.1", status: fixed }]
      issues: []
      improvement: 如果有第二季度的明细，可以加上环比。
      score: 91
      summary: ""

  - role: acceptor
    json:
      criteria:
        - { number: 1, status: met, evidence: “结论”一节给出销售额、走势、主要区域和主要产品。, quote: 销售逐月上升。 }
        - { number: 2, status: met, evidence: “月度走势”一节有柱状图。, quote: 销售额逐月上升，9 月最高 }
        - { number: 3, status: met, evidence: 汇总表有按月份、按区域和按产品三张工作表。, quote: "区域,订单数,销售额（元）,占比" }
        - { number: 4, status: met, evidence: “统计口径”一节列出了被排除的订单数和金额。, quote: 不计入销售额 }
      summary: 一份带图表的 Word 报告和一份 Excel 汇总表。明细只有第三季度，所以报告没有同比和环比。
