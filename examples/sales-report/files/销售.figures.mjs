// 从附件中的销售明细算出报告里的每个数字。在工作区根目录运行：node 销售.figures.mjs
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";

const filesIn = (folder) =>
  readdirSync(folder).flatMap((name) => {
    const path = `${folder}/${name}`;
    return statSync(path).isDirectory() ? filesIn(path) : [path];
  });

// 整理过的表（.tables/）优先于原始的 CSV。
const tables = filesIn("_thread").filter((path) => path.endsWith(".csv"));
const source = [...tables.filter((path) => path.includes(".tables/")), ...tables]
  .map((path) => readFileSync(path, "utf8"))
  .find((text) => text.startsWith("订单号,"));
if (!source) throw new Error("附件里没有以“订单号”开头的销售明细。");

const [header, ...lines] = source.trim().split(/\r?\n/).map((line) => line.split(","));
const orders = lines.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at]])));
const sold = orders.filter((order) => order.状态 !== "已退货");
const returned = orders.filter((order) => order.状态 === "已退货");

// 按分求和，避免小数误差。
const sum = (rows) => rows.reduce((cents, order) => cents + Math.round(Number(order.金额) * 100), 0) / 100;
const total = sum(sold);

function groupBy(nameOf) {
  return [...new Set(sold.map(nameOf))].map((name) => {
    const rows = sold.filter((order) => nameOf(order) === name);
    return { name, orders: rows.length, amount: sum(rows), share: sum(rows) / total };
  });
}

const largestFirst = (a, b) => b.amount - a.amount;
const regions = groupBy((order) => order.区域).sort(largestFirst);
const products = groupBy((order) => order.产品).sort(largestFirst);
const months = groupBy((order) => `${Number(order.日期.slice(5, 7))}月`).sort(
  (a, b) => Number.parseInt(a.name) - Number.parseInt(b.name),
);

mkdirSync("销售汇总", { recursive: true });
for (const [label, groups] of [["月份", months], ["区域", regions], ["产品", products]]) {
  const rows = groups.map(
    ({ name, orders, amount, share }) => `${name},${orders},${amount.toFixed(2)},${(share * 100).toFixed(1)}%\n`,
  );
  writeFileSync(`销售汇总/按${label}.csv`, `${label},订单数,销售额（元）,占比\n${rows.join("")}`);
}

const figures = {
  销售额: total,
  订单数: sold.length,
  季末较季初增长: months.at(-1).amount / months[0].amount - 1,
  最大区域: regions[0].name,
  最大区域占比: regions[0].share,
  最小区域: regions.at(-1).name,
  最小区域占比: regions.at(-1).share,
  最大产品: products[0].name,
  最大产品占比: products[0].share,
  退货订单数: returned.length,
  退货金额: sum(returned),
};
writeFileSync("销售.figures.json", `${JSON.stringify(figures, null, 2)}\n`);
console.log(figures);
