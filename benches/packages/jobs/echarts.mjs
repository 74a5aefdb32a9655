// Draws charts as SVG.
import { init } from "echarts";
import { orders } from "../data/index.mjs";

const records = orders(150);
const series = ["bar", "line", "scatter"].map((type) => ({ type, data: records.map(({ lines }) => lines[0].price) }));
const xAxis = { type: "category", data: records.map(({ customer }) => customer.name) };
measure(() => {
  const chart = init(null, null, { renderer: "svg", ssr: true, width: 900, height: 500 });
  chart.setOption({ animation: false, xAxis, yAxis: {}, series });
  const picture = chart.renderToSVGString();
  chart.dispose();
  // The names of classes count all the charts so far.
  return picture.replace(/zr\d+(-cls-\d+)?/g, "");
});
