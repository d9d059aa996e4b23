// The answer, above the runs that show it.
import type { JSX } from "preact";
import { type ChoiceShown, type CycleStep, type Order, SIDES, type Timeline } from "../../core/timeline/model";
import { describeNoOrder } from "../../core/timeline/sentences";
import { Icon } from "../common/controls";
import { hueOf, PairNumber, SourceLink } from "./parts";

export function Heading({ timeline }: { timeline: Timeline }): JSX.Element {
  const { test, order, noOrder, choices, cycle, race } = timeline;
  return (
    <header>
      <h1>Why {test} fails</h1>
      {order && <OrderSentence timeline={timeline} order={order} />}
      {order && race && (
        <p class="answer">
          Only that order keeps <SourceLink place={race[0]} /> and <SourceLink place={race[1]} /> from a data race:
          synchronise those two.
        </p>
      )}
      {choices.map((choice) => (
        <Choice choice={choice} />
      ))}
      {cycle.length > 0 && <Cycle cycle={cycle} />}
      {noOrder && noOrder !== "choice" && <p class="answer muted">{describeNoOrder(timeline)}</p>}
    </header>
  );
}

function OrderSentence({ timeline, order }: { timeline: Timeline; order: Order }): JSX.Element {
  const { events } = timeline.runs.passing;
  const operation = (mark: "first" | "second"): JSX.Element => (
    <span class={`chip ${hueOf(events.find((event) => event.mark === mark)?.lane ?? 0)}`}>
      <PairNumber mark={mark} />
      <code>{order[mark].text}</code>
      <SourceLink place={order[mark]} />
    </span>
  );
  return (
    <p class="answer">
      It passes when {operation("first")} runs before {operation("second")} and fails the other way round.
    </p>
  );
}

function Choice({ choice }: { choice: ChoiceShown }): JSX.Element {
  return (
    <p class="answer">
      {choice.what} at <SourceLink place={choice} />
      {SIDES.map(
        (side) =>
          choice.values[side] && (
            <>
              {" "}
              <span class={`chip ${side}`}>
                <Icon name={side === "passing" ? "pass" : "error"} />
                {side === "passing" ? "passes with" : "fails with"} <code>{choice.values[side]}</code>
              </span>
            </>
          ),
      )}
    </p>
  );
}

function Cycle({ cycle }: { cycle: CycleStep[] }): JSX.Element {
  return (
    <section class="cycle" aria-label="Deadlock">
      <Icon name="sync" />
      <ol>
        {cycle.map((step, at) => (
          <li>
            <b>{step.goroutine}</b>
            {step.holds && (
              <>
                {" "}
                holds the lock from <SourceLink place={step.holds} /> and
              </>
            )}{" "}
            waits at <SourceLink place={step} /> for <b>{cycle[(at + 1) % cycle.length]?.goroutine}</b>
          </li>
        ))}
      </ol>
    </section>
  );
}
