import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
// @ts-types="uplot/dist/uPlot.d.ts"
import uPlot from "uplot";
import { SECOND } from "../../../base/clock.ts";
import { describeMoment, describeTick } from "./parts.tsx";
import { useStore } from "./store.ts";
import { theme } from "./theme.tsx";

export interface ChartProps {
  readonly title: string;
  readonly starts: readonly number[];
  readonly lines: readonly { label: string; colour: string; values: (number | null)[] }[];
  readonly describe: (value: number | null) => string;
  /** Where grid lines may be drawn, as steps from zero. */
  readonly steps: number[];
  /** The axis goes at least this high. */
  readonly top: number;
  /** For values that most steps lack. */
  readonly bars?: boolean;
}

const HEIGHT = 220;

export function Chart(props: ChartProps): VNode {
  const box = useRef<HTMLDivElement>(null);
  const shade = useStore(theme);
  useEffect(() => {
    const target = box.current;
    if (!target) return;
    const times = props.starts.map((start) => start / SECOND);
    const data: uPlot.AlignedData = [times, ...props.lines.map(({ values }) => values)];
    const plot = new uPlot(optionsOf(props, target), data, target);
    const resizes = new ResizeObserver(() =>
      plot.setSize({ width: target.clientWidth, height: HEIGHT })
    );
    resizes.observe(target);
    return () => {
      resizes.disconnect();
      plot.destroy();
    };
  }, [props.starts, shade]);
  return (
    <figure class="card chart">
      <figcaption>{props.title}</figcaption>
      <div ref={box} />
    </figure>
  );
}

function optionsOf(
  { lines, describe, steps, top, bars }: ChartProps,
  target: HTMLElement,
): uPlot.Options {
  const style = getComputedStyle(target);
  const colourOf = (name: string): string => style.getPropertyValue(`--${name}`);
  const axis = {
    stroke: colourOf("muted"),
    font: `12px ${style.fontFamily}`,
    grid: { stroke: colourOf("line"), width: 1 },
    ticks: { show: false },
  };
  return {
    width: target.clientWidth,
    height: HEIGHT,
    cursor: { y: false, drag: { x: false } },
    scales: { y: { range: (_plot, _min, max) => [0, Math.max(top, max ?? 0)] } },
    axes: [
      {
        ...axis,
        grid: { show: false },
        space: 90,
        size: 28,
        values: (_plot, at, _axis, _space, step) =>
          at.map((one) => describeTick(one * SECOND, step * SECOND)),
      },
      { ...axis, size: 58, incrs: steps, values: (_plot, values) => values.map(describe) },
    ],
    series: [
      { label: "Time", value: (_plot, at) => at ? describeMoment(at * SECOND) : "-" },
      ...lines.map(({ label, colour }): uPlot.Series => ({
        label,
        stroke: colourOf(colour),
        fill: colourOf(colour) + (bars ? "" : "26"),
        width: bars ? 0 : 2,
        paths: bars ? uPlot.paths.bars?.({ size: [0.7] }) : undefined,
        points: { show: false },
        value: (_plot, value) => describe(value),
      })),
    ],
  };
}
