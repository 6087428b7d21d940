import type { TrainingEvent } from "@xinci/core/train";
import { ProgressBar, report } from "@xinci/terminal";

const LOSS_SMOOTHING = 0.95;

type ProgressReporter = (task: string, doneCount: number, totalCount: number, note?: string) => void;

/** Shows one progress bar per task. A task that has completed can start again. */
export function createProgressReporter(): ProgressReporter {
  const bars = new Map<string, ProgressBar>();
  return (task, doneCount, totalCount, note) => {
    bars.getOrInsertComputed(task, () => new ProgressBar(task)).update(doneCount, totalCount, note);
    if (doneCount >= totalCount) bars.delete(task);
  };
}

export function createTrainingReporter(): (event: TrainingEvent) => void {
  const reportProgress = createProgressReporter();
  const smoothedLosses = new Map<string, number>();
  return (event) => {
    const { stage } = event;
    switch (event.kind) {
      case "preparing":
        return reportProgress(`${stage}: preparing`, event.done, event.total);
      case "resumed":
        return report(`${stage}: resuming at step ${event.step} of ${event.steps}`);
      case "epoch":
        return report(
          `${stage}: epoch ${event.epoch}, validation score ${event.score.toFixed(4)}${event.best ? " (best)" : ""}`,
        );
      case "step": {
        const loss =
          LOSS_SMOOTHING * (smoothedLosses.get(stage) ?? event.loss) + (1 - LOSS_SMOOTHING) * event.loss;
        smoothedLosses.set(stage, loss);
        return reportProgress(stage, event.step, event.steps, `(loss ${loss.toFixed(4)})`);
      }
    }
  };
}
